//! The JSON of a vehicle's damage. The keys are those of BeamNG's damage module.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    sections::{Assessment, Cell, Channel, Location, Metrics, Severity, SeverityBands, Snapshot},
    study::Scoring,
};

/// The values that a key for a location can have: each name, and `null`.
pub fn location_names() -> Vec<Option<&'static str>> {
    let names = Location::ALL.map(|location| Some(location.name()));
    names.into_iter().chain([None]).collect()
}

/// A vehicle's damage, scored by location.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AssessmentJson {
    /// The kind of damage that `damagedLocations` and `totalDamage` are of.
    #[serde(skip_deserializing)]
    #[schemars(extend("enum" = Channel::ALL.map(Channel::name)))]
    channel: &'static str,
    /// How much the damage of each cell rose.
    pub sections: SectionsJson,
    /// The metrics of all 14 locations, by name.
    #[serde(skip_deserializing)]
    damaged_locations: BTreeMap<&'static str, LocationJson>,
    /// The location with the highest score, or `null` if all scores are 0.
    #[schemars(extend("enum" = location_names()))]
    pub most_damaged_location: Option<String>,
    /// The kind of damage that `mostDamagedLocation` was found by. Unless one was chosen, this is
    /// collision damage, or beam damage where nothing has collided.
    #[serde(skip_deserializing)]
    #[schemars(extend("enum" = Channel::ALL.map(Channel::name)))]
    most_damaged_by: &'static str,
    /// The sum of `channel`'s damage over all 27 cells.
    #[serde(skip_deserializing)]
    total_damage: f64,
    #[serde(flatten)]
    pub severity: SeverityJson,
}

impl AssessmentJson {
    /// Everything by the assessment's own channel.
    pub fn of(assessment: &Assessment, bands: &SeverityBands) -> Self {
        let locations = Location::ALL
            .map(|location| (location.name(), LocationJson::of(assessment.metrics(location))));
        Self {
            channel: assessment.channel().name(),
            sections: SectionsJson::of(assessment.rises()),
            damaged_locations: locations.into(),
            most_damaged_location: most_damaged_name(assessment),
            most_damaged_by: assessment.channel().name(),
            total_damage: assessment.total(),
            severity: SeverityJson::of(assessment.rises().total(Channel::Beam), bands),
        }
    }

    /// Scores collision damage, unless `scoring` chooses a channel. Only the most damaged location
    /// falls back on beam damage where nothing has collided.
    pub fn of_damage(rises: &Snapshot, scoring: &Scoring) -> Self {
        let scored = scoring.assess_on(scoring.channel.unwrap_or(Channel::Collision), rises);
        let located = scoring.assess(rises);
        Self {
            most_damaged_location: most_damaged_name(&located),
            most_damaged_by: located.channel().name(),
            ..Self::of(&scored, &scoring.bands)
        }
    }
}

fn most_damaged_name(assessment: &Assessment) -> Option<String> {
    assessment.most_damaged().map(|location| location.name().to_owned())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeverityJson {
    /// The sum of beam damage over all 27 cells.
    pub overall_damage: f64,
    /// The severity band that `overallDamage` is in.
    #[schemars(extend("enum" = Severity::ALL.map(Severity::name)))]
    pub damage_name: String,
    /// The same band as a number, from 0 for no damage to 3 for severe.
    #[serde(skip_deserializing)]
    #[schemars(range(max = 3))]
    damage_severity: u8,
}

impl SeverityJson {
    pub fn new(overall_damage: f64, severity: Severity) -> Self {
        Self {
            overall_damage,
            damage_name: severity.name().to_owned(),
            damage_severity: severity.level(),
        }
    }

    pub fn of(overall_damage: f64, bands: &SeverityBands) -> Self {
        Self::new(overall_damage, bands.severity_of(overall_damage))
    }
}

/// The 27 cells of a vehicle. A cell's index is 9 × its place from the front, plus 3 × its place from
/// the driver's right, plus its place from the bottom, each counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SectionsJson([CellJson; Cell::COUNT]);

/// The damage of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CellJson {
    /// Beam damage: how much of the structure that started in the cell is used up.
    section_beam_damage: f64,
    /// Collision damage: the impulse of the impacts on the cell, in N·s.
    section_collision_damage: f64,
}

impl SectionsJson {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut cells = [CellJson::default(); Cell::COUNT];
        for cell in Cell::all() {
            cells[cell.index()] = CellJson {
                section_beam_damage: snapshot.get(Channel::Beam, cell),
                section_collision_damage: snapshot.get(Channel::Collision, cell),
            };
        }
        Self(cells)
    }

    /// The damage of each cell on one channel.
    pub fn channel(&self, channel: Channel) -> [f64; Cell::COUNT] {
        self.0.map(|cell| match channel {
            Channel::Beam => cell.section_beam_damage,
            Channel::Collision => cell.section_collision_damage,
        })
    }
}

/// The metrics of one location. All are 0 if it is undamaged.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LocationJson {
    /// The sum of the damage of the location's cells.
    total_damage: f64,
    /// The damage of its worst cell.
    max_cell_damage: f64,
    /// The mean damage of its cells.
    average_cell_damage: f64,
    /// The cells' standard deviation over half of `maxCellDamage`, up to 1. 0 is even, and 1 concentrated.
    damage_variation: f64,
    /// `averageCellDamage` over `maxCellDamage`, or with `--global-maximum` over the worst of all cells.
    intensity: f64,
    /// `intensity` × `totalDamage` × `averageCellDamage` / 1 000 000. Locations are ranked by this.
    damage_score: f64,
}

impl LocationJson {
    fn of(metrics: Metrics) -> Self {
        Self {
            total_damage: metrics.total,
            max_cell_damage: metrics.maximum,
            average_cell_damage: metrics.average,
            damage_variation: metrics.variation,
            intensity: metrics.intensity,
            damage_score: metrics.score,
        }
    }
}
