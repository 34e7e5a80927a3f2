//! Turns a scenario's timeline of forces into what the rules take in each tick.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use blastlab_runtime::{Air, ForceId, SteadyWind, Tick};
use glam::DVec3;

use super::Setup;
use crate::document::{Action, Projectile};

/// A projectile is launched up to this many ticks before it arrives, so that it is seen coming.
const FLIGHT_TICKS: u32 = 12;
/// A projectile starts no further away than about this, in metres, so that little else is in its way.
const FLIGHT_DISTANCE: f64 = 5.0;

/// A force, or one round of a burst.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub force: ForceId,
    /// The tick in which it lands. A projectile begins its flight earlier.
    pub arrival: Tick,
}

/// The rounds that have not begun yet, by the tick in which they begin.
pub(super) struct Agenda(BTreeMap<Tick, Vec<Round>>);

impl Agenda {
    pub fn new(setup: &Setup) -> Self {
        let mut times = Vec::from_iter(setup.active_forces().map(|(id, force)| (id, force.time)));
        times.extend(&setup.later_rounds);
        times.sort_by_key(|&(force, _)| force);

        let mut by_tick: BTreeMap<Tick, Vec<Round>> = BTreeMap::new();
        for (force, time) in times {
            let arrival = Tick::of_event(time);
            let lead = match &setup.forces[force.index()].action {
                Action::Projectile(ball) => flight_ticks(ball, arrival),
                _ => 0,
            };
            by_tick.entry(Tick(arrival.0 - lead)).or_default().push(Round { force, arrival });
        }
        Self(by_tick)
    }

    /// The rounds that begin in `tick`, in the order of the scenario's list.
    pub fn take(&mut self, tick: Tick) -> Vec<Round> {
        self.0.remove(&tick).unwrap_or_default()
    }
}

/// The number of ticks for which a projectile flies before it arrives in the tick `due`.
fn flight_ticks(ball: &Projectile, due: Tick) -> u32 {
    // A projectile that is shot upwards cannot start from under the ground.
    let rise = ball.direction.normalize().z;
    let height = ball.target.z - ball.radius;
    let room = if rise > 0.0 { height / rise - ball.radius } else { f64::MAX };

    let ticks = (FLIGHT_DISTANCE.min(room) / (ball.speed * Tick::SECONDS)) as u32;
    ticks.clamp(1, FLIGHT_TICKS).min(due.0 - 1)
}

struct ScheduledWind {
    force: ForceId,
    ticks: Range<u32>,
    velocity: DVec3,
}

fn winds(setup: &Setup) -> impl Iterator<Item = ScheduledWind> {
    setup.active_forces().filter_map(|(id, force)| {
        let Action::Wind(wind) = &force.action else { return None };
        let start = Tick::of_event(force.time).0;
        let end = start + Tick::nearest(wind.duration).0;
        Some(ScheduledWind {
            force: id,
            ticks: start..end,
            velocity: wind.direction.normalize() * wind.speed,
        })
    })
}

/// The winds that blow in one tick.
pub(super) fn air_at(setup: &Setup, tick: Tick) -> Air {
    let blowing = winds(setup).filter(|wind| wind.ticks.contains(&tick.0));
    Air::new(blowing.map(|wind| (wind.force, wind.velocity)).collect())
}

/// The air in the asset's frame from tick 1 on, in stretches between the ticks at which a wind starts or stops.
pub(super) fn weather(setup: &Setup) -> Vec<SteadyWind> {
    let mut starts = BTreeSet::from([1]);
    for wind in winds(setup) {
        starts.extend([wind.ticks.start, wind.ticks.end]);
    }
    starts
        .into_iter()
        .map(|start| SteadyWind {
            start: Tick(start),
            air: air_at(setup, Tick(start)).in_frame_of(setup.start.pose),
        })
        .collect()
}
