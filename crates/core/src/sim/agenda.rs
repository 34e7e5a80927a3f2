//! The forces by the tick in which something is to be done for them.

use std::collections::BTreeMap;

use super::{Setup, Tick};
use crate::document::{Action, ForceId, Projectile};

/// A projectile is launched up to this many ticks before it arrives, so that it is seen coming.
const FLIGHT_TICKS: u32 = 12;
/// It starts no further away than about this, in metres, so that little else is in its way.
const FLIGHT_DISTANCE: f64 = 5.0;

pub(super) struct Agenda(BTreeMap<Tick, Vec<ForceId>>);

impl Agenda {
    pub fn of(setup: &Setup) -> Self {
        let mut by_tick: BTreeMap<Tick, Vec<ForceId>> = BTreeMap::new();
        for (id, force) in setup.forces() {
            let due = Tick::of_event(force.time);
            let lead = match &force.action {
                Action::Projectile(ball) => flight_ticks(ball, due),
                _ => 0,
            };
            by_tick.entry(Tick(due.0 - lead)).or_default().push(id);
        }
        Self(by_tick)
    }

    /// In the order of the scenario's list.
    pub fn take(&mut self, tick: Tick) -> Vec<ForceId> {
        self.0.remove(&tick).unwrap_or_default()
    }
}

fn flight_ticks(ball: &Projectile, due: Tick) -> u32 {
    // One that is shot upwards cannot start from under the ground.
    let (rise, height) = (ball.direction.normalize().z, ball.target.z - ball.radius);
    let room = if rise > 0.0 { height / rise - ball.radius } else { f64::MAX };
    let ticks = (FLIGHT_DISTANCE.min(room) / (ball.speed * Tick::SECONDS)) as u32;
    ticks.clamp(1, FLIGHT_TICKS).min(due.0 - 1)
}
