//! `ferz mzn`: any MiniZinc model, with all the flags of any other.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use super::register::{backend_path, write_solver};
use crate::cli::{Command, Failure, Problem, Runner};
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
    /// The FlatZinc that MiniZinc compiles the model to.
    fn flatten(&self, runner: &Runner) -> Result<Vec<u8>, Failure> {
        let scratch = tempfile::tempdir().map_err(Failure::other)?;
        let solver = backend_path()
            .and_then(|backend| write_solver(scratch.path(), &backend))
            .map_err(Failure::other)?;
        let mut minizinc = std::process::Command::new("minizinc");
        minizinc.args(["--compile", "--output-fzn-to-stdout", "--no-output-ozn", "--solver"]).arg(solver);
        for path in [&self.file].into_iter().chain(&self.data) {
            runner.open(path)?;
            // Joined to `.`, a name that starts with a dash is no flag.
            minizinc.arg(Path::new(".").join(path));
        }
        minizinc.args(self.assignments.iter().flat_map(|assignment| ["-D", assignment]));
        if let Some(limit) = runner.flags.time_limit {
            minizinc.arg("--time-limit").arg((limit.as_millis() + 1000).min(i32::MAX as u128).to_string());
        }
        match minizinc.stdin(Stdio::null()).stderr(Stdio::inherit()).output() {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(_) => Err(Failure::input(format_args!("MiniZinc could not compile {}", self.file.display()))),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Failure::input("a .mzn model needs `minizinc` on the PATH"))
            }
            Err(error) => Err(Failure::other(format_args!("cannot run minizinc: {error}"))),
        }
    }
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let compiled = self.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mzn"));
        if !(compiled || self.data.is_empty() && self.assignments.is_empty()) {
            return Err(Failure::input("data goes with a .mzn model; FlatZinc has its data compiled in"));
        }
        let input: Box<dyn Read> = if compiled {
            Box::new(std::io::Cursor::new(self.flatten(runner)?))
        } else {
            runner.open(&self.file)?
        };
        let Program { model, outputs } =
            Program::read(input, if runner.wants_several() { Purpose::Distinct } else { Purpose::One })
                .map_err(|error| {
                    Failure::input(format_args!(
                        "{}{}: {error}",
                        if compiled { "the FlatZinc of " } else { "" },
                        self.file.display()
                    ))
                })?;
        let for_text = Arc::new(outputs);
        let (for_line, for_json) = (Arc::clone(&for_text), Arc::clone(&for_text));
        let problem = Problem::new(model).text(move |solution| for_text.to_text(solution));
        runner.solve(
            problem
                .line(move |solution| for_line.to_line(solution))
                .json(move |solution| for_json.to_json(solution)),
        )
    }
}
