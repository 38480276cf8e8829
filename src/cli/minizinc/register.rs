//! `ferz register-minizinc`: writes the solver's configuration and library.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cli::failure::Failure;
use crate::cli::terminal::say;

const LIBRARY: &str = include_str!("library.mzn");
const ADDITIONS: &str = include_str!("additions.mzn");

/// Make `minizinc --solver ferz` work
#[derive(clap::Args)]
pub(crate) struct Register {
    /// Write ferz.msc and its library here, and not where MiniZinc looks; then put DIR in MZN_SOLVER_PATH
    #[arg(long)]
    dir: Option<PathBuf>,
}

/// `fzn-ferz`, which is installed beside the running program.
pub(super) fn backend_path() -> io::Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(format!("fzn-ferz{}", std::env::consts::EXE_SUFFIX)))
}

/// Writes `ferz.msc` and the library into `folder`, and returns the configuration's path. A count that
/// `is_stored` gets the library that every release has had, so that it keeps its fingerprint.
pub(super) fn write_solver(id: &str, folder: &Path, backend: &Path, is_stored: bool) -> io::Result<PathBuf> {
    let library = folder.join("ferz-library");
    fs::create_dir_all(&library)?;
    let additions = if is_stored { "" } else { ADDITIONS };
    let parts = [LIBRARY, additions].into_iter().flat_map(|text| text.split("\n%%% ").skip(1));
    for (name, text) in parts.filter_map(|part| part.split_once('\n')) {
        fs::write(library.join(name.trim()), text)?;
    }
    let configuration = serde_json::json!({
        "id": id,
        "name": "Ferz",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": backend.to_string_lossy(),
        "mznlib": "ferz-library",
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    fs::write(folder.join("ferz.msc"), format!("{configuration:#}\n"))?;
    Ok(folder.join("ferz.msc"))
}

impl Register {
    pub fn run(self) -> Result<(), Failure> {
        let usual = || match cfg!(windows) {
            true => Some(Path::new(&std::env::var_os("APPDATA")?).join("MiniZinc/solvers")),
            false => Some(std::env::home_dir()?.join(".minizinc/solvers")),
        };
        let Some(folder) = self.dir.or_else(usual) else {
            return Err(Failure::input("there is no home folder; name one with --dir"));
        };
        let backend = backend_path().map_err(Failure::other)?;
        if !backend.is_file() {
            let advice = "`cargo install` and `cargo build` make it";
            return Err(Failure::other(format_args!("{} is missing; {advice}", backend.display())));
        }
        let written = write_solver("org.ferz.ferz", &folder, &backend, false)
            .map_err(|error| Failure::other(format_args!("cannot write in {}: {error}", folder.display())))?;
        say(format_args!("wrote {}", written.display()));
        Ok(())
    }
}
