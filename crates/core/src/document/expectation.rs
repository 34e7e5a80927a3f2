//! What a scenario expects of its run.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CrashFigure, Flaw, Force, Parameter, ParameterValue, PathStep};
use crate::sections::{Cell, Channel, Location, Severity};

/// Something that must be true of a run. Times are in seconds, and ranges include their ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Expectation {
    /// No bond has broken by `time`.
    StandsUntil { time: f64 },
    /// The percentage of bonds that are broken at `time`.
    BondsBroken { time: f64, min_percent: f64, max_percent: f64 },
    /// The percentage of the mass that is loose at `time`.
    MassLoose { time: f64, min_percent: f64, max_percent: f64 },
    /// The percentage of the asset's outline that still blocks a line of sight at `time`.
    CoverLeft { time: f64, min_percent: f64, max_percent: f64 },
    /// The number of pieces at `time`.
    Pieces { time: f64, min: u32, max: u32 },
    /// A vehicle's severity at `time`.
    Severity { time: f64, is: Severity },
    /// A vehicle's most damaged location at `time`, by collision damage if it has any.
    MostDamaged { time: f64, is: Location },
    /// No force with this title takes any health.
    /// [`Scenario::forces_titled`](super::Scenario::forces_titled) finds those forces.
    NoDamage { hit: String },
    /// The damage in one of a vehicle's 27 cells at `time`.
    Section { time: f64, cell: u32, channel: Channel, min: f64, max: f64 },
    /// The largest value of a figure in the impacts of a crumpling vehicle from `since` to `time`.
    Impact {
        time: f64,
        #[serde(default)]
        since: f64,
        figure: CrashFigure,
        min: f64,
        max: f64,
    },
    /// An expectation of the object with this name. Any other is about the scenario's first object.
    Of { object: String, expect: Box<Self> },
}

impl Expectation {
    /// The name of the object that the expectation is about, if it gives one.
    pub fn object(&self) -> Option<&str> {
        if let Self::Of { object, .. } = self { Some(object) } else { None }
    }

    pub fn object_mut(&mut self) -> Option<&mut String> {
        if let Self::Of { object, .. } = self { Some(object) } else { None }
    }

    /// What must hold, whichever object it is about.
    pub fn condition(&self) -> &Self {
        if let Self::Of { expect, .. } = self { expect.condition() } else { self }
    }

    pub fn condition_mut(&mut self) -> &mut Self {
        if let Self::Of { expect, .. } = self { expect.condition_mut() } else { self }
    }

    /// The same condition, about the object called `title`.
    pub fn of_object(&self, title: String) -> Self {
        Self::Of { object: title, expect: Box::new(self.condition().clone()) }
    }

    /// When the expectation is checked. `None` if it must hold over the whole run.
    pub fn time(&self) -> Option<f64> {
        match *self {
            Self::Of { ref expect, .. } => expect.time(),
            Self::NoDamage { .. } => None,
            Self::Section { time, .. }
            | Self::Impact { time, .. }
            | Self::StandsUntil { time }
            | Self::BondsBroken { time, .. }
            | Self::MassLoose { time, .. }
            | Self::CoverLeft { time, .. }
            | Self::Pieces { time, .. }
            | Self::Severity { time, .. }
            | Self::MostDamaged { time, .. } => Some(time),
        }
    }

