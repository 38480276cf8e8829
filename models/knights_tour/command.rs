//! `ferz knights-tour`.

use ferz::cli::{Command, Failure, Problem, Runner, clap, number_in};

use super::super::square::Square;
use super::{KnightsTour, MAX_SIDE};

/// Move a knight through every square of an N by N board once
#[derive(clap::Args)]
#[command(visible_aliases = ["knight", "knights"], after_help = "Examples:
  ferz knights-tour 8                       one tour, as the step at each square
  ferz knights-tour 8 --closed              one that ends a move away from its start
  ferz knights-tour 5 --from 0,0 --count    count the tours from a corner")]
pub struct Arguments {
    /// The number of rows and of columns
    #[arg(value_parser = number_in(0..=MAX_SIDE), allow_negative_numbers = true)]
    n: usize,
    /// Start on this square; rows and columns count from 0
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true)]
    from: Option<Square>,
    /// End a move away from the start, which is 0,0 unless --from gives another
    #[arg(long)]
    closed: bool,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let n = self.n;
        let mut tour = if self.closed { KnightsTour::closed(n) } else { KnightsTour::open(n) };
        if let Some(from) = self.from {
            let (row, column) = from.on_board(n)?;
            tour.start_on(row, column);
        }
        let for_picture = tour.clone();
        let problem = Problem::with_grid(tour.model.clone(), move |solution| tour.steps(solution));
        runner.solve(problem.picture(move || for_picture.picture()))
    }
}
