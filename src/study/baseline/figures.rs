//! The figures by which runs are compared, and how they scatter over repeats.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};

use super::Onset;
use crate::{
    figures::Spread,
    project::CrashFigure,
    sections::{Cell, Channel},
    sim::{Source, Tick},
    study::{Outcome, VehicleImpact, impacts_in},
};

/// The keys are those of a run's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Figures {
    bonds_broken: f64,
    pieces: f64,
    /// Release 0.1 has none.
    mass_loose: Option<f64>,
    mean_health: f64,
    first_break: Option<f64>,
    /// Only a saved baseline has it.
    onset: Option<Onset>,
    /// By source.
    damage: Option<BTreeMap<String, f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assessment: Option<VehicleFigures>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    impacts: Vec<ImpactFigures>,
}

/// Only a crumpling body has them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct ImpactFigures {
    dynamic_crush: Option<f64>,
    peak_g: Option<f64>,
    cabin_intrusion: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct VehicleFigures {
    sections: [SectionFigures; Cell::COUNT],
    overall_damage: f64,
    damage_name: String,
    most_damaged_location: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SectionFigures {
    section_beam_damage: f64,
    section_collision_damage: f64,
}

/// Reads one figure, unless the record is too old to have it.
type Reading = fn(&Figures) -> Option<Figure>;

impl Figures {
    /// Those of the whole asset, by name. Of equal changes, the earlier is told first.
    pub(super) const OVERALL: [(&str, Reading); 15] = [
        ("Severity", |it| Some(Figure::text(it.assessment.as_ref().map(|it| &it.damage_name)))),
        ("Most damaged", |it| {
            let vehicle = it.assessment.as_ref();
            Some(Figure::text(vehicle.and_then(|it| it.most_damaged_location.as_ref())))
        }),
        ("Bonds broken", |it| Some(Figure::Number(it.bonds_broken))),
        ("Pieces", |it| Some(Figure::Number(it.pieces))),
        ("Mass loose, %", |it| Some(Figure::Number(100.0 * it.mass_loose?))),
        ("Health lost, %", |it| Some(Figure::Number(100.0 * (1.0 - it.mean_health)))),
        ("Damage to bonds", |it| Some(Figure::Number(it.damage.as_ref()?.values().sum()))),
        ("First break, s", |it| Some(Figure::number(it.first_break))),
        ("Overall damage", |it| {
            Some(Figure::number(it.assessment.as_ref().map(|it| it.overall_damage)))
        }),
        ("Dynamic crush, m", |it| it.of_impacts(|it| it.dynamic_crush)),
        ("Peak deceleration, g", |it| it.of_impacts(|it| it.peak_g)),
        ("Cabin intrusion, m", |it| it.of_impacts(|it| it.cabin_intrusion)),
        ("Health lost at the first break, %", |it| Some(Figure::Number(it.onset?.health_lost))),
        ("Pieces just after the first break", |it| Some(Figure::Number(it.onset?.pieces))),
        ("Damage by the first impact", |it| Some(Figure::Number(it.onset?.impact_damage))),
    ];

    /// The largest.
    fn of_impacts(&self, read: fn(&ImpactFigures) -> Option<f64>) -> Option<Figure> {
        self.impacts.iter().filter_map(read).reduce(f64::max).map(Figure::Number)
    }

    pub(super) fn of(outcome: &Outcome) -> Self {
        let end = outcome.end();
        let vehicle = end.vehicle.zip(outcome.severity()).map(|(vehicle, severity)| {
            let damage = |channel: Channel, index: usize| {
                Cell::new(index).map_or(0.0, |cell| vehicle.sections.get(channel, cell))
            };
            VehicleFigures {
                sections: std::array::from_fn(|index| SectionFigures {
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
        let impact = |it: VehicleImpact| {
            let [dynamic_crush, peak_g, cabin_intrusion] =
                [CrashFigure::DynamicCrush, CrashFigure::PeakG, CrashFigure::CabinIntrusion]
                    .map(|figure| it.figures.as_ref()?.get(figure));
            ImpactFigures { dynamic_crush, peak_g, cabin_intrusion }
        };
        Self {
            impacts: impacts_in(&outcome.history).into_iter().map(impact).collect(),
            onset: Some(Onset::of(&outcome.history)),
            bonds_broken: end.bonds_broken as f64,
            pieces: end.pieces as f64,
            mass_loose: Some(end.mass_loose),
            mean_health: end.mean_health,
            first_break: outcome.first_break().map(Tick::seconds),
            damage: Some(Source::ALL.iter().map(|&it| (it.key(), end.damage.by(it))).collect()),
            assessment: vehicle,
        }
    }

    pub(super) fn has_broken_bonds(&self) -> bool {
        self.bonds_broken > 0.0
    }

    pub(super) fn section(&self, channel: Channel, cell: Cell) -> Option<Figure> {
        let section = self.assessment.as_ref()?.sections[cell.index()];
        Some(Figure::Number(match channel {
            Channel::Beam => section.section_beam_damage,
            Channel::Collision => section.section_collision_damage,
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Figure {
    Number(f64),
    Text(String),
}

impl Figure {
    fn number(number: Option<f64>) -> Self {
        number.map_or(Self::text(None), Self::Number)
    }

    fn text(text: Option<&String>) -> Self {
        Self::Text(text.map_or("none", String::as_str).to_owned())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 100.0 => write!(formatter, "{number:.0}"),
            Self::Number(number) => write!(formatter, "{}", (number * 100.0).round() / 100.0),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// What one figure came to in a run and its repeats.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scatter {
    /// The median of its numbers, or else the name that the run itself has.
    pub typical: Figure,
    numbers: Option<Spread>,
    names: BTreeSet<String>,
}

impl Scatter {
    /// `None` if there are no figures.
    pub(super) fn of(figures: impl Iterator<Item = Figure>) -> Option<Self> {
        let (mut numbers, mut names) = (Vec::new(), Vec::new());
        for figure in figures {
            match figure {
                Figure::Number(number) => numbers.push(number),
                Figure::Text(name) => names.push(name),
            }
        }
        let numbers = (!numbers.is_empty()).then(|| Spread::of(numbers));
        let median = numbers.map(|it| Figure::Number(it.median));
        let typical = median.or_else(|| names.first().cloned().map(Figure::Text))?;
        Some(Self { typical, numbers, names: names.into_iter().collect() })
    }

    pub(super) fn median(&self) -> Option<f64> {
        self.numbers.map(|it| it.median)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let ranges = self.numbers.zip(other.numbers);
        ranges.is_some_and(|(a, b)| a.low <= b.high && b.low <= a.high)
            || !self.names.is_disjoint(&other.names)
    }

    /// The lowest and the highest number, and then each name.
    pub fn extent(&self) -> Vec<Figure> {
        let ends = self.numbers.iter().flat_map(|it| [it.low, it.high]).map(Figure::Number);
        ends.chain(self.names.iter().cloned().map(Figure::Text)).collect()
    }
}

impl fmt::Display for Scatter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = self.numbers.map(|it| {
            let [low, high] = [it.low, it.high].map(|it| Figure::Number(it).to_string());
            if low == high { low } else { format!("{low}–{high}") }
        });
        let all = Vec::from_iter(range.into_iter().chain(self.names.iter().cloned()));
        formatter.write_str(&all.join(" or "))
    }
}
