//! Works out whether an asset stands in the engine.
//!
//! The engine's stress creeps up as its solver converges from tick to tick. So there is no formula,
//! and the verdict takes that solver's own ticks.

use blastlab_geometry::Progress;
use blastlab_runtime::{BondId, Bonds, Cohesion, Fate, Pieces, Stand, Tick, exceeds_health};
use glam::DVec3;

use super::{full_health, gravity, node_mass, solver::EngineSolver, solver_for, stress_in};
use crate::{document::engine_sweeps, sim::model::ObjectModel};

/// The forecast gives up after the solver has visited this many bonds, which takes a few seconds.
const MOST_VISITS: usize = 150_000_000;
/// The stress has settled once no impulse has moved by more than this share of the highest in a second.
const SETTLED: f64 = 1e-5;

/// What the solver did to an asset that only its weight loads.
struct Creep {
    /// Each joint's highest weighted impulse.
    highest_impulses: Vec<f64>,
    first_break: Option<(Tick, BondId)>,
    /// The last tick that was run, or `None` if the stress settled before then.
    checked: Option<Tick>,
}

pub(in crate::sim) fn forecast_stand(model: &ObjectModel, progress: &Progress) -> Stand {
    let mut solver = solver_for(model);
    let creep = follow_creep(model, &mut solver, progress);

    let base_health = model.asset.base_health.map_or(1.0, |base| base.bond);
    let mut margin = f64::INFINITY;
    let mut weakest = None;
    let mut demands = Vec::new();
    for (joint, &impulse) in solver.joints.iter().zip(&creep.highest_impulses) {
        if impulse > 0.0 {
            demands.push((joint.bond, impulse / base_health));
            let divider = f64::from(model.runtime_asset.bond_material(joint.bond).force_divider);
            let own_margin = divider * full_health(model, joint.bond) / impulse;
            if own_margin < margin {
                margin = own_margin;
                weakest = Some(joint.bond);
            }
        }
    }

    let demands = model.runtime_asset.highest_by_part(demands);
    match creep.first_break {
        Some((tick, bond)) => Stand {
            fate: Fate::Fails { time: tick.seconds() },
            margin,
            weakest: Some(bond),
            demands,
        },
        None => Stand { fate: Fate::Stands { checked: creep.checked }, margin, weakest, demands },
    }
}

/// Runs the solver until the stress settles or the time is up. No bond is taken out, so that the
/// margin is known also for an asset that fails.
fn follow_creep(model: &ObjectModel, solver: &mut EngineSolver, progress: &Progress) -> Creep {
    let loads = weights_of_anchored_chunks(model);
    let iterations = model.setup.iteration_cap;
    let joint_count = solver.joints.len();
    let visits_per_tick = (engine_sweeps(iterations, joint_count) as usize + 2) * (joint_count + 1);
    let last_tick = model.setup.last_tick.0.min((MOST_VISITS / visits_per_tick) as u32);

    let mut creep = Creep {
        highest_impulses: vec![0.0; joint_count],
        first_break: None,
        checked: Some(Tick(last_tick)),
    };
    let mut impulses_a_second_ago = vec![0.0; joint_count];
    for tick in 1..=last_tick {
        if progress.is_cancelled() {
            break;
        }
        solver.solve(&loads, iterations);

        let is_whole_second = tick % Tick::nearest(1.0).0 == 0;
        let mut largest_change: f64 = 0.0;
        for (index, joint) in solver.joints.iter().enumerate() {
            let Some(stress) = stress_in(model, joint) else { continue };
            let impulse = model
                .runtime_asset
                .bond_material(joint.bond)
                .weighted_impulse(stress.linear, stress.angular);
            creep.highest_impulses[index] = impulse.max(creep.highest_impulses[index]);
            if creep.first_break.is_none()
                && exceeds_health(stress.stress / full_health(model, joint.bond))
            {
                creep.first_break = Some((Tick(tick), joint.bond));
            }
            if is_whole_second {
                largest_change = largest_change.max((impulse - impulses_a_second_ago[index]).abs());
                impulses_a_second_ago[index] = impulse;
            }
        }

        if is_whole_second
            && largest_change
                <= SETTLED * creep.highest_impulses.iter().copied().fold(0.0, f64::max)
        {
            creep.checked = None;
            break;
        }
    }
    creep
}

/// The load on each support chunk. A chunk that no anchor holds falls, and loads nothing.
fn weights_of_anchored_chunks(model: &ObjectModel) -> Vec<DVec3> {
    let all_intact = Bonds::new(model.asset.graph().clone(), vec![1.0; model.asset.bonds().len()]);
    let pieces = Pieces::new(model.runtime_asset.clone(), &all_intact, Cohesion::default());
    let weight_of = |chunk| {
        let is_held = pieces.get(pieces.of(chunk)).is_anchored;
        if is_held { gravity(model) * node_mass(model, chunk) } else { DVec3::ZERO }
    };
    model.asset.support_ids().map(weight_of).collect()
}
