//! Replays the `wall` sample in a plain rapier world: a ball breaks through, and a blast follows.
//!
//! ```sh
//! blastlab export assets/scenarios/wall.ron -o wall.blastlab
//! blastlab run assets/scenarios/wall.ron --json | grep mass_loose
//! cargo run --example rapier_host -- wall.blastlab 0.28
//! ```
//!
//! The second argument is the share of the mass that came loose in the editor. The example fails
//! unless its own is close to that. The host itself is in this package's `src`.

use std::{env, error::Error, fs, sync::Arc};

use blastlab_rapier::{Host, wall_sample};
use blastlab_runtime::{GameAsset, Transform};

/// Impacts depend on the physics, so the loose share may be this far from the editor's.
const TOLERANCE: f64 = 0.04;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [path, editors_share] = arguments.as_slice() else {
        return Err("usage: rapier_host WALL.blastlab MASS_LOOSE".into());
    };
    let editors_share: f64 = editors_share.parse()?;

    let asset = Arc::new(GameAsset::from_bytes(&fs::read(path)?)?);
    let mut host = Host::default();
    let wall = host.add(&asset, Transform::default())?;

    run(&mut host, wall_sample::BALL_TICK - 1)?;
    if !host.level.is_whole(wall)? || !host.level.is_idle() {
        return Err("the wall does not stand still until it is hit".into());
    }

    let ball = host.launch(wall_sample::ball());
    run(&mut host, wall_sample::BLAST_TICK - wall_sample::BALL_TICK)?;
    let behind = f64::from(-host.world.bodies[ball].translation().z);
    let share = host.level.mass_loose(wall)?;
    println!(
        "The ball has freed {:.1} % of the wall, and is {behind:.1} m behind it",
        share * 100.0
    );
    if behind < 1.0 {
        return Err("the ball has not broken through".into());
    }

    host.level.hit(wall, &wall_sample::BLAST)?;
    host.follow_level();
    run(&mut host, wall_sample::TICKS + 1 - wall_sample::BLAST_TICK)?;
    let share = host.level.mass_loose(wall)?;
    println!(
        "After the blast {:.1} % is loose, and {:.1} % in the editor",
        share * 100.0,
        editors_share * 100.0
    );
    if (share - editors_share).abs() <= TOLERANCE {
        Ok(())
    } else {
        Err("the loose mass is too far from the editor's".into())
    }
}

fn run(host: &mut Host, ticks: u32) -> Result<(), Box<dyn Error>> {
    for _ in 0..ticks {
        host.tick()?;
    }
    Ok(())
}
