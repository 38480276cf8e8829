//! The bundled puzzles. Each is written against the public API alone, so a model of yours can do all they do.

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
            Vec::from_iter(pencil::genres::ENTRIES.iter().map(|genre| genre.name)).join(", ")
        ));
    let mut app = ferz::cli::App::new(root);
    app = app.model::<queens::command::Arguments>("queens");
    app = app.model::<sudoku::command::Arguments>("sudoku");
    app = app.model::<csp::command::Arguments>("csp");
    app = app.model::<colour::command::Arguments>("colour");
    app = app.model::<nonogram::command::Arguments>("nonogram");
    app = app.model::<sudoku::command::VariantArguments>("sudoku-variant");
    app = app.model::<langford::command::Arguments>("langford");
    app = app.model::<golomb::command::Arguments>("golomb");
    app = app.model::<magic_square::command::Arguments>("magic-square");
    app = app.model::<cryptarithm::command::Arguments>("cryptarithm");
    app = app.model::<zebra::command::Arguments>("zebra");
    app = app.model::<knights_tour::command::Arguments>("knights-tour");
    app = app.model::<tiling::command::Arguments>("tiling");
    app = app.model::<random::command::Arguments>("random");
    pencil::genres::add_to(app).with_minizinc()
}
