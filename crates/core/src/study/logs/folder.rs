use std::{cmp::Reverse, path::PathBuf};

use super::DamageLog;
use crate::{
    sections::{Channel, Location, Severity, Snapshot},
    study::{Headline, Scoring},
};

/// All that is kept of one log among many.
#[derive(Clone, Debug, PartialEq)]
pub struct LogSummary {
    /// From the folder.
    pub path: PathBuf,
    pub sections: Snapshot,
    pub severity: Severity,
    /// By the score of all its damage together.
    pub most_damaged: Option<Location>,
    pub headline: Headline,
    /// `None` for a lone snapshot.
    pub impacts: Option<usize>,
    /// Each names the file.
    pub warnings: Vec<String>,
}

impl LogSummary {
    pub fn of(path: PathBuf, log: &DamageLog, warnings: Vec<String>, scoring: &Scoring) -> Self {
        Self {
            path,
            sections: *log.total(),
            severity: scoring.severity_of(log.total()),
            most_damaged: scoring.assess(log.total()).most_damaged(),
            headline: log.headline(scoring),
            impacts: log.impacts.as_ref().map(Vec::len),
            warnings,
        }
    }

    pub fn overall_damage(&self) -> f64 {
        self.sections.total(Channel::Beam)
    }
}

/// The logs of a folder, summed up.
#[derive(Clone, Debug, PartialEq)]
pub struct LogFolder {
    pub logs: Vec<LogSummary>,
    /// Of each cell by itself.
    pub mean: Snapshot,
    pub worst: Snapshot,
    /// How many logs have their worst impact at each, the commonest first. None has a count of 0.
    pub locations: Vec<(Location, usize)>,
    /// Likewise, from the mildest on.
    pub severities: Vec<(Severity, usize)>,
}

impl LogFolder {
    pub fn new(logs: Vec<LogSummary>) -> Self {
        let fold = |join: &dyn Fn(f64, f64) -> f64| {
            logs.iter().fold(Snapshot::default(), |all, it| all.joined(&it.sections, join))
        };
        let (sum, worst) = (fold(&|a, b| a + b), fold(&f64::max));
        let mean = sum.joined(&sum, |sum, _| sum / logs.len().max(1) as f64);
        let mut locations = tally(&logs, &Location::ALL, |log| log.headline.location);
        locations.sort_by_key(|&(_, count)| Reverse(count));
        let severities = tally(&logs, &Severity::ALL, |it| Some(it.severity));
        Self { logs, mean, worst, locations, severities }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.logs.iter().flat_map(|log| &log.warnings)
    }
}

fn tally<T: Copy + PartialEq>(
    logs: &[LogSummary],
    kinds: &[T],
    kind_of: fn(&LogSummary) -> Option<T>,
) -> Vec<(T, usize)> {
    let count = |&kind: &T| (kind, logs.iter().filter(|it| kind_of(it) == Some(kind)).count());
    kinds.iter().map(count).filter(|&(_, count)| count > 0).collect()
}
