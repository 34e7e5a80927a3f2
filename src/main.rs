//! The `blastlab` program.

/// Fracturing allocates and frees millions of small lists, which mimalloc does faster than the system.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    blastlab::cli::main()
}
