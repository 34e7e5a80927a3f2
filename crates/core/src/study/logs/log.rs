use crate::{
    sections::{Channel, Location, Snapshot},
    sim::QUIET,
    study::impacts::{Headline, LocatedDamage, Moment, Scoring, group_into_impacts, rise_in},
};

/// A smaller rise from one sample to the next is creep, which would join all impacts into one.
const LEAST_RISE: f64 = 1.0;
/// A fall by no more than this share of the damage is jitter, and the way back up is no new damage.
const LEAST_REPAIR: f64 = 0.5;
/// A fall by more than this share is too large to be jitter, and is worth a warning.
const MOST_JITTER: f64 = 0.02;
/// Seconds. If no two snapshots are closer than this, the times are likely in milliseconds.
const UNLIKELY_INTERVAL: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// Seconds, by the game's clock.
    pub time: f64,
    /// km/h
    pub speed: Option<f64>,
    pub sections: Snapshot,
}

/// The damage of one crash in a log, with its aftermath.
#[derive(Clone, Debug, PartialEq)]
pub struct LogImpact {
    /// Of the first and the last sample with damage.
    pub time: f64,
    pub end: f64,
    /// That of the last sample before it, in km/h.
    pub speed: Option<f64>,
    /// What it added.
    pub sections: Snapshot,
    /// The channel that locates it.
    pub channel: Channel,
}

impl LogImpact {
    /// Sums up one impact of a log. `moments` are the impact's own, and `samples` the whole log's.
    fn of(moments: &[Moment<'_>], samples: &[Sample]) -> Self {
        let (first, last) = (&moments[0], &moments[moments.len() - 1]);
        let sections = rise_in(moments);
        // A blast does its damage before anything collides. Only then does the vehicle land.
        let before_collisions = moments.iter().find(|moment| moment.has_collision());
        let by_blast = before_collisions.map_or(last.after, |moment| moment.before);
        let is_blast =
            by_blast.since(first.before).total(Channel::Beam) > sections.total(Channel::Beam) / 2.0;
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

/// One snapshot, or a series of them.
#[derive(Clone, Debug, PartialEq)]
pub struct DamageLog {
    /// In order of time, and never empty. What was repaired still counts in them.
    samples: Vec<Sample>,
    /// `None` for a lone snapshot.
    pub impacts: Option<Vec<LogImpact>>,
    pub repairs: usize,
    /// Why its figures may be wrong.
    pub caveats: Vec<String>,
}

impl DamageLog {
    pub fn of_snapshot(sections: Snapshot) -> Self {
        let samples = vec![Sample { sections, ..Sample::default() }];
        Self { samples, impacts: None, repairs: 0, caveats: Vec::new() }
    }

    /// `samples` are in order of time, with the game's own totals, which fall when the vehicle is
    /// repaired. `None` if there are none.
    pub fn of_series(mut samples: Vec<Sample>) -> Option<Self> {
        let (mut peak, mut repaired) = (samples.first()?.sections, Snapshot::default());
        let mut previous = peak;
        let (mut damaged, mut repairs, mut times_of_falls) = (Vec::new(), 0, Vec::new());
        let sum =
            |damage: &Snapshot| damage.total(Channel::Beam) + damage.total(Channel::Collision);
        for (index, sample) in samples.iter_mut().enumerate() {
            let (rise, fall) = (sample.sections.since(&peak), peak.since(&sample.sections));
            if sum(&rise) >= LEAST_RISE {
                damaged.push(index);
            }
            let is_more_than = |share: f64, fall: f64| fall > LEAST_RISE.max(share * sum(&peak));
            if is_more_than(LEAST_REPAIR, sum(&fall)) {
                (repaired, peak) = (repaired.joined(&fall, |a, b| a + b), sample.sections);
                repairs += 1;
            } else if is_more_than(MOST_JITTER, sum(&previous.since(&sample.sections))) {
                times_of_falls.push(sample.time);
            }
            previous = sample.sections;
            peak = peak.joined(&sample.sections, f64::max);
            sample.sections = peak.joined(&repaired, |a, b| a + b);
        }

        let moment = |index: usize| Moment {
            index,
            time: samples[index].time,
            before: &samples[index - 1].sections,
            after: &samples[index].sections,
            script: None,
        };
        let moments = Vec::from_iter(damaged.into_iter().map(moment));
        let groups = group_into_impacts(&moments);
        let impacts = groups.iter().map(|group| LogImpact::of(group, &samples)).collect();
        let caveats = [falls_caveat(&times_of_falls), spacing_caveat(&samples, &groups)];
        let caveats = caveats.into_iter().flatten().collect();
        Some(Self { samples, impacts: Some(impacts), repairs, caveats })
    }

    /// Its impacts up to `time`. Damage that the first snapshot already has is told as the first.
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

    /// The times of its first and its last sample.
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

    /// Only the damage of a lone snapshot that an `old` one does not have.
    pub fn since(&self, old: &Snapshot) -> Self {
        Self::of_snapshot(self.total().since(old))
    }

    pub fn overall_damage(&self) -> f64 {
        self.total().total(Channel::Beam)
    }
}

/// `times` are those at which the damage fell by too much for jitter and too little for a repair.
fn falls_caveat(times: &[f64]) -> Option<String> {
    match times {
        [] => None,
        [time] => Some(format!(
            "The damage falls at {time} s by too little to count as a repair, so new damage counts only above its earlier peak"
        )),
        [first, ..] => Some(format!(
            "The damage falls back {} times from {first} s on, as if the snapshots were of several vehicles; give each snapshot a \"vehicle\", or log one vehicle to a file",
            times.len()
        )),
    }
}

fn spacing_caveat(samples: &[Sample], impacts: &[&[Moment<'_>]]) -> Option<String> {
    const ENOUGH_TO_TELL: usize = 10;
    let shortest = samples.windows(2).map(|pair| pair[1].time - pair[0].time).reduce(f64::min)?;
    if samples.len() >= ENOUGH_TO_TELL && shortest >= UNLIKELY_INTERVAL {
        return Some(format!(
            "The snapshots are at least {shortest} s apart, so one crash may count as two; if the times are in milliseconds, name them \"time_ms\""
        ));
    }
    let has_no_sample_between = |pair: &[&[Moment<'_>]]| {
        pair[0].last().is_some_and(|last| last.index + 1 == pair[1][0].index)
            && pair[1][0].time - samples[pair[1][0].index - 1].time > QUIET
    };
    impacts.windows(2).any(has_no_sample_between).then(|| {
        "The snapshots are so far apart that one crash may count as two; log ten times a second"
            .to_owned()
    })
}
