//! The `ferz` program.

fn main() -> std::process::ExitCode {
    ferz::models::app().main()
}
