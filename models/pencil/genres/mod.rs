//! The bundled genres.

mod akari;
mod fillomino;
mod hitori;
mod kakuro;
mod masyu;
mod nurikabe;
mod shikaku;
mod skyscrapers;
mod slitherlink;
mod starbattle;
mod yajilin;

pub use akari::{Akari, AkariClue};
pub use fillomino::Fillomino;
pub use hitori::Hitori;
pub use kakuro::{Kakuro, KakuroClue};
pub use masyu::{Masyu, Pearl};
pub use nurikabe::Nurikabe;
pub use shikaku::Shikaku;
pub use skyscrapers::Skyscrapers;
pub use slitherlink::Slitherlink;
pub use starbattle::{Region, StarBattle};
pub use yajilin::{Arrow, Yajilin};
