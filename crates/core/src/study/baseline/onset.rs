//! How a run begins to break. Chaos has not grown by then, so these figures show a change of
//! material that the scatter of the run's end hides.

use blastlab_runtime::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sim::{Totals, first_break};

const IMPACT_SOURCES: [Source; 5] =
    [Source::Projectile, Source::Ground, Source::Debris, Source::Barrier, Source::Object];
/// Pieces are counted this long after the first break, which is a quarter of a second.
const SETTLING_TICKS: usize = 15;
/// One blow is spread over this many ticks after its first.
const BLOW_TICKS: usize = 3;

/// How the run began to break. Each figure is 0 if the run has no such moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Onset {
    /// The mean health that the bonds had lost in the tick of the first break, in percent.
    pub(super) health_lost: f64,
    /// The number of pieces a quarter of a second after the first break.
    pub(super) pieces: f64,
    /// The health that the bonds lost to the first impact that did any damage.
    pub(super) impact_damage: f64,
}

impl Onset {
    /// `history` has the totals of every tick from 0 on.
    pub fn of(history: &[Totals]) -> Self {
        let mut onset = Self { health_lost: 0.0, pieces: 0.0, impact_damage: 0.0 };
        let at_or_at_end = |tick: usize| &history[tick.min(history.len() - 1)];

        if let Some(broken) = first_break(history) {
            let tick = broken.0 as usize;
            onset.health_lost = 100.0 * (1.0 - at_or_at_end(tick).mean_health);
            onset.pieces = at_or_at_end(tick + SETTLING_TICKS).pieces as f64;
        }
        if let Some(tick) = history.iter().position(|totals| impact_damage(totals) > 0.0) {
            onset.impact_damage = impact_damage(at_or_at_end(tick + BLOW_TICKS));
        }
        onset
    }
}

fn impact_damage(totals: &Totals) -> f64 {
    IMPACT_SOURCES.iter().map(|&source| totals.damage.by(source)).sum()
}
