//! The `fzn-ferz` program.

fn main() -> std::process::ExitCode {
    ferz::cli::fzn_main()
}
