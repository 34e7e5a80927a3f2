//! The time from a hit to its events.

use std::sync::Arc;

use blastlab_runtime::{Bullet, GameAsset, Hit, Level, LevelError, ObjectHandle, glam::DVec3};

use crate::common::{
    BenchResult, TRIES, highest, level_with, median, shot_at, spots, timed, verdict,
};

/// In microseconds.
const HARMLESS_GOAL: f64 = 50.0;
const BREAKING_GOAL: f64 = 300.0;
const BLOW_GOAL: f64 = 1000.0;
/// In N·s. The first breaks nothing, and the second makes a hole.
pub const BLOWS: [f64; 2] = [100.0, 5000.0];

pub fn measure(asset: &Arc<GameAsset>) -> BenchResult {
    println!("\nFrom a hit to its events, in µs");
    println!("{:<28} {:>6} {:>7} {:>7}", "", "broken", "median", "worst");
    for weapon in &asset.contents().weapons {
        // The first hit on an object also gives it a state of its own.
        for (earlier_hits, label) in [(0, "first"), (1, "second")] {
            let fire =
                |level: &mut Level, wall, spot| level.fire(wall, &weapon.name, shot_at(spot));
            let row = Row::measure(asset, earlier_hits, fire)?;
            let goal = if row.broken_bonds > 0.0 { BREAKING_GOAL } else { HARMLESS_GOAL };
            row.print(&format!("{}, {label} hit", weapon.name), goal);
        }
    }
    // No stock gun harms concrete, so this one stands for a bullet in a weaker wall.
    let pierce = |level: &mut Level, wall, point| level.hit(wall, &heavy_bullet(point));
    Row::measure(asset, 0, pierce)?.print("A bullet that frees a chunk", BREAKING_GOAL);

    for impulse in BLOWS {
        let strike =
            |level: &mut Level, wall, spot| level.apply_impulse(wall, spot, DVec3::NEG_Z * impulse);
        Row::measure(asset, 0, strike)?.print(&format!("A blow of {impulse} N·s"), BLOW_GOAL);
    }
    Ok(())
}

fn heavy_bullet(point: DVec3) -> Hit {
    Hit::Bullet(Bullet {
        point,
        direction: DVec3::NEG_Z,
        damage: 10_000.0,
        penetration: 0.35,
        pellets: 1,
        spread: 0.0,
        distance: 10.0,
        impulse: 10.0,
    })
}

struct Row {
    /// The time at each spot.
    times: Vec<f64>,
    /// The median over the spots.
    broken_bonds: f64,
}

impl Row {
    fn measure(
        asset: &Arc<GameAsset>,
        earlier_hits: usize,
        hit: impl Fn(&mut Level, ObjectHandle, DVec3) -> Result<(), LevelError>,
    ) -> BenchResult<Self> {
        let spots = spots(asset);
        let mut times = vec![f64::INFINITY; spots.len()];
        let mut broken_counts = Vec::new();
        for _ in 0..TRIES {
            for (&spot, shortest) in spots.iter().zip(&mut times) {
                let (mut level, wall) = level_with(asset)?;
                for _ in 0..earlier_hits {
                    hit(&mut level, wall, spot)?;
                    level.take_events();
                }
                let broken_before = level.instance(wall)?.bonds().broken_count();

                let (events, time) =
                    timed(|| hit(&mut level, wall, spot).map(|()| level.take_events()));
                events?;
                *shortest = shortest.min(time);
                let broken = level.instance(wall)?.bonds().broken_count() - broken_before;
                broken_counts.push(broken as f64);
            }
        }
        Ok(Self { times, broken_bonds: median(broken_counts) })
    }

    fn print(&self, label: &str, goal: f64) {
        let median = median(self.times.iter().copied());
        let worst = highest(self.times.iter().copied());
        let verdict = verdict(worst, goal);
        println!("{label:<28} {:>6} {median:>7.1} {worst:>7.1}   {verdict}", self.broken_bonds);
    }
}