    /// The numeric settings, in the order of the form.
    pub fn parameters(&mut self) -> Vec<(Parameter, ParameterValue<'_>)> {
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
            | Self::MostDamaged { time, .. } => vec![(when, ParameterValue::Number(time))],
            Self::BondsBroken { time, min_percent, max_percent }
            | Self::MassLoose { time, min_percent, max_percent }
            | Self::CoverLeft { time, min_percent, max_percent } => vec![
                (when, ParameterValue::Number(time)),
                (bound("min_percent", "At least", "%", 100.0), ParameterValue::Number(min_percent)),
                (bound("max_percent", "At most", "%", 100.0), ParameterValue::Number(max_percent)),
            ],
            Self::Of { expect, .. } => expect.parameters(),
            Self::NoDamage { .. } => Vec::new(),
            Self::Section { time, cell, min, max, .. } => {
                let help = "Its number is 9 × lengthwise + 3 × across + height, \
                            each from 0: front, right, bottom.";
                let damage = |key, label| Parameter { step: 20.0, ..bound(key, label, "", 1e15) };
                vec![
                    (when, ParameterValue::Number(time)),
                    (
                        Parameter { help, ..bound("cell", "Cell", "", (Cell::COUNT - 1) as f64) },
                        ParameterValue::Count(cell),
                    ),
                    (damage("min", "At least"), ParameterValue::Number(min)),
                    (damage("max", "At most"), ParameterValue::Number(max)),
                ]
            }
            Self::Impact { time, since, figure, min, max } => {
                let help = "Of the impacts that begin from this time on, the largest value counts.";
                let step = match figure {
                    CrashFigure::PeakG | CrashFigure::DeltaV => 0.25,
                    _ => 0.002,
                };
                let bound =
                    |key, label| Parameter { step, ..bound(key, label, figure.unit(), 1e6) };
                vec![
                    (
                        Parameter { key: "since", label: "Since", help, ..Force::TIME },
                        ParameterValue::Number(since),
                    ),
                    (when, ParameterValue::Number(time)),
                    (bound("min", "At least"), ParameterValue::Number(min)),
                    (bound("max", "At most"), ParameterValue::Number(max)),
                ]
            }
            Self::Pieces { time, min, max } => vec![
                (when, ParameterValue::Number(time)),
                (bound("min", "At least", "", 1e6), ParameterValue::Count(min)),
                (bound("max", "At most", "", 1e6), ParameterValue::Count(max)),
            ],
        }
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        if let Self::Of { expect, .. } = self {
            let mut flaws = expect.flaws();
            if expect.object().is_some() {
                flaws.push(Flaw::at("object", "An expectation is about one object, not two"));
            }
            return flaws.into_iter().map(|flaw| flaw.inside(&[PathStep::Key("expect")])).collect();
        }

        let mut flaws = Parameter::check_all(&self.clone().parameters());
        let crossed = |key| Flaw::at(key, "The least is above the most, so nothing can meet it");
        match *self {
            Self::BondsBroken { min_percent, max_percent, .. }
            | Self::MassLoose { min_percent, max_percent, .. }
            | Self::CoverLeft { min_percent, max_percent, .. }
                if min_percent > max_percent =>
            {
                flaws.push(crossed("min_percent"));
            }
            Self::Pieces { min, max, .. } if min > max => flaws.push(crossed("min")),
            Self::Section { min, max, .. } | Self::Impact { min, max, .. } if min > max => {
                flaws.push(crossed("min"));
            }
            _ => {}
        }
        if matches!(*self, Self::Impact { time, since, .. } if since > time) {
            flaws.push(Flaw::at("since", "It begins after the time at which it is checked"));
        }
        flaws
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Of { object, expect } => write!(formatter, "{object}: {expect}"),
            Self::Severity { time, is } => write!(formatter, "{} at {time} s", is.name()),
            Self::MostDamaged { time, is } => {
                write!(formatter, "{} most damaged at {time} s", is.name())
            }
            Self::NoDamage { hit } => write!(formatter, "{hit} does no damage"),
            Self::Section { time, cell, channel, min, max } => write!(
                formatter,
                "Cell {cell} has {min} to {max} {} damage at {time} s",
                channel.name()
            ),
            Self::Impact { time, since, figure, min, max } => {
                let label = figure.label();
                let unit = figure.unit();
                let from =
                    if *since > 0.0 { format!("from {since} s to") } else { "by".to_owned() };
                write!(formatter, "{label} of {min} to {max} {unit} {from} {time} s")
            }
            Self::StandsUntil { time } => write!(formatter, "Stands until {time} s"),
            Self::BondsBroken { time, min_percent, max_percent } => {
                write!(formatter, "{min_percent} to {max_percent} % of bonds broken at {time} s")
            }
            Self::MassLoose { time, min_percent, max_percent } => {
                write!(formatter, "{min_percent} to {max_percent} % of mass loose at {time} s")
            }
            Self::CoverLeft { time, min_percent, max_percent } => {
                write!(formatter, "{min_percent} to {max_percent} % of cover left at {time} s")
            }
            Self::Pieces { time, min, max } => {
                write!(formatter, "{min} to {max} pieces at {time} s")
            }
        }
    }
}
