//! One vehicle's log: its snapshots over time, with repairs undone and the damage divided into impacts.

use crate::{
    sections::{Channel, Location, Snapshot},
    sim::IMPACT_END_SECONDS,
    study::impacts::{
        DamageMoment, Headline, LocatedDamage, Scoring, combined_damage, group_into_impacts,
        rise_in,
    },
};

/// A smaller rise from one sample to the next is creep, which would join all impacts into one.
const LEAST_RISE: f64 = 1.0;
/// A fall by more than this share of the damage is a repair. After a smaller fall, the way back up is no new damage.
const LEAST_REPAIR: f64 = 0.5;
/// A fall by more than this share is too large to be jitter, and is worth a warning.
const MOST_JITTER: f64 = 0.02;
/// If no two snapshots are closer than this many seconds, the times are likely in milliseconds.
const UNLIKELY_INTERVAL: f64 = 8.0;

/// One snapshot of a log.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogSample {
    /// In seconds, by the game's clock.
    pub time: f64,
    /// In km/h, if the game logs it.
    pub speed: Option<f64>,
    pub sections: Snapshot,
}

/// The damage of one crash in a log, with its aftermath.
#[derive(Clone, Debug, PartialEq)]
pub struct LogImpact {
    /// The time of the first sample with damage, in seconds.
    pub time: f64,
    /// The time of the last sample with damage, in seconds.
    pub end: f64,
    /// The speed in the last sample before the impact, in km/h.
    pub speed: Option<f64>,
    /// The damage that the impact added.
    pub sections: Snapshot,
    /// The channel that locates the impact.
    pub channel: Channel,
}

impl LogImpact {
    /// Sums up one impact of a log. `moments` are the impact's own, and `samples` the whole log's.
    fn of(moments: &[DamageMoment<'_>], samples: &[LogSample]) -> Self {
        let first = &moments[0];
        let last = &moments[moments.len() - 1];
        let sections = rise_in(moments);

        // A blast does its damage before anything collides. Only then does the vehicle land.
        let first_collision = moments.iter().find(|moment| moment.has_collision());
        let before_collisions = first_collision.map_or(last.after, |moment| moment.before);
        let blast_damage = before_collisions.since(first.before).total(Channel::Beam);
        let is_blast = blast_damage > sections.total(Channel::Beam) / 2.0;
        Self {
            time: first.time,
            end: last.time,
            speed: samples[first.index - 1].speed,
            sections,
            channel: if is_blast { Channel::Beam } else { Channel::Collision },
        }
    }

    pub fn location(&self, scoring: &Scoring) -> Option<Location> {
        scoring.locate(self.channel, &self.sections)
    }
}

/// A reason why the figures of a log may be wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LogCaveat {
    #[error(
        "The damage falls at {time} s by too little to count as a repair, so new damage counts only above its \
         earlier peak"
    )]
    SmallFall { time: f64 },
    #[error(
        "The damage falls back {count} times from {first_time} s on, as if the snapshots were of several \
         vehicles; give each snapshot a \"vehicle\", or log one vehicle to a file"
    )]
    SmallFalls { count: usize, first_time: f64 },
    #[error(
        "The snapshots are at least {shortest_interval} s apart, so one crash may count as two; if the times are \
         in milliseconds, name them \"time_ms\""
    )]
    LikelyMilliseconds { shortest_interval: f64 },
    #[error(
        "The snapshots are so far apart that one crash may count as two; log ten times a second"
    )]
    TooSparse,
}

/// Lets a caveat be the cause of a `FileError`.
impl From<&LogCaveat> for String {
    fn from(caveat: &LogCaveat) -> Self {
        caveat.to_string()
    }
}

/// One snapshot, or a series of them.
#[derive(Clone, Debug, PartialEq)]
pub struct DamageLog {
    /// In order of time, and never empty. Damage that was repaired still counts in them.
    samples: Vec<LogSample>,
    /// `None` for a lone snapshot.
    pub impacts: Option<Vec<LogImpact>>,
    /// How often the vehicle was repaired.
    pub repairs: usize,
    pub caveats: Vec<LogCaveat>,
}

impl DamageLog {
    pub fn of_snapshot(sections: Snapshot) -> Self {
        let samples = vec![LogSample { sections, ..LogSample::default() }];
        Self { samples, impacts: None, repairs: 0, caveats: Vec::new() }
    }

    /// `samples` are in order of time, with the game's own totals, which fall when the vehicle is
    /// repaired. Returns `None` if there are no samples.
    pub fn of_series(mut samples: Vec<LogSample>) -> Option<Self> {
        let changes = make_cumulative(&mut samples)?;

        let moment_at = |&index: &usize| DamageMoment {
            index,
            time: samples[index].time,
            before: &samples[index - 1].sections,
            after: &samples[index].sections,
            stage: None,
        };
        let moments = Vec::from_iter(changes.rises.iter().map(moment_at));
        let groups = group_into_impacts(&moments);
        let impacts = groups.iter().map(|group| LogImpact::of(group, &samples)).collect();

        let mut caveats = Vec::new();
        caveats.extend(falls_caveat(&changes.small_falls));
        caveats.extend(spacing_caveat(&samples, &groups));
        Some(Self { samples, impacts: Some(impacts), repairs: changes.repairs, caveats })
    }

