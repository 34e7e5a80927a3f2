use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Flaw, Force, Parameter, Slot};
use crate::sections::{Location, Severity};

/// Something that must be true of a run. Times are in seconds, and ranges include their ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Expectation {
    /// No bond has broken by `time`.
    StandsUntil { time: f64 },
    /// The percentage of bonds that are broken at `time`.
    BondsBroken { time: f64, min_percent: f64, max_percent: f64 },
    /// The number of pieces at `time`.
    Pieces { time: f64, min: u32, max: u32 },
    /// A vehicle's severity at `time`.
    Severity { time: f64, is: Severity },
    /// A vehicle's most damaged location at `time`, by collision damage.
    MostDamaged { time: f64, is: Location },
}

impl Expectation {
    pub fn time(&self) -> f64 {
        match *self {
            Self::StandsUntil { time }
            | Self::BondsBroken { time, .. }
            | Self::Pieces { time, .. }
            | Self::Severity { time, .. }
            | Self::MostDamaged { time, .. } => time,
        }
    }

    /// Its settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, Slot<'_>)> {
        let when = Parameter { help: "When it is checked.", ..Force::TIME };
        let bound = |key, label, unit, most| Parameter {
            key,
            label,
            unit,
            range: 0.0..=most,
            step: 0.25,
            help: "The range includes this value.",
        };
        match self {
            Self::StandsUntil { time }
            | Self::Severity { time, .. }
            | Self::MostDamaged { time, .. } => vec![(when, Slot::Number(time))],
            Self::BondsBroken { time, min_percent, max_percent } => vec![
                (when, Slot::Number(time)),
                (bound("min_percent", "At least", "%", 100.0), Slot::Number(min_percent)),
                (bound("max_percent", "At most", "%", 100.0), Slot::Number(max_percent)),
            ],
            Self::Pieces { time, min, max } => vec![
                (when, Slot::Number(time)),
                (bound("min", "At least", "", 1e6), Slot::Count(min)),
                (bound("max", "At most", "", 1e6), Slot::Count(max)),
            ],
        }
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        Parameter::check_all(&self.clone().parameters())
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Severity { time, is } => write!(formatter, "{} at {time} s", is.name()),
            Self::MostDamaged { time, is } => {
                write!(formatter, "{} most damaged at {time} s", is.name())
            }
            Self::StandsUntil { time } => write!(formatter, "Stands until {time} s"),
            Self::BondsBroken { time, min_percent, max_percent } => {
                write!(formatter, "{min_percent} to {max_percent} % of bonds broken at {time} s")
            }
            Self::Pieces { time, min, max } => {
                write!(formatter, "{min} to {max} pieces at {time} s")
            }
        }
    }
}
