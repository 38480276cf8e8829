//! Magic squares: the numbers 1 to `n`² in a square whose rows, columns and two diagonals have one sum.

use ferz::picture::{Picture, Ruling};
use ferz::{Grid, IntVar, Model, Restarts, ValueOrder, VariableOrder, all_different, sum};

/// The largest size that a command takes.
pub(super) const MAX_SIDE: usize = 30;

/// The magic square model.
///
/// ```
/// let square = ferz::models::magic_square::MagicSquare::new(3);
/// let solution = square.model.solver()?.solutions().next().unwrap();
/// assert_eq!(solution.value(&square.cells).to_string(), "2 7 6\n9 5 1\n4 3 8\n");
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MagicSquare {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The number in each cell.
    pub cells: Grid<IntVar>,
}

impl MagicSquare {
    /// The rules for an `n` by `n` square.
    pub fn new(n: usize) -> Self {
        let mut model = Model::new();
        let cells = model.int_grid("cell", n, n, 1..=n * n);
        let total = n * (n * n + 1) / 2;
        model.require(all_different(&cells).named("each number once"));
        for (index, (row, column)) in cells.rows().zip(cells.columns()).enumerate() {
            model.require(sum(row).eq(total).named(format!("row {index} adds up to {total}")));
            model.require(sum(column).eq(total).named(format!("column {index} adds up to {total}")));
        }
        for (diagonal, name) in cells.main_diagonals().into_iter().zip(["falling", "rising"]) {
            model.require(sum(diagonal).eq(total).named(format!("the {name} diagonal adds up to {total}")));
        }

        // Two mirrors, which between them make every turn and reflection.
        model.symmetry(cells.cells(), move |cell, number| (cell / n * n + n - 1 - cell % n, number));
        model.symmetry(cells.cells(), move |cell, number| (cell % n * n + cell / n, number));
        Self { model, cells }
    }

    /// Sets the search that suits a list or a count of squares, or else the one that suits finding one.
    pub fn steer(&mut self, wants_several: bool) {
        if wants_several {
            self.model.branch(&self.cells, VariableOrder::Smallest, ValueOrder::Min);
        } else {
            // Lowest values first would use up the small numbers, and leave the last lines too large.
            self.model.branch(&self.cells, VariableOrder::Weighted, ValueOrder::Random);
            self.model.restart(Restarts::Geometric(100, 1.5));
        }
    }

    /// The square with its numbers.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::board(self.cells.height(), self.cells.width(), Ruling::Lines);
        self.cells.entries().for_each(|(cell, number)| _ = picture.number(cell, number));
        picture.count_from(0);
        picture
    }
}

#[cfg(feature = "cli")]
pub(super) mod command {
    use ferz::cli::{Command, Failure, Problem, Runner, clap, number_in};

    use super::{MAX_SIDE, MagicSquare};

    /// Fill an N by N square with 1 to N*N so that its rows, columns and diagonals have one sum
    #[derive(clap::Args)]
    #[command(after_help = "Examples:
  ferz magic-square 5                             one square
  ferz magic-square 3 --all                       all eight
  ferz magic-square 4 --count --up-to-symmetry    squares that differ by more than a turn or a mirror")]
    pub struct Arguments {
        /// The number of rows and of columns
        #[arg(value_parser = number_in(0..=MAX_SIDE), allow_negative_numbers = true)]
        n: usize,
    }

    impl Command for Arguments {
        fn run(self, runner: &Runner) -> Result<(), Failure> {
            let mut square = MagicSquare::new(self.n);
            square.steer(runner.wants_several());
            let MagicSquare { model, cells } = square.clone();
            let problem = Problem::with_grid(model, move |solution| solution.value(&cells));
            runner.solve(problem.picture(move || square.picture()))
        }
    }
}
