//! Prints the header of `blastlab-c`.
//!
//! ```sh
//! cargo run -p blastlab-c-header > crates/c/include/blastlab.h
//! ```

use std::{error::Error, io, path::Path};

use cbindgen::{Builder, Config};

fn main() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = Config::from_file(here.join("cbindgen.toml"))?;
    let header = Builder::new().with_config(config).with_src(here.join("../src/lib.rs"));
    header.generate()?.write(io::stdout());
    Ok(())
}
