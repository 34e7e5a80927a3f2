//! The engine's stress creeps up as its solver converges, so a verdict takes that solver's own ticks.

use blastlab_geometry::{BondId, Progress};
use glam::DVec3;

use super::{full_health, gravity, mass_of, solver_for, stress_of};
use crate::{
    document::engine_sweeps,
    sim::{
        Fate, Stand, Tick,
        bonds::{Bonds, as_compared},
        pieces::Pieces,
        rules::impulse_force,
        setup::Model,
    },
};

/// It gives up after this many visits to bonds, which take a few seconds.
const MOST_VISITS: usize = 150_000_000;
/// It has settled once no stress has moved by more than this share of the highest in a second.
const SETTLED: f64 = 1e-5;

pub(super) fn forecast(model: &Model, progress: &Progress) -> Stand {
    let mut solver = solver_for(model);
    let pieces = Pieces::new(model, &Bonds::new(model, model.by_bond(|_| 1.0)), Vec::new());
    let weight = |chunk| {
        if pieces.get(pieces.of(chunk)).anchored {
            gravity(model) * mass_of(model, chunk)
        } else {
            DVec3::ZERO
        }
    };
    let loads: Vec<DVec3> = model.asset.support_ids().map(weight).collect();
    let (iterations, joints) = (model.setup.iteration_cap, solver.joints.len());
    let visits = (engine_sweeps(iterations, joints) as usize + 2) * (joints + 1);
    let last = model.setup.last_tick.0.min((MOST_VISITS / visits) as u32);

    // By joint: its highest impulse force, and that of a second ago.
    let (mut highest, mut earlier) = (vec![0.0; joints], vec![0.0; joints]);
    let (mut first_break, mut checked): (Option<(Tick, BondId)>, _) = (None, Some(Tick(last)));
    for tick in (1..=last).take_while(|_| !progress.is_cancelled()) {
        solver.solve(&loads, iterations);
        let (is_due, mut moved) = (tick % Tick::nearest(1.0).0 == 0, 0.0_f64);
        for (index, joint) in solver.joints.iter().enumerate() {
            let Some(stress) = stress_of(model, joint) else { continue };
            let force = impulse_force(model.material_of(joint.bond), stress.linear, stress.angular);
            highest[index] = force.max(highest[index]);
            if first_break.is_none()
                && as_compared(stress.stress / full_health(model, joint.bond)) > 1.0
            {
                first_break = Some((Tick(tick), joint.bond));
            }
            if is_due {
                moved = moved.max((force - std::mem::replace(&mut earlier[index], force)).abs());
            }
        }
        if is_due && moved <= SETTLED * highest.iter().copied().fold(0.0, f64::max) {
            checked = None;
            break;
        }
    }

    let (mut margin, mut weakest, mut demands) = (f64::INFINITY, None, Vec::new());
    let base_health = model.asset.base_health.map_or(1.0, |it| it.bond);
    for (joint, force) in solver.joints.iter().zip(highest).filter(|(_, force)| *force > 0.0) {
        demands.push((joint.bond, force / base_health));
        let divider = f64::from(model.material_of(joint.bond).force_divider);
        let own_margin = divider * full_health(model, joint.bond) / force;
        if own_margin < margin {
            (margin, weakest) = (own_margin, Some(joint.bond));
        }
    }
    let (fate, weakest) = match first_break {
        Some((tick, bond)) => (Fate::Fails { time: tick.seconds() }, Some(bond)),
        None => (Fate::Stands { checked }, weakest),
    };
    Stand { fate, margin, weakest, demands: model.highest_by_part(demands.into_iter()) }
}
