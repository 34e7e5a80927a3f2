use crate::{
    sections::{Assessment, Channel, Location, Reference, Severity, SeverityBands, Snapshot},
    study::impacts::{location_between, stretches},
};

/// A smaller rise from one sample to the next is creep, which would join all impacts into one.
const LEAST_RISE: f64 = 1.0;
/// A fall by no more than this share of the damage is jitter, and the way back up is no new damage.
const LEAST_REPAIR: f64 = 0.5;

/// How a log's damage is located and rated.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scoring {
    pub channel: Channel,
    pub reference: Reference,
    pub bands: SeverityBands,
}

impl Scoring {
    pub fn assess(&self, old: &Snapshot, new: &Snapshot) -> Assessment {
        Assessment::with_reference(old, new, self.channel, self.reference)
    }

    pub fn severity_of(&self, sections: &Snapshot) -> Severity {
        self.bands.severity_of(sections.total(Channel::Beam))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    /// Seconds, by the game's clock.
    pub time: f64,
    /// km/h
    pub speed: Option<f64>,
    pub sections: Snapshot,
}

/// A stretch of damage in a log.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogImpact {
    /// Of the first and the last sample with damage.
    pub time: f64,
    pub end: f64,
    /// That of the last sample before it, in km/h.
    pub speed: Option<f64>,
    /// What it added.
    pub sections: Snapshot,
}

impl LogImpact {
    pub fn location(&self) -> Option<Location> {
        location_between(&Snapshot::default(), &self.sections, &Channel::ALL)
    }
}

/// One snapshot, or a series of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DamageLog {
    /// In order of time, and never empty. What was repaired still counts in them.
    samples: Vec<Sample>,
    /// `None` for a lone snapshot.
    pub impacts: Option<Vec<LogImpact>>,
    pub repairs: usize,
    /// Whether one impact ends and the next begins with no sample between them.
    is_sparse: bool,
}

impl DamageLog {
    pub fn of_snapshot(sections: Snapshot) -> Self {
        let samples = vec![Sample { sections, ..Sample::default() }];
        Self { samples, impacts: None, repairs: 0, is_sparse: false }
    }

    /// `samples` are in order of time, with the game's own totals, which fall when the vehicle is
    /// repaired. `None` if there are none.
    pub fn of_series(mut samples: Vec<Sample>) -> Option<Self> {
        let (mut peak, mut repaired) = (samples.first()?.sections, Snapshot::default());
        let (mut damaged, mut repairs) = (Vec::new(), 0);
        let sum = |it: &Snapshot| it.total(Channel::Beam) + it.total(Channel::Collision);
        for (index, sample) in samples.iter_mut().enumerate() {
            let (rise, fall) = (sample.sections.since(&peak), peak.since(&sample.sections));
            if sum(&rise) >= LEAST_RISE {
                damaged.push((index, sample.time));
            }
            if sum(&fall) > LEAST_RISE.max(LEAST_REPAIR * sum(&peak)) {
                (repaired, peak) = (repaired.joined(&fall, |a, b| a + b), sample.sections);
                repairs += 1;
            }
            peak = peak.joined(&sample.sections, f64::max);
            sample.sections = peak.joined(&repaired, |a, b| a + b);
        }
        let impact = |[first, last]: [usize; 2]| LogImpact {
            time: samples[first].time,
            end: samples[last].time,
            speed: samples[first - 1].speed,
            sections: samples[last].sections.since(&samples[first - 1].sections),
        };
        let stretches = stretches(damaged);
        let is_sparse = stretches.array_windows().any(|&[[_, last], [next, _]]| last + 1 == next);
        let impacts = stretches.into_iter().map(impact).collect();
        Some(Self { samples, impacts: Some(impacts), repairs, is_sparse })
    }

    /// Why its count of impacts may be wrong.
    pub fn caveat(&self) -> Option<&'static str> {
        self.is_sparse.then_some(
            "The snapshots are so far apart that one crash may count as two; log ten times a second",
        )
    }

    /// The times of its first and its last sample.
    #[cfg(feature = "gui")]
    pub fn span(&self) -> [f64; 2] {
        [self.samples[0].time, self.sample_at(f64::INFINITY).time]
    }

    /// The latest one, or the first before that.
    pub fn sample_at(&self, time: f64) -> &Sample {
        &self.samples[self.samples.partition_point(|it| it.time <= time).saturating_sub(1)]
    }

    pub fn total(&self) -> &Snapshot {
        &self.sample_at(f64::INFINITY).sections
    }
}
