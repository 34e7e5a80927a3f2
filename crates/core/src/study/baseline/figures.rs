//! The figures by which runs are compared.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{onset::Onset, scatter::Figure};
use crate::{
    sections::{Assessment, Cell, Channel, Snapshot},
    sim::Component,
    study::{FateJson, Outcome, RunJson, SectionsJson},
};

/// The figures of a run that are compared. A repeat stores only these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    /// The number of bonds that are broken at the end.
    bonds_broken: f64,
    /// The number of pieces at the end.
    pieces: f64,
    /// The share of the mass that is loose at the end, from 0 to 1.
    #[schemars(with = "f64")]
    mass_loose: Option<f64>,
    /// The share of the outline that still blocks a line of sight at the end, from 0 to 1.
    #[schemars(with = "f64")]
    cover_left: Option<f64>,
    /// The mean health of all bonds at the end, from 0 to 1.
    mean_health: f64,
    /// When the first bond broke, in seconds, or `null` if none did.
    first_break: Option<f64>,
    #[schemars(with = "Onset")]
    onset: Option<Onset>,
    /// The health that all bonds together lost to each source of damage.
    #[schemars(with = "BTreeMap<String, f64>")]
    damage: Option<BTreeMap<String, f64>>,
    /// Only a vehicle has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "VehicleFigures")]
    assessment: Option<VehicleFigures>,
    /// Only a vehicle that had an impact has this key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    impacts: Vec<ImpactFigures>,
    /// The figures of each object, by its name. Only a scene of several has this key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) objects: BTreeMap<String, Self>,
}

/// The figures of one impact that are compared. Those of a crash test are `null` for a fracturing body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct ImpactFigures {
    /// How far the skin was pushed in at most, in metres.
    dynamic_crush: Option<f64>,
    /// The cabin's deceleration in its worst 10 ms, in g.
    peak_g: Option<f64>,
    /// How far a wall of the cabin was pushed in at most, in metres.
    cabin_intrusion: Option<f64>,
    /// The windows, lamps, bumpers and wheels that were lost.
    #[schemars(with = "Vec<String>")]
    lost: Option<Vec<String>>,
    /// False if the cabin has given way.
    #[schemars(with = "bool")]
    cabin_held: Option<bool>,
}

/// The figures of a vehicle's assessment that are compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VehicleFigures {
    sections: SectionsJson,
    /// The sum of beam damage over all 27 cells.
    overall_damage: f64,
    /// The severity band that `overallDamage` is in.
    damage_name: String,
    /// The location with the highest score, or `null` if all scores are 0.
    most_damaged_location: Option<String>,
}

impl VehicleFigures {
    /// Release 0.2 saved no location for a vehicle without collision damage. Its saved sections
    /// give the one that the same run has today.
    fn location(&self) -> Option<String> {
        if self.most_damaged_location.is_some() {
            return self.most_damaged_location.clone();
        }
        let beam = self.sections.channel(Channel::Beam);
        let collision = self.sections.channel(Channel::Collision);
        let location = Assessment::of_all_damage(&Snapshot::new(beam, collision)).most_damaged()?;
        Some(location.name().to_owned())
    }
}

impl Figures {
    pub(super) fn new(run: &RunJson, onset: Option<Onset>) -> Self {
        let mut figures = Self { onset, ..Self::of_object(&run.fate) };
        if run.objects.len() > 1 {
            for object in &run.objects {
                figures.objects.insert(object.name.clone(), Self::of_object(&object.fate));
            }
        }
        figures
    }

    pub(super) fn has_broken_bonds(&self) -> bool {
        self.bonds_broken > 0.0 || self.objects.values().any(Self::has_broken_bonds)
    }

    fn of_object(run: &FateJson) -> Self {
        let assessment = run.assessment.as_ref().map(|assessment| VehicleFigures {
            sections: assessment.sections.clone(),
            overall_damage: assessment.severity.overall_damage,
            damage_name: assessment.severity.damage_name.clone(),
            most_damaged_location: assessment.most_damaged_location.clone(),
        });
        let impacts = run.impacts.iter().flatten().map(|impact| ImpactFigures {
            dynamic_crush: impact.dynamic_crush,
            peak_g: impact.peak_g,
            cabin_intrusion: impact.cabin_intrusion,
            lost: impact.lost.clone(),
            cabin_held: impact.cabin_held,
        });
        Self {
            bonds_broken: run.bonds_broken as f64,
            pieces: run.pieces as f64,
            mass_loose: run.mass_loose,
            cover_left: run.cover_left,
            mean_health: run.mean_health,
            first_break: run.first_break,
            onset: None,
            damage: run.damage.clone(),
            assessment,
            impacts: impacts.collect(),
            objects: BTreeMap::new(),
        }
    }

    pub(super) fn of(outcome: &Outcome) -> Self {
        Self::new(&RunJson::of(outcome), Some(Onset::of(&outcome.history)))
    }

    /// `None` unless the run is a vehicle's.
    pub(super) fn cell_damage(&self, channel: Channel, cell: Cell) -> Option<Figure> {
        Some(Figure::Number(self.assessment.as_ref()?.sections.channel(channel)[cell.index()]))
    }

