//! The figures by which runs are compared, and how they scatter over repeats.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};

use super::Onset;
use crate::{
    document::CrashFigure,
    figures::{Spread, compact},
    sections::{Assessment, Cell, Channel, Snapshot},
    sim::{Source, Tick},
    study::{Outcome, VehicleImpact, impacts_in},
};

/// The keys are those of a run's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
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

impl VehicleFigures {
    /// Release 0.2 saved no location for a vehicle without collision damage. Its saved sections
    /// give the one that the same run has today.
    fn location(&self) -> Option<String> {
        self.most_damaged_location.clone().or_else(|| {
            let beam = self.sections.map(|section| section.section_beam_damage);
            let collision = self.sections.map(|section| section.section_collision_damage);
            let assessment = Assessment::of_all_damage(&Snapshot::new(beam, collision));
            assessment.most_damaged().map(|location| location.name().to_owned())
        })
    }
}

/// A figure of the whole asset that is compared with the baseline's.
pub(super) struct Measure {
    pub name: &'static str,
    /// Gives `None` if the record is too old to have the figure.
    pub read: fn(&Figures) -> Option<Figure>,
    /// True if it says how bad a vehicle's crash was. Its change is told before any other.
    pub leads: bool,
    /// A change is taken as a share of no less than this, so that half a millimetre more of a dent
    /// of 3 mm is no alarm.
    pub least_scale: f64,
}

impl Measure {
    const fn new(name: &'static str, read: fn(&Figures) -> Option<Figure>) -> Self {
        Self { name, read, leads: false, least_scale: 0.0 }
    }

    const fn leading(self) -> Self {
        Self { leads: true, ..self }
    }

    /// For a depth in metres.
    const fn of_a_dent(self) -> Self {
        Self { least_scale: 0.1, ..self }
    }
}

impl Figures {
    /// Of equal changes, the earlier is told first.
    pub(super) const OVERALL: [Measure; 15] = [
        Measure::new("Severity", |run| {
            Some(Figure::text(run.assessment.as_ref().map(|vehicle| vehicle.damage_name.clone())))
        })
        .leading(),
        Measure::new("Most damaged", |run| {
            Some(Figure::text(run.assessment.as_ref().and_then(VehicleFigures::location)))
        })
        .leading(),
        Measure::new("Bonds broken", |run| Some(Figure::Number(run.bonds_broken))),
        Measure::new("Pieces", |run| Some(Figure::Number(run.pieces))),
        Measure::new("Mass loose, %", |run| Some(Figure::Number(100.0 * run.mass_loose?))),
        Measure::new("Health lost, %", |run| Some(Figure::Number(100.0 * (1.0 - run.mean_health)))),
        Measure::new("Damage to bonds", |run| {
            Some(Figure::Number(run.damage.as_ref()?.values().sum()))
        }),
        Measure::new("First break, s", |run| Some(Figure::number(run.first_break))),
        Measure::new("Overall damage", |run| {
            Some(Figure::number(run.assessment.as_ref().map(|vehicle| vehicle.overall_damage)))
        })
        .leading(),
        Measure::new("Dynamic crush, m", |run| run.of_impacts(|impact| impact.dynamic_crush))
            .leading()
            .of_a_dent(),
        Measure::new("Peak deceleration, g", |run| run.of_impacts(|impact| impact.peak_g)),
        Measure::new("Cabin intrusion, m", |run| run.of_impacts(|impact| impact.cabin_intrusion))
            .of_a_dent(),
        Measure::new("Health lost at the first break, %", |run| {
            Some(Figure::Number(run.onset?.health_lost))
        }),
        Measure::new("Pieces just after the first break", |run| {
            Some(Figure::Number(run.onset?.pieces))
        }),
        Measure::new("Damage by the first impact", |run| {
            Some(Figure::Number(run.onset?.impact_damage))
        }),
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
            damage: Some(
                Source::ALL.iter().map(|&it| (it.key().to_owned(), end.damage.by(it))).collect(),
            ),
            assessment: vehicle,
        }
    }

    pub(super) fn is_of_a_vehicle(&self) -> bool {
        self.assessment.is_some()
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
pub enum Figure {
    Number(f64),
    Text(String),
}

impl Figure {
    fn number(number: Option<f64>) -> Self {
        number.map_or(Self::text(None), Self::Number)
    }

    fn text(text: Option<String>) -> Self {
        Self::Text(text.unwrap_or_else(|| "none".to_owned()))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 100.0 => write!(formatter, "{number:.0}"),
            // With two decimals, small figures that differ would read "0 → 0".
            Self::Number(number) if number.abs() < 1.0 => formatter.write_str(&compact(*number)),
            Self::Number(number) => write!(formatter, "{}", (number * 100.0).round() / 100.0),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// What one figure came to in a run and its repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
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
