//! Scores each location by how much damage rose in its cells.

use super::{Channel, Location, Snapshot, snapshot::sum};

/// What a location's intensity is measured against. BeamNG's module uses the largest rise that it
/// has come across so far, in an order that changes from run to run; these are the two readings of
/// that which do not depend on an order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reference {
    /// The location's own worst cell, as BeamNG's documentation has it.
    #[default]
    OwnMaximum,
    /// The worst of all 27 cells. Where the two readings differ, this is nearer to the module.
    GlobalMaximum,
}

/// The figures of one location. All are 0 if it is undamaged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The sum of the rises in the location's cells.
    pub total: f64,
    /// The largest rise.
    pub maximum: f64,
    /// The mean rise.
    pub average: f64,
    /// The standard deviation of the rises over half the maximum, up to 1. Even damage gives 0, and
    /// concentrated damage 1.
    pub variation: f64,
    /// The average divided by the [`Reference`] maximum.
    pub intensity: f64,
    /// Intensity × total × average / 1 000 000.
    pub score: f64,
}

impl Metrics {
    /// The names in JSON and CSV, in the order of [`Self::values`].
    pub(crate) const KEYS: [&str; 6] = [
        "totalDamage",
        "maxCellDamage",
        "averageCellDamage",
        "damageVariation",
        "intensity",
        "damageScore",
    ];

    /// The six figures, in the order of the fields.
    pub fn values(&self) -> [f64; 6] {
        [self.total, self.maximum, self.average, self.variation, self.intensity, self.score]
    }

    fn of(rises: &[f64], global_maximum: Option<f64>) -> Self {
        let maximum = rises.iter().copied().fold(0.0, f64::max);
        if maximum == 0.0 {
            return Self::default();
        }
        let count = rises.len() as f64;
        let total = sum(rises.iter().copied());
        let average = total / count;
        // The variance is in units of the maximum, so that squares neither overflow nor vanish.
        let variance = sum(rises.iter().map(|rise| ((rise - average) / maximum).powi(2))) / count;
        let intensity = total / (global_maximum.unwrap_or(maximum) * count);
        let variation = (2.0 * variance.sqrt()).min(1.0);
        let score = intensity * total * average / 1e6;
        Self { total, maximum, average, variation, intensity, score }
    }
}

/// Where damage rose between two snapshots, on one channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    rises: Snapshot,
    channel: Channel,
    metrics: [Metrics; 14],
}

impl Assessment {
    /// Compares two snapshots, measuring intensity against each location's own maximum.
    pub fn between(old: &Snapshot, new: &Snapshot, channel: Channel) -> Self {
        Self::with_reference(old, new, channel, Reference::default())
    }

    /// All the damage in a snapshot, on its leading channel. Runs,
    /// baselines and expectations go by this.
    pub fn of_all_damage(snapshot: &Snapshot) -> Self {
        Self::between(&Snapshot::default(), snapshot, snapshot.leading_channel())
    }

    /// Compares two snapshots, measuring intensity against `reference`.
    pub fn with_reference(
        old: &Snapshot,
        new: &Snapshot,
        channel: Channel,
        reference: Reference,
    ) -> Self {
        let rises = new.since(old);
        let rise = |cell| rises.get(channel, cell);
        let global_maximum = match reference {
            Reference::OwnMaximum => None,
            Reference::GlobalMaximum => Some(rises.worst_cell(channel)),
        };
        let metrics = Location::ALL.map(|location| {
            let cell_rises: Vec<f64> = location.cells().map(rise).collect();
            Metrics::of(&cell_rises, global_maximum)
        });
        Self { rises, channel, metrics }
    }

    /// The channel that was scored.
    pub fn channel(&self) -> Channel {
        self.channel
    }

    /// By how much each cell rose, on both channels.
    pub fn rises(&self) -> &Snapshot {
        &self.rises
    }

    /// The rise of all 27 cells together.
    pub fn total(&self) -> f64 {
        self.rises.total(self.channel)
    }

    /// The figures of one location.
    pub fn metrics(&self, location: Location) -> Metrics {
        self.metrics[location as usize]
    }

    /// All locations, from the highest score down.
    pub fn ranking(&self) -> [Location; 14] {
        let mut ranking = Location::ALL;
        ranking.sort_by(|&a, &b| self.metrics(b).score.total_cmp(&self.metrics(a).score));
        ranking
    }

    /// The location with the highest score, unless all scores are 0.
    pub fn most_damaged(&self) -> Option<Location> {
        let first = self.ranking()[0];
        if self.metrics(first).score > 0.0 { Some(first) } else { None }
    }
}
