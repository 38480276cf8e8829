//! `ferz queens`.

use std::sync::Arc;

use ferz::cli::{Command, Failure, Format, Problem, Runner, clap, number_in};

use super::super::square::Square;
use super::{MAX_QUEENS, Queens};

/// A picture of this board takes 100 MB.
const MAX_DRAWN: usize = 10_000;
/// A larger board is too wide to read.
const MAX_PICTURE: usize = 100;

/// Place N queens on an N by N board so that none attacks another
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz queens 8                              one board
  ferz queens 1000000                        each row's column, by local search
  ferz queens 8 --all --format line          each solution as its columns
  ferz queens 14 --count --up-to-symmetry    boards that differ by more than a turn or a mirror
  ferz queens 8 --place 0,3 --block 5,5      complete a partly set board")]
pub struct Arguments {
    /// The number of queens
    #[arg(value_parser = number_in(0..=MAX_QUEENS), allow_negative_numbers = true)]
    n: usize,
    /// Require a queen on a square; rows and columns count from 0
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    place: Vec<Square>,
    /// Forbid a queen on a square
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    block: Vec<Square>,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let n = self.n;
        if n > MAX_DRAWN && runner.format().is_some_and(|format| format != Format::Line) {
            return Err(Failure::input(format_args!(
                "a board is drawn for at most {MAX_DRAWN} queens; use --format line"
            )));
        }
        let mut queens = Queens::new(n);
        for square in self.place {
            let (row, column) = square.on_board(n)?;
            queens.place(row, column);
        }
        for square in self.block {
            let (row, column) = square.on_board(n)?;
            queens.block(row, column);
        }

        let for_text = Arc::new(queens);
        let [for_json, for_picture] = [(); 2].map(|()| Arc::clone(&for_text));
        let problem = Problem::new(for_text.model.clone())
            .text(move |solution| for_text.board(solution).join("\n"))
            .json(move |solution| for_json.board(solution))
            .picture(move || for_picture.picture())
            .default_format(if n > MAX_PICTURE { Format::Line } else { Format::Text });
        runner.solve(problem)
    }
}
