//! Chunks collide as solid things, at sizes from a bottle to a building.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};
use rayon::prelude::*;

use super::*;
use crate::document::Projectile;

/// A Voronoi panel of a material that anything breaks, run for so many seconds.
fn panel(size: DVec3, chunks: u32, seed: u64, force: (u32, Action), seconds: f64) -> Simulation {
    let recipe =
        BuiltIn { size, ..BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, chunks)) };
    let cubes = Cubes::stack(1, material(0.01, 0.0, 1.0)).with(force.0, force.1);
    cubes.run_on(recipe.build(seed, &Progress::default()).unwrap(), Tick::nearest(seconds).0)
}

fn shattered(size: DVec3, chunks: u32, seed: u64, seconds: f64) -> Simulation {
    panel(size, chunks, seed, (1, everywhere(9.0)), seconds)
}

/// The share of the chunks' volume that is under the ground or inside another chunk. It is
/// sampled from their exact solids, and owes nothing to the collision code.
fn share_sunk(simulation: &Simulation) -> f64 {
    let (asset, frame) = (simulation.asset(), simulation.frame());
    let (mut samples, mut sunk) = (0.0, 0.0);
    for id in asset.support_ids() {
        let chunk = asset.chunk(id);
        for corner in chunk.solids[0].corners().step_by(3) {
            let point = frame.pose_of(id).to_world(chunk.centroid().lerp(corner, 0.6));
            let holds = |other: ChunkId| {
                let point = frame.pose_of(other).to_asset(point);
                other != id
                    && asset.chunk(other).solids[0]
                        .planes()
                        .all(|plane| plane.height_of(point) < 0.0)
            };
            samples += 1.0;
            sunk += f64::from(point.z < 0.0 || asset.support_ids().any(holds));
        }
    }
    sunk / samples
}

fn with_seeds<T: Copy>(cases: &[T]) -> Vec<(T, u64)> {
    cases.iter().flat_map(|&case| [1, 2].map(|seed| (case, seed))).collect()
}

#[test]
fn a_small_bullet_breaks_a_small_pane_as_a_larger_one_does() {
    for ((side, chunks), seed) in with_seeds(&[(0.05, 60), (0.3, 200), (2.0, 100)]) {
        let size = dvec3(side, side / 15.0, side);
        for (across, up) in [(-0.256, 0.766), (0.1, 0.31), (0.37, 0.55)] {
            for radius in [0.002, 0.01] {
                let target = size * dvec3(across, -0.5, up);
                let ball =
                    Projectile { target, direction: DVec3::Y, speed: 400.0, mass: 0.008, radius };
                let shot = panel(size, chunks, seed, (3, Action::Projectile(ball)), 0.07);
                // At least the chunk that it strikes comes away.
                assert!(shot.totals().pieces > 1, "{radius} m into {side} m, seed {seed}");
            }
        }
    }
}

#[test]
fn a_shattered_slab_stays_at_rest() {
    let slabs = [(0.1, 0.003, 60), (3.0, 0.02, 200), (3.0, 0.2, 100), (50.0, 0.3, 100)];
    for ((side, thickness, chunks), seed) in with_seeds(&slabs) {
        let simulation = shattered(dvec3(side, side, thickness), chunks, seed, 1.0);
        let (asset, frame) = (simulation.asset(), simulation.frame());
        assert_eq!(frame.totals.pieces, asset.support_chunks().len());
        let moves = asset.support_ids().flat_map(|id| {
            let pose = frame.pose_of(id);
            asset.chunk(id).solids[0]
                .corners()
                .map(move |corner| pose.to_world(corner).distance(corner))
        });
        let most = moves.fold(0.0, f64::max);
        assert!(most < 0.2 * thickness, "{most} m in a slab of {side} m, seed {seed}");
    }
}

#[test]
fn shards_pile_up_and_do_not_sink_through_each_other() {
    let panes = [
        (0.2, 0.004, 60, 2.0),
        (2.0, 0.006, 100, 3.0),
        (6.0, 0.25, 100, 3.0),
        (50.0, 0.02, 100, 7.0),
    ];
    with_seeds(&panes).into_par_iter().for_each(|((side, thickness, chunks, seconds), seed)| {
        let simulation = shattered(dvec3(side, thickness, side), chunks, seed, seconds);
        let sunk = share_sunk(&simulation);
        assert!(sunk < 0.04, "{sunk} of a pane of {side} m, seed {seed}");
    });
}
