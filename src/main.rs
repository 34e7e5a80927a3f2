//! The `blastlab` program.

fn main() -> std::process::ExitCode {
    blastlab::cli::main()
}
