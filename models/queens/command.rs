//! `ferz queens`.

use std::sync::Arc;

use ferz::cli::{Command, Failure, Format, Problem, Runner, clap, number_in};

use ferz::study::Layout;

use super::Queens;

const MAX_QUEENS: usize = 20_000_000;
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
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square, allow_hyphen_values = true)]
    place: Vec<(usize, usize)>,
    /// Forbid a queen on a square
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square, allow_hyphen_values = true)]
    block: Vec<(usize, usize)>,
}

fn square(text: &str) -> Result<(usize, usize), &'static str> {
    let square = text
        .split_once(',')
        .and_then(|(row, column)| row.trim().parse().ok().zip(column.trim().parse().ok()));
    square.ok_or("expected a row and a column that count from 0, such as 0,3")
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let n = self.n;
        if let Some((row, column)) =
            self.place.iter().chain(&self.block).find(|&&(row, column)| row >= n || column >= n)
        {
            let reason = format!(
                "square {row},{column} is off the {n} by {n} board, whose rows and columns count from 0"
            );
            return Err(Failure::input(reason));
        }
        if n > MAX_DRAWN && runner.format().is_some_and(|format| format != Format::Line) {
            return Err(Failure::input(format_args!(
                "a board is drawn for at most {MAX_DRAWN} queens; use --format line"
            )));
        }
        let mut queens = Queens::new(n);
        self.place.iter().for_each(|&(row, column)| queens.place(row, column));
        self.block.iter().for_each(|&(row, column)| queens.block(row, column));

        let for_text = Arc::new(queens);
        let for_json = Arc::clone(&for_text);
        let problem = Problem::new(for_text.model.clone())
            .layout(Layout::board(&for_text.rows, "♛"))
            .text(move |solution| for_text.board(solution).join("\n"))
            .json(move |solution| for_json.board(solution))
            .default_format(if n > MAX_PICTURE { Format::Line } else { Format::Text });
        runner.solve(problem)
    }
}
