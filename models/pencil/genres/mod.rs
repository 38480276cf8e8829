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

use super::Genre;

macro_rules! genres {
    ($($genre:ty),*) => {
        /// Each genre's command, and what else an address may call it.
        pub(in super::super) const NAMES: &[(&str, &[&str])] = &[$((<$genre>::NAME, <$genre>::ALIASES)),*];

        #[cfg(feature = "cli")]
        pub(in super::super) fn add_to(app: ferz::cli::App) -> ferz::cli::App {
            app$(.model::<super::Arguments<$genre>>(<$genre>::NAME))*
        }
    };
}
genres!(
    Akari,
    Fillomino,
    Hitori,
    Kakuro,
    Masyu,
    Nurikabe,
    Shikaku,
    Skyscrapers,
    Slitherlink,
    StarBattle,
    Yajilin
);
