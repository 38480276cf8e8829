//! Has `minizinc` compile a model.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::register::{backend_path, write_solver};
use crate::Stop;
use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::cli::terminal::say;
use crate::flatzinc::OutputModel;

const POLL: Duration = Duration::from_millis(2);
/// Not the registered id: MiniZinc would then take the registered library, even when given the path of ours.
const SOLVER_ID: &str = "org.ferz.compile";

/// A run of `minizinc`, which ends with ours.
struct Job(Child);

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn cannot_run(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::NotFound => Failure::input("a .mzn model needs `minizinc` on the PATH"),
        _ => Failure::other(format_args!("cannot run minizinc: {error}")),
    }
}

/// The FlatZinc of the model called `name`, which `sources` give to `minizinc`, and how to print its solutions.
pub(super) fn flatten(
    session: &Session,
    name: &Path,
    sources: &[OsString],
) -> Result<(Vec<u8>, OutputModel), Failure> {
    // This wait notices a stop by itself, and has a child and a folder to clear away.
    session.console.set_reading(false);
    let scratch = tempfile::tempdir().map_err(Failure::other)?;
    let [fzn, ozn, interface, types] =
        ["fzn", "ozn", "interface", "types"].map(|file| scratch.path().join(file));
    let backend = backend_path().map_err(Failure::other)?;
    let is_stored = session.flags.long_count.is_wanted();
    let solver = write_solver(SOLVER_ID, scratch.path(), &backend, is_stored).map_err(Failure::other)?;
    let minizinc = || {
        let mut command = Command::new("minizinc");
        command.arg("--solver").arg(&solver).args(sources).stdin(Stdio::null());
        command
    };
    let ask = |flag: &str, answer: &Path| {
        minizinc().arg(flag).stdout(File::create(answer)?).stderr(Stdio::null()).spawn()
    };
    let compile =
        minizinc().args(["--compile", "--fzn"]).arg(&fzn).arg("--ozn").arg(&ozn).stdout(io::stderr()).spawn();
    let mut jobs = [
        Job(compile.map_err(cannot_run)?),
        Job(ask("--model-interface-only", &interface).map_err(cannot_run)?),
        Job(ask("--model-types-only", &types).map_err(cannot_run)?),
    ];
    for Job(child) in &mut jobs {
        let status = loop {
            let status = child.try_wait().map_err(cannot_run)?;
            // Ctrl-C reaches MiniZinc too, so a stop comes before its failure.
            if session.console.cancel.is_cancelled() {
                say(format_args!("{} while MiniZinc was compiling", session.console.cause(Stop::Cancelled)));
                return Err(Failure::silent(Failure::STOPPED));
            }
            match status {
                Some(status) => break status,
                None => std::thread::sleep(POLL),
            }
        };
        if !status.success() {
            return Err(Failure::input(format_args!("MiniZinc could not compile {}", name.display())));
        }
    }
    let read = || {
        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        io::Result::Ok((fs::read(&fzn)?, OutputModel::new(text(&ozn)?, &text(&interface)?, &text(&types)?)?))
    };
    let compiled =
        read().map_err(|error| Failure::other(format_args!("cannot read what MiniZinc wrote: {error}")))?;
    session.console.set_reading(true);
    Ok(compiled)
}
