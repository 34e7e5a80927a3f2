//! Compares runs with what they gave before.

use std::{cmp::Ordering, fmt};

use serde::Deserialize;

use super::Outcome;
use crate::{
    sections::{Cell, Channel},
    sim::Tick,
};

/// What is compared of a run. It is read from the run's JSON.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct RunRecord {
    pub scenario: String,
    pub hash: String,
    bonds_broken: f64,
    pieces: f64,
    mean_health: f64,
    first_break: Option<f64>,
    assessment: Option<VehicleRecord>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct VehicleRecord {
    sections: [SectionRecord; Cell::COUNT],
    overall_damage: f64,
    damage_name: String,
    most_damaged_location: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SectionRecord {
    section_beam_damage: f64,
    section_collision_damage: f64,
}

/// Whether a run's expectations hold, and it is within `tolerance` percent of any baseline.
pub(crate) fn is_accepted(
    outcome: &Outcome,
    comparison: Option<&Comparison>,
    tolerance: f64,
) -> bool {
    outcome.passed() && comparison.is_none_or(|it| it.is_within(tolerance))
}

impl RunRecord {
    fn of(outcome: &Outcome) -> Self {
        let end = outcome.end();
        let vehicle = end.vehicle.zip(outcome.severity()).map(|(vehicle, severity)| {
            let damage = |channel: Channel, index: usize| {
                Cell::new(index).map_or(0.0, |cell| vehicle.sections.get(channel, cell))
            };
            VehicleRecord {
                sections: std::array::from_fn(|index| SectionRecord {
                    section_beam_damage: damage(Channel::Beam, index),
                    section_collision_damage: damage(Channel::Collision, index),
                }),
                overall_damage: vehicle.overall_damage(),
                damage_name: severity.name().to_owned(),
                most_damaged_location: outcome
                    .assessment()
                    .and_then(|it| it.most_damaged())
                    .map(|it| it.name().to_owned()),
            }
        });
        Self {
            scenario: outcome.name().to_owned(),
            hash: format!("{:016x}", outcome.latest().hash),
            bonds_broken: end.bonds_broken as f64,
            pieces: end.pieces as f64,
            mean_health: end.mean_health,
            first_break: outcome.first_break().map(Tick::seconds),
            assessment: vehicle,
        }
    }

    fn figures(&self) -> Vec<(&'static str, Figure)> {
        let text =
            |text: Option<&String>| Figure::Text(text.map_or("none", String::as_str).to_owned());
        let mut figures = vec![
            ("Bonds broken", Figure::Number(self.bonds_broken)),
            ("Pieces", Figure::Number(self.pieces)),
            ("Health lost, %", Figure::Number(100.0 * (1.0 - self.mean_health))),
            ("First break, s", self.first_break.map_or(text(None), Figure::Number)),
        ];
        let vehicle = self.assessment.as_ref();
        figures.push((
            "Overall damage",
            vehicle.map_or(text(None), |it| Figure::Number(it.overall_damage)),
        ));
        figures.push(("Severity", text(vehicle.map(|it| &it.damage_name))));
        figures
            .push(("Most damaged", text(vehicle.and_then(|it| it.most_damaged_location.as_ref()))));
        figures
    }

    fn sections(&self, channel: Channel) -> Option<[f64; Cell::COUNT]> {
        let damage = |it: SectionRecord| {
            if channel == Channel::Beam {
                it.section_beam_damage
            } else {
                it.section_collision_damage
            }
        };
        Some(self.assessment.as_ref()?.sections.map(damage))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Number(f64),
    Text(String),
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 1000.0 => write!(formatter, "{number:.0}"),
            Self::Number(number) => write!(formatter, "{}", (number * 100.0).round() / 100.0),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Difference {
    pub what: String,
    pub old: Figure,
    pub new: Figure,
    /// In percent of the larger of the two. For a cell it is of the largest cell, so that a scratch
    /// which doubles is no alarm. A name that changes counts as 100.
    pub change: f64,
}

/// One run against its record.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comparison {
    /// `None` if the baseline has no run of that name.
    pub is_identical: Option<bool>,
    /// The figures that differ, the largest change first.
    pub differences: Vec<Difference>,
    /// A vehicle's new damage less its old, by channel and by cell.
    pub sections: Vec<(Channel, [f64; Cell::COUNT])>,
}

impl Comparison {
    /// In percent.
    pub fn largest(&self) -> f64 {
        self.differences.first().map_or(0.0, |it| it.change)
    }

    /// By the largest change; where those are alike, by the next largest.
    pub fn largest_first(a: &Option<Self>, b: &Option<Self>) -> Ordering {
        let changes = |it: &Option<Self>| {
            Vec::from_iter(it.iter().flat_map(|it| &it.differences).map(|it| it.change))
        };
        changes(b).partial_cmp(&changes(a)).unwrap_or(Ordering::Equal)
    }

    /// A run that the baseline lacks is not, as nothing says that it is right.
    pub fn is_within(&self, tolerance: f64) -> bool {
        self.is_identical.is_some() && self.largest() <= tolerance
    }

    pub fn summary(&self, tolerance: f64) -> String {
        match self.is_identical {
            None => "Not in the baseline".to_owned(),
            Some(true) if self.differences.is_empty() => "Identical to the baseline".to_owned(),
            _ if self.is_within(tolerance) => format!("Within {tolerance} % of the baseline"),
            _ => format!("Differs from the baseline by {:.1} %", self.largest()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Baseline {
    pub runs: Vec<RunRecord>,
}

impl Baseline {
    /// In percent.
    pub const USUAL_TOLERANCE: f64 = 5.0;

    pub fn compare(&self, outcome: &Outcome) -> Comparison {
        let mut comparison =
            Comparison { is_identical: None, differences: Vec::new(), sections: Vec::new() };
        let Some(old) = self.runs.iter().find(|it| it.scenario == outcome.name()) else {
            return comparison;
        };
        let new = RunRecord::of(outcome);
        comparison.is_identical = Some(old.hash == new.hash);
        let mut add = |what: String, old: Figure, new: Figure, largest: f64| {
            let change = match (&old, &new) {
                _ if old == new => return,
                (Figure::Number(old), Figure::Number(new)) => {
                    100.0 * (new - old).abs() / old.abs().max(new.abs()).max(largest)
                }
                _ => 100.0,
            };
            comparison.differences.push(Difference { what, old, new, change });
        };
        for ((what, old), (_, new)) in old.figures().into_iter().zip(new.figures()) {
            add(what.to_owned(), old, new, 0.0);
        }
        for channel in Channel::ALL {
            let (Some(old), Some(new)) = (old.sections(channel), new.sections(channel)) else {
                continue;
            };
            let largest = old.into_iter().chain(new).fold(0.0, f64::max);
            for cell in Cell::all() {
                add(
                    format!("{} damage, {cell}, as a share of the largest", channel.name()),
                    Figure::Number(old[cell.index()]),
                    Figure::Number(new[cell.index()]),
                    largest,
                );
            }
            comparison
                .sections
                .push((channel, std::array::from_fn(|index| new[index] - old[index])));
        }
        comparison.differences.sort_by(|a, b| b.change.total_cmp(&a.change));
        comparison
    }
}
