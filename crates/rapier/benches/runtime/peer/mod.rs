//! The runtime against NVIDIA's Blast, from a hit to the split pieces.
//!
//! Both start from a wall that is set up and undamaged, and must end with the same pieces. Blast has
//! no counterpart to a level's throwing, joints and dust, so it is compared with a `Destructible`.

mod blast;

use blast_stress_solver::SolverSettings;
use blastlab_runtime::{
    AssetContents, AtRest, Blow, Cause, Destructible, ForceId, GameAsset, Hit, Round, ShockWave,
    Source, glam::DVec3,
};

use self::blast::Family;
use crate::{
    common::{BenchResult, TRIES, median, spots, timed},
    hits::BLOWS,
};

const GOAL: f64 = 5.0;
/// With this cap, Blast's solver stops at its own tolerance.
const AMPLE_CAP: u32 = 5000;
/// The way into the wall, in the asset's frame.
const AHEAD: DVec3 = DVec3::Y;

/// One hit at one spot. The times are in microseconds.
struct Race {
    ours: f64,
    theirs: f64,
    broken_bonds: usize,
    /// False if Blast's solver was stopped by its cap.
    has_converged: bool,
}

pub fn measure(asset: &GameAsset) -> BenchResult {
    let contents = asset.contents();
    let to_asset = asset.asset_to_model().inverse();
    let spots = Vec::from_iter(spots(asset).into_iter().map(|spot| to_asset.apply(spot)));
    let Some(Round::ShockWave(rocket)) = asset.weapon("Rocket").map(|weapon| &weapon.round) else {
        return Err("the asset has no explosion that is called Rocket".into());
    };

    println!("\nFrom a hit to the split pieces, in µs");
    println!("{:<38} {:>6} {:>8} {:>8} {:>8}", "", "broken", "Blastlab", "Blast", "speed-up");
    for (label, scale) in [("A small explosion", 0.25), ("A rocket's explosion", 1.0)] {
        let inner_radius = rocket.inner_radius * scale;
        let outer_radius = rocket.outer_radius * scale;
        let races = best_races(&spots, |center| {
            explode(
                contents,
                ShockWave { center, inner_radius, outer_radius, push: 0.0, ..*rocket },
            )
        })?;
        print(label, &races);
    }

    let default_cap = SolverSettings::default().max_solver_iterations_per_frame;
    for cap in [AMPLE_CAP, contents.settings.iteration_cap, default_cap] {
        let races = best_races(&spots, |spot| strike(contents, spot, cap))?;
        print(&format!("A blow, with Blast's cap at {cap}"), &races);
    }
    Ok(())
}

/// Each side's shortest time at each spot. The sides take turns, so both meet the same load.
fn best_races(
    spots: &[DVec3],
    race: impl Fn(DVec3) -> BenchResult<Race>,
) -> BenchResult<Vec<Race>> {
    let mut races = spots.iter().map(|&spot| race(spot)).collect::<BenchResult<Vec<_>>>()?;
    for _ in 1..TRIES {
        for (&spot, best) in spots.iter().zip(&mut races) {
            let again = race(spot)?;
            best.ours = best.ours.min(again.ours);
            best.theirs = best.theirs.min(again.theirs);
        }
    }
    Ok(races)
}

fn explode(asset: &AssetContents, wave: ShockWave) -> BenchResult<Race> {
    let mut family = Family::new(&asset.rules, 1)?;
    let (_, theirs) = timed(|| family.explode(&wave));
    let hit = Hit::ShockWave(wave);
    let (wall, ours) = time_ours(asset, |wall| wall.hit(&hit, ForceId::at(0), &AtRest));

    require_same_pieces(&wall, &family)?;
    let broken_bonds = wall.instance().bonds().broken_count();
    Ok(Race { ours, theirs, broken_bonds, has_converged: true })
}

fn strike(asset: &AssetContents, spot: DVec3, iteration_cap: u32) -> BenchResult<Race> {
    let whole = Destructible::new(asset.rules.clone(), asset.settings);
    let instance = whole.instance();
    let chunk = instance.nearest_chunk(spot, 1.0, &AtRest).ok_or("the blow misses")?.chunk;
    // Blast applies a force at a chunk's centre.
    let point = instance.graph().node(chunk).centroid();
    let blow =
        Blow { chunk, point, impulse: AHEAD * BLOWS[1], cause: Cause::from(Source::Impulse) };
    let (wall, ours) = time_ours(asset, |wall| drop(wall.apply_blows([blow])));

    let bonds = instance.graph().bond_ids();
    let broken = Vec::from_iter(bonds.filter(|&bond| !wall.instance().bonds().is_intact(bond)));
    let mut family = Family::new(instance.asset(), iteration_cap)?;
    let (_, theirs) = timed(|| family.strike(&blow, &broken));

    require_same_pieces(&wall, &family)?;
    Ok(Race { ours, theirs, broken_bonds: broken.len(), has_converged: family.has_converged() })
}

/// A new wall after `hit`, and the time from the hit to its events.
fn time_ours(asset: &AssetContents, hit: impl Fn(&mut Destructible)) -> (Destructible, f64) {
    let mut wall = Destructible::new(asset.rules.clone(), asset.settings);
    let (_, time) = timed(|| {
        hit(&mut wall);
        wall.take_events()
    });
    (wall, time)
}

fn require_same_pieces(wall: &Destructible, family: &Family) -> BenchResult {
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    for (_, piece) in wall.instance().pieces().iter() {
        pieces.push(piece.chunks.iter().map(|chunk| chunk.index()).collect());
    }
    pieces.sort();
    if pieces == family.pieces() { Ok(()) } else { Err("Blast has other pieces".into()) }
}

fn print(label: &str, races: &[Race]) {
    let median_of = |value: fn(&Race) -> f64| median(races.iter().map(value));
    let speed_up = median_of(|race| race.theirs / race.ours);
    print!(
        "{label:<38} {:>6} {:>8.1} {:>8.1} {speed_up:>8.1}   goal {GOAL}: {}",
        median_of(|race| race.broken_bonds as f64),
        median_of(|race| race.ours),
        median_of(|race| race.theirs),
        if speed_up >= GOAL { "met" } else { "MISSED" }
    );
    match races.iter().filter(|race| !race.has_converged).count() {
        0 => println!(),
        count => println!("; Blast's cap stopped it at {count} of {} spots", races.len()),
    }
}