    pub(super) fn is_of_a_vehicle(&self) -> bool {
        self.assessment.is_some()
    }

    /// Whether the component is lost by the end. `None` if the run is no vehicle's, or its record is
    /// too old to say.
    pub(super) fn state_of(&self, component: Component) -> Option<Figure> {
        self.assessment.as_ref()?;
        let mut is_lost = false;
        for impact in &self.impacts {
            is_lost |= match component {
                Component::Cabin => !impact.cabin_held?,
                _ => impact.lost.as_ref()?.iter().any(|name| name == component.name()),
            };
        }
        let state = match (component, is_lost) {
            (Component::Cabin, true) => "gave way",
            (Component::Cabin, false) => "held",
            (_, true) => "lost",
            (_, false) => "kept",
        };
        Some(Figure::Text(state.to_owned()))
    }

    /// `None` for a vehicle, whose cover says mostly where it has come to rest.
    fn cover_percent(&self) -> Option<Figure> {
        if self.assessment.is_some() {
            return None;
        }
        Some(Figure::Number(100.0 * self.cover_left?))
    }

    fn largest_of_impacts(&self, read: fn(&ImpactFigures) -> Option<f64>) -> Option<Figure> {
        self.impacts.iter().filter_map(read).reduce(f64::max).map(Figure::Number)
    }
}

/// A figure of the whole asset that is compared with the baseline's.
pub(super) struct Measure {
    /// The name in reports, and in the `what` of a difference's JSON.
    pub name: &'static str,
    /// Returns `None` if the run has no such figure, or its record is too old to have it.
    pub read: fn(&Figures) -> Option<Figure>,
    /// True if the figure says how bad a vehicle's crash was. Its change is listed before any other.
    pub is_headline: bool,
    /// A change is taken as a share of no less than this, so that half a millimetre more of a dent
    /// of 3 mm raises no alarm.
    pub least_scale: f64,
    /// How much a change matters on a vehicle, against the same percentage of its overall damage. It
    /// decides only the order in which changes are told.
    pub vehicle_weight: f64,
}

pub(super) const OVERALL_DAMAGE: &str = "Overall damage";
pub(super) const BONDS_BROKEN: &str = "Bonds broken";

impl Measure {
    const fn new(name: &'static str, read: fn(&Figures) -> Option<Figure>) -> Self {
        // Nobody sees a vehicle's bonds, and so few of them break that one more is a large share.
        Self { name, read, is_headline: false, least_scale: 0.0, vehicle_weight: 0.05 }
    }

    const fn weighing(self, vehicle_weight: f64) -> Self {
        Self { vehicle_weight, ..self }
    }

    const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// For a percentage whose change is counted in points, so that 2 % against 3 % raises no alarm.
    const fn share_of_whole(self) -> Self {
        Self { least_scale: 100.0, ..self }
    }

    /// For a depth in metres.
    const fn dent_depth(self) -> Self {
        Self { least_scale: 0.1, ..self }
    }
}

/// Of two equal changes, the one that is earlier in this list is reported first.
pub(super) const MEASURES: [Measure; 16] = [
    Measure::new("Severity", |run| {
        Some(Figure::text_or_none(
            run.assessment.as_ref().map(|vehicle| vehicle.damage_name.clone()),
        ))
    })
    .headline()
    .weighing(0.2),
    Measure::new("Most damaged", |run| {
        Some(Figure::text_or_none(run.assessment.as_ref().and_then(VehicleFigures::location)))
    })
    .headline()
    .weighing(0.05),
    Measure::new(BONDS_BROKEN, |run| Some(Figure::Number(run.bonds_broken))),
    Measure::new("Pieces", |run| Some(Figure::Number(run.pieces))),
    Measure::new("Mass loose, %", |run| Some(Figure::Number(100.0 * run.mass_loose?))),
    Measure::new("Cover left, %", Figures::cover_percent).share_of_whole(),
    Measure::new("Health lost, %", |run| Some(Figure::Number(100.0 * (1.0 - run.mean_health)))),
    Measure::new("Damage to bonds", |run| {
        Some(Figure::Number(run.damage.as_ref()?.values().sum()))
    }),
    Measure::new("First break, s", |run| Some(Figure::number_or_none(run.first_break))),
    Measure::new(OVERALL_DAMAGE, |run| {
        Some(Figure::number_or_none(run.assessment.as_ref().map(|vehicle| vehicle.overall_damage)))
    })
    .headline()
    .weighing(1.0),
    Measure::new("Dynamic crush, m", |run| run.largest_of_impacts(|impact| impact.dynamic_crush))
        .headline()
        .weighing(0.6)
        .dent_depth(),
    Measure::new("Peak deceleration, g", |run| run.largest_of_impacts(|impact| impact.peak_g))
        .weighing(0.3),
    Measure::new("Cabin intrusion, m", |run| {
        run.largest_of_impacts(|impact| impact.cabin_intrusion)
    })
    .weighing(0.5)
    .dent_depth(),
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
