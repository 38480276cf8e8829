//! `ferz csp`.

use std::path::PathBuf;

use ferz::cli::{Command, Failure, Problem, Runner, clap, spaced};

use super::super::reading::{printable, read_file};
use super::Csp;

/// Solve a small problem that is typed as variables and formulas
#[derive(clap::Args)]
#[command(
    after_help = "Each line has a declaration, a rule, a preference or an objective, and # begins a comment:
  WA, NT, SA in {red, green, blue}
  A, B, C in 1..4
  WA != NT
  all_different(A, B, C)
  abs(A - B) > 1 or C = 2
  (A, B) in {(1, 3), (4, 2)}
  prefer 5: A != B
  maximise A + 2 * B

Rules have + - * / %, = != < <= > >=, in, and, or, not, ->, <->, abs, min and max.

Examples:
  ferz csp map.csp                                       one solution
  ferz csp map.csp --propagate-only --propagation ac3    what arc consistency leaves
  ferz trace csp map.csp --arcs                          AC-3, arc by arc"
)]
pub struct Arguments {
    /// A file with the problem, or - for standard input
    #[arg(value_name = "FILE|-")]
    file: PathBuf,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let csp = read_file(runner, &self.file, Csp::read)?;
        let problem = Problem::new(csp.model.clone());
        runner.solve(problem.line(move |solution| printable(&spaced(csp.words(solution)))))
    }
}
