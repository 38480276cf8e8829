//! The bundled puzzles. Each is written against the public API alone, so a model of yours can do all they do.

mod address;
pub mod catalogue;
pub mod colour;
pub mod cryptarithm;
pub mod csp;
pub mod golomb;
pub mod knights_tour;
pub mod langford;
pub mod magic_square;
pub mod nonogram;
pub mod pencil;
pub mod queens;
pub mod random;
mod reading;
#[cfg(feature = "cli")]
mod size;
#[cfg(feature = "cli")]
mod square;
pub mod sudoku;
pub mod tiling;
mod tokens;
pub mod zebra;

/// The `ferz` program: every bundled puzzle as a subcommand.
#[cfg(feature = "cli")]
pub fn app() -> ferz::cli::App {
    let root = ferz::cli::clap::Command::new("ferz")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Solves puzzles with a generic constraint satisfaction engine")
        .after_help(format!(
            "Pencil puzzles, each a command with its own --help:
  {}

Examples:
  ferz queens 8 --all        print the 92 boards
  ferz queens 15 --count     count without printing
  ferz sudoku puzzles.txt    solve a file of puzzles
  ferz masyu --generate      make a pencil puzzle
  ferz compare queens 8      propagation against plain backtracking
  ferz queens --help         every flag of a model

Exit status: 0 answered (\"no solution\" too), 2 bad input, 3 stopped early, 1 anything else.",
            catalogue::genre_names()
        ));
    let app =
        catalogue::KINDS.iter().fold(ferz::cli::App::new(root), |app, kind| (kind.add_to)(app, kind.name));
    app.model::<random::command::Arguments>("random").with_minizinc()
}
