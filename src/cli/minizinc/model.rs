//! `ferz mzn`: any MiniZinc model, with all the flags of any other.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flatten::flatten;
use crate::cli::command::Command;
use crate::cli::failure::Failure;
use crate::cli::problem::Problem;
use crate::cli::runner::Runner;
use crate::flatzinc::{Program, Purpose};

/// Solve a MiniZinc or FlatZinc model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz mzn queens.mzn -D n=12 --count
  ferz mzn timetable.mzn spring.dzn --time-limit 60
  ferz explore mzn puzzle.fzn --output puzzle.html")]
pub(crate) struct Arguments {
    /// The model: a .mzn file, which needs `minizinc` on the PATH; or FlatZinc, with - for standard input
    file: PathBuf,
    /// Data files, and further parts of the model
    data: Vec<PathBuf>,
    /// A value for a parameter, such as n=8
    #[arg(short = 'D', value_name = "ASSIGNMENT")]
    assignments: Vec<String>,
}

impl Arguments {
    fn read(&self, runner: &Runner) -> Result<Program, Failure> {
        let purpose = if runner.wants_several() { Purpose::Distinct } else { Purpose::One };
        let name = self.file.display();
        if !self.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mzn")) {
            if !(self.data.is_empty() && self.assignments.is_empty()) {
                return Err(Failure::input("data goes with a .mzn model; FlatZinc has its data compiled in"));
            }
            let program = Program::read(runner.open(&self.file)?, purpose);
            return program.map_err(|error| Failure::input(format_args!("{name}: {error}")));
        }
        let mut sources = Vec::<OsString>::new();
        for path in [&self.file].into_iter().chain(&self.data) {
            runner.open(path)?;
            // Joined to `.`, a name that starts with a dash is no flag.
            sources.push(Path::new(".").join(path).into());
        }
        sources.extend(self.assignments.iter().flat_map(|assignment| ["-D".into(), assignment.into()]));
        let (flatzinc, ozn) = flatten(&runner.session, &self.file, &sources)?;
        Program::read_with(&flatzinc[..], purpose, |outputs| ozn.translate(outputs))
            .map_err(|error| Failure::input(format_args!("the FlatZinc of {name}: {error}")))
    }
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let Program { model, outputs } = self.read(runner)?;
        let for_text = Arc::new(outputs);
        let [for_line, for_json] = [(); 2].map(|()| Arc::clone(&for_text));
        let problem = Problem::new(model)
            .text(move |solution| for_text.to_text(solution))
            .line(move |solution| for_line.to_line(solution))
            .json(move |solution| for_json.to_json(solution));
        runner.solve(problem)
    }
}
