//! What the runtime costs a game, on the exported `wall` sample. docs/performance.md has the method.
//!
//! ```sh
//! blastlab export assets/scenarios/wall.ron -o wall.blastlab
//! cargo bench -p blastlab-rapier --features peer -- $PWD/wall.blastlab
//! ```
//!
//! After the path, any of `hits`, `collapse`, `copies` and `peer` chooses the parts to run.

mod collapse;
mod common;
mod copies;
mod hits;
#[cfg(feature = "peer")]
mod peer;

use std::{env, fs, sync::Arc};

use blastlab_runtime::GameAsset;

use self::common::BenchResult;

fn main() -> BenchResult {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|argument| argument != "--bench"));
    let Some((path, parts)) = arguments.split_first() else {
        println!("Skipped: this benchmark needs the path of the exported `wall` sample.");
        return Ok(());
    };
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let file = fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    let asset = Arc::new(GameAsset::from_bytes(&file)?);

    if is_wanted("hits") {
        hits::measure(&asset)?;
    }
    if is_wanted("collapse") {
        collapse::measure(&asset)?;
    }
    if is_wanted("copies") {
        copies::measure(&file)?;
    }
    if is_wanted("peer") {
        #[cfg(feature = "peer")]
        peer::measure(&asset)?;
        #[cfg(not(feature = "peer"))]
        println!("\nThe comparison with Blast needs `--features peer`.");
    }
    Ok(())
}
