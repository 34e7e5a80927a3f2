//! Puts the weight of whatever rests on another object onto that object's bonds.
//!
//! The rules know only an object's own weight. A crate on a bridge, or a tower's rubble on a roof, is
//! added to that as a burden on the chunks that it lies on.

use std::collections::BTreeMap;

use blastlab_runtime::{ChunkId, Tick};
use glam::DVec3;

use super::{
    model::ObjectId,
    physics::{Body, Physics, RestingPush},
};

/// The contacts are read once in this many ticks. Each new burden costs a solve of the object's loads.
const TICKS_BETWEEN_READINGS: u32 = 6;
/// An object's burdens are renewed once they have changed by this share.
const NOTABLE_CHANGE: f64 = 0.05;

/// The force on each chunk, in newtons and in the asset's frame.
pub(super) type Burdens = BTreeMap<ChunkId, DVec3>;

/// How one loose body presses on one object.
#[derive(Default)]
struct Pressure {
    by_chunk: Burdens,
    /// The sum of the forces' sizes at the latest reading, and at the one before.
    total: f64,
    former_total: f64,
}

#[derive(Default)]
pub(super) struct BurdenGauge {
    pressures: BTreeMap<(ObjectId, Body), Pressure>,
    /// What each object's rules were last given.
    applied: BTreeMap<ObjectId, Burdens>,
}

impl BurdenGauge {
    /// The new burdens of each object for which they have changed. Call it after each tick's motion.
    pub fn changes(&mut self, now: Tick, physics: &Physics) -> Vec<(ObjectId, Burdens)> {
        if !now.0.is_multiple_of(TICKS_BETWEEN_READINGS) {
            return Vec::new();
        }
        self.read(physics);

        let mut wanted: BTreeMap<ObjectId, Burdens> =
            self.applied.keys().map(|&object| (object, Burdens::new())).collect();
        for (&(object, _), pressure) in &self.pressures {
            // A landing presses hard for a moment, and has been judged as an impact already.
            let lasting_share = (pressure.former_total / pressure.total).min(1.0);
            for (&chunk, &force) in pressure.by_chunk.iter().filter(|_| lasting_share > 0.0) {
                *wanted.entry(object).or_default().entry(chunk).or_default() +=
                    force * lasting_share;
            }
        }

        let mut changes = Vec::new();
        for (object, burdens) in wanted {
            let applied = self.applied.entry(object).or_default();
            if differ_notably(applied, &burdens) {
                applied.clone_from(&burdens);
                changes.push((object, burdens));
            }
        }
        changes
    }

    fn read(&mut self, physics: &Physics) {
        let mut fresh: BTreeMap<(ObjectId, Body), Pressure> = BTreeMap::new();
        for RestingPush { body, object, chunk, force } in physics.pushes_on_anchored_pieces() {
            let pressure = fresh.entry((object, body)).or_default();
            *pressure.by_chunk.entry(chunk).or_default() += force;
            pressure.total += force.length();
        }

        for ((object, body), former) in std::mem::take(&mut self.pressures) {
            if let Some(pressure) = fresh.get_mut(&(object, body)) {
                pressure.former_total = former.total;
            } else if physics.is_loose(body) && !physics.is_awake(body) {
                // A sleeping body reports no contacts, and presses as it did when it fell asleep.
                fresh.insert((object, body), Pressure { former_total: former.total, ..former });
            }
        }
        self.pressures = fresh;
    }
}

fn differ_notably(old: &Burdens, new: &Burdens) -> bool {
    let total = |burdens: &Burdens| burdens.values().map(|force| force.length()).sum::<f64>();
    let mut differences = new.clone();
    for (&chunk, &force) in old {
        *differences.entry(chunk).or_default() -= force;
    }
    total(&differences) > NOTABLE_CHANGE * total(old).max(total(new))
}
