//! How a run begins to break. Chaos has not grown by then, so these figures show a change of
//! material that the scatter of the run's end hides.

use serde::{Deserialize, Serialize};

use crate::sim::{Source, Totals, first_break};

const IMPACTS: [Source; 4] = [Source::Projectile, Source::Ground, Source::Debris, Source::Barrier];
/// A quarter of a second.
const SETTLING_TICKS: usize = 15;
/// One blow is spread over a few ticks.
const BLOW_TICKS: usize = 3;

/// Each is 0 in a run that has no such moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Onset {
    /// In percent, in the tick of the first break.
    pub(super) health_lost: f64,
    /// Shortly after the first break.
    pub(super) pieces: f64,
    /// The damage of the first impact that does any.
    pub(super) impact_damage: f64,
}

impl Onset {
    /// `history` has the totals of every tick from 0 on.
    pub fn of(history: &[Totals]) -> Self {
        let after =
            |tick: Option<usize>, ticks: usize| history.get(tick? + ticks).or(history.last());
        let by_impacts =
            |totals: &Totals| IMPACTS.iter().map(|&it| totals.damage.by(it)).sum::<f64>();
        let broken = first_break(history).map(|it| it.0 as usize);
        let struck = history.iter().position(|it| by_impacts(it) > 0.0);
        Self {
            health_lost: after(broken, 0).map_or(0.0, |it| 100.0 * (1.0 - it.mean_health)),
            pieces: after(broken, SETTLING_TICKS).map_or(0.0, |it| it.pieces as f64),
            impact_damage: after(struck, BLOW_TICKS).map_or(0.0, by_impacts),
        }
    }
}
