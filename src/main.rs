//! The `blastlab` program.

/// Fracturing makes and drops millions of small lists.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    blastlab::cli::main()
}