    /// The impacts up to `time`. Damage that the first snapshot already has counts as the first impact.
    pub fn headline_at(&self, time: f64, scoring: &Scoring) -> Headline {
        let mut impacts = Vec::new();
        if self.samples[0].sections != Snapshot::default() {
            impacts.push(LocatedDamage::of_all(&self.samples[0].sections, scoring));
        }
        for impact in self.impacts.iter().flatten().take_while(|impact| impact.time <= time) {
            impacts.push(LocatedDamage {
                location: impact.location(scoring),
                channel: impact.channel,
                rises: impact.sections,
            });
        }
        Headline::new(impacts, &self.sample_at(time).sections, scoring)
    }

    pub fn headline(&self, scoring: &Scoring) -> Headline {
        self.headline_at(f64::INFINITY, scoring)
    }

    /// The times of the first and the last sample, in seconds.
    pub fn span(&self) -> [f64; 2] {
        [self.samples[0].time, self.sample_at(f64::INFINITY).time]
    }

    /// The latest sample at or before `time`. Before the log begins, it is the first sample.
    pub fn sample_at(&self, time: f64) -> &LogSample {
        let count = self.samples.partition_point(|sample| sample.time <= time);
        &self.samples[count.saturating_sub(1)]
    }

    /// The damage at the end of the log.
    pub fn total(&self) -> &Snapshot {
        &self.sample_at(f64::INFINITY).sections
    }

    /// A lone snapshot with only the damage that `old` does not have.
    pub fn since(&self, old: &Snapshot) -> Self {
        Self::of_snapshot(self.total().since(old))
    }

    pub fn overall_damage(&self) -> f64 {
        self.total().total(Channel::Beam)
    }
}

/// How the game's totals went up and down.
#[derive(Default)]
struct TotalsChanges {
    /// The positions of the samples that bring new damage.
    rises: Vec<usize>,
    repairs: usize,
    /// The times at which the damage fell by too much for jitter, and too little for a repair.
    small_falls: Vec<f64>,
}

/// Rewrites the samples so that their damage never falls: repaired damage is added back, and other
/// falls are ignored. Returns `None` if there are no samples.
fn make_cumulative(samples: &mut [LogSample]) -> Option<TotalsChanges> {
    let mut changes = TotalsChanges::default();
    // Each cell's largest damage since the last repair.
    let mut peak = samples.first()?.sections;
    let mut previous = peak;
    let mut repaired = Snapshot::default();

    for (index, sample) in samples.iter_mut().enumerate() {
        let logged = sample.sections;
        if combined_damage(&logged.since(&peak)) >= LEAST_RISE {
            changes.rises.push(index);
        }

        let fall = peak.since(&logged);
        let threshold = |share: f64| LEAST_RISE.max(share * combined_damage(&peak));
        if combined_damage(&fall) > threshold(LEAST_REPAIR) {
            repaired = repaired.joined(&fall, |a, b| a + b);
            peak = logged;
            changes.repairs += 1;
        } else if combined_damage(&previous.since(&logged)) > threshold(MOST_JITTER) {
            changes.small_falls.push(sample.time);
        }

        previous = logged;
        peak = peak.joined(&logged, f64::max);
        sample.sections = peak.joined(&repaired, |a, b| a + b);
    }
    Some(changes)
}

fn falls_caveat(times: &[f64]) -> Option<LogCaveat> {
    match *times {
        [] => None,
        [time] => Some(LogCaveat::SmallFall { time }),
        [first_time, ..] => Some(LogCaveat::SmallFalls { count: times.len(), first_time }),
    }
}

fn spacing_caveat(samples: &[LogSample], impacts: &[&[DamageMoment<'_>]]) -> Option<LogCaveat> {
    /// A few snapshots may well be far apart, so the unit is doubted only from this many on.
    const ENOUGH_SAMPLES: usize = 10;

    let intervals = samples.array_windows().map(|[earlier, later]| later.time - earlier.time);
    let shortest_interval = intervals.reduce(f64::min)?;
    if samples.len() >= ENOUGH_SAMPLES && shortest_interval >= UNLIKELY_INTERVAL {
        return Some(LogCaveat::LikelyMilliseconds { shortest_interval });
    }

    // Two impacts with no quiet sample between them were split only by the gap in the log.
    for [earlier, later] in impacts.array_windows() {
        let start = &later[0];
        let is_next_sample = earlier.last().is_some_and(|last| last.index + 1 == start.index);
        if is_next_sample && start.time - samples[start.index - 1].time > IMPACT_END_SECONDS {
            return Some(LogCaveat::TooSparse);
        }
    }
    None
}
