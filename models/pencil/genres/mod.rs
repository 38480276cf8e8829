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

use super::super::catalogue::{Puzzle, Refusal, generate_pencil, read_pencil};
use super::Genre;

type Generator = fn((usize, usize), u64, &ferz::Cancel) -> Result<String, Refusal>;

/// A genre, for whatever goes by its name.
pub(in super::super) struct Entry {
    pub name: &'static str,
    /// What else an address may call it.
    pub aliases: &'static [&'static str],
    pub read: fn(&str) -> Result<Puzzle, Refusal>,
    pub generate: Generator,
}

macro_rules! genres {
    ($($genre:ty),*) => {
        pub(in super::super) const ENTRIES: &[Entry] = &[$(Entry {
            name: <$genre>::NAME,
            aliases: <$genre>::ALIASES,
            read: read_pencil::<$genre>,
            generate: generate_pencil::<$genre>,
        }),*];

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
