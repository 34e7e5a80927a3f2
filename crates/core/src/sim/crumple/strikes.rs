//! Remembers what has struck a crumpling body lately, so that crush can be blamed on it.

use blastlab_runtime::{Blame, Cause, Source, Suspect};
use glam::DVec3;

use super::zones::Zone;

/// A strike is blamed for what is crushed within this many ticks of it.
const BLAMED_FOR: u32 = 8;

/// All that one cause did to the body in one tick.
struct Strike {
    cause: Cause,
    /// The mean point of its impulses, on the undamaged vehicle.
    point: DVec3,
    impulse: f64,
    ticks_ago: u32,
}

#[derive(Default)]
pub(super) struct RecentStrikes(Vec<Strike>);

impl RecentStrikes {
    pub fn add(&mut self, cause: Cause, point: DVec3, impulse: f64) {
        match self.0.iter_mut().find(|strike| strike.cause == cause && strike.ticks_ago == 0) {
            Some(strike) => {
                strike.impulse += impulse;
                strike.point =
                    strike.point.lerp(point, impulse / strike.impulse.max(f64::MIN_POSITIVE));
            }
            None => self.0.push(Strike { cause, point, impulse, ticks_ago: 0 }),
        }
    }

    pub fn are_recent(&self) -> bool {
        self.0.iter().any(|strike| strike.ticks_ago < BLAMED_FOR)
    }

    /// Ages the strikes by a tick. The latest are kept however old, because a weakened body may go on sagging.
    pub fn grow_older(&mut self) {
        for strike in &mut self.0 {
            strike.ticks_ago += 1;
        }
        let latest = self.0.iter().map(|strike| strike.ticks_ago).min().unwrap_or(0);
        self.0.retain(|strike| strike.ticks_ago <= BLAMED_FOR.max(latest));
    }

    /// The blame for a zone's crush. Each strike counts by its impulse, over the square of its distance.
    pub fn blame_in(&self, zone: &Zone) -> Blame {
        let mut suspects: Vec<Suspect> = Vec::new();
        for &Strike { cause, point, impulse, .. } in &self.0 {
            // The zone's own size keeps a strike at its very centre from counting infinitely.
            let load = impulse
                / (point.distance_squared(zone.bounds.center())
                    + zone.bounds.size().length_squared());
            match suspects.iter_mut().find(|suspect| suspect.cause == cause) {
                Some(suspect) => suspect.load += load,
                None => suspects.push(Suspect { cause, load, suffices: false }),
            }
        }
        if suspects.is_empty() {
            Cause::from(Source::Gravity).into()
        } else {
            Blame::among(suspects)
        }
    }
}
