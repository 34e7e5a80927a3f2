//! The output of `info --json`.

use blastlab_geometry::Asset;
use blastlab_runtime::DebrisBudget;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    assess::SeriesJson,
    geometry::{AssetJson, BeamsJson, ChunksJson, MeshJson},
    material::MaterialJson,
};
use crate::{
    document::{BodyKind, Configuration, Scenario, Weapon},
    formats::OpenedLog,
    material::{Library, RuleSet},
    sections::SeverityBands,
    study::{AssessmentJson, Baseline, RunRecord, Scoring},
};

/// The description of a file. `kind` says which other keys there are.
#[derive(Serialize, JsonSchema)]
pub struct InfoJson<'a> {
    #[serde(flatten)]
    pub file: FileJson<'a>,
    /// The errors in the file, each with its place and its cause.
    pub problems: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum FileJson<'a> {
    /// A library of materials.
    Library {
        /// The materials, in the library's order.
        materials: Vec<MaterialJson<'a>>,
    },
    /// A project's configuration, or its folder.
    Configuration(ConfigurationJson<'a>),
    /// A scenario.
    Scenario(ScenarioJson<'a>),
    /// An asset file, a `.blast` or an exported `.glb`.
    Asset(AssetJson<'a>),
    /// A mesh.
    Mesh(MeshJson<'a>),
    /// A JBeam vehicle.
    Vehicle {
        #[serde(flatten)]
        structure: BeamsJson,
        /// The mass of all nodes, in kg.
        mass: f64,
        /// The names of the vehicle's parts.
        parts: &'a [String],
    },
    /// One snapshot of a vehicle's damage.
    Snapshot(Box<AssessmentJson>),
    /// A game's series of snapshots.
    Log {
        #[serde(flatten)]
        series: Box<SeriesJson>,
        /// The time of the first snapshot, in seconds by the game's clock.
        start: f64,
        /// The time of the last snapshot, in seconds.
        end: f64,
    },
    /// A baseline.
    Baseline {
        /// The names of its runs.
        scenarios: Vec<&'a str>,
    },
}

impl<'a> FileJson<'a> {
    pub fn of_library(library: &'a Library) -> Self {
        Self::Library { materials: materials_of(library) }
    }

    pub fn of_baseline(baseline: &'a Baseline) -> Self {
        Self::Baseline { scenarios: baseline.runs.iter().map(RunRecord::name).collect() }
    }

    /// For a snapshot or a series.
    pub fn of_log(opened: &OpenedLog, scoring: &Scoring) -> Self {
        let Some(series) = SeriesJson::of(opened, scoring) else {
            return Self::Snapshot(AssessmentJson::of_damage(opened.log.total(), scoring).into());
        };
        let [start, end] = opened.log.span();
        Self::Log { series: series.into(), start, end }
    }

    /// For a file that holds its chunks, or a JBeam vehicle.
    pub fn of_fractured(asset: &'a Asset, warnings: Vec<String>) -> Self {
        match asset.jbeam_vehicle() {
            Some(vehicle) => Self::Vehicle {
                structure: BeamsJson::of(vehicle, warnings),
                mass: vehicle.own_mass(),
                parts: &vehicle.parts,
            },
            None => Self::Asset(AssetJson::of_chunks(asset, warnings)),
        }
    }

    /// `asset` is the scenario's own.
    pub fn of_scenario(scenario: &'a Scenario, asset: &Asset, warnings: Vec<String>) -> Self {
        Self::Scenario(ScenarioJson::of(scenario, asset, warnings))
    }
}

fn materials_of(library: &Library) -> Vec<MaterialJson<'_>> {
    library.materials.iter().map(MaterialJson::of).collect()
}

#[derive(Serialize, JsonSchema)]
pub struct ConfigurationJson<'a> {
    /// The path of the project's library, or `null` if the configuration names none.
    library: Option<&'a str>,
    /// The limit on the stress solver's iterations.
    stress_solver_iterations: u32,
    /// The rule set.
    #[schemars(extend("enum" = RuleSet::ALL.map(RuleSet::key)))]
    rules: &'static str,
    severity_bands: SeverityBandsJson,
    /// The project's weapons, with the keys of the configuration's file: `name`, `icon` and `force`.
    #[schemars(with = "Vec<Map<String, Value>>")]
    weapons: &'a [Weapon],
    /// The materials of the project's library. This key is there only for a project's folder, and only
    /// if the library can be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<MaterialJson<'a>>")]
    materials: Option<Vec<MaterialJson<'a>>>,
}

impl<'a> ConfigurationJson<'a> {
    pub fn of(configuration: &'a Configuration, library: Option<&'a Library>) -> Self {
        let SeverityBands { minor, moderate, severe } = configuration.severity_bands;
        let library_path = configuration.library.as_str();
        Self {
            library: if library_path.is_empty() { None } else { Some(library_path) },
            stress_solver_iterations: configuration.stress_solver_iterations,
            rules: configuration.rules.key(),
            severity_bands: SeverityBandsJson { minor, moderate, severe },
            weapons: configuration.weapons(),
            materials: library.map(materials_of),
        }
    }
}

/// The overall damage at which each severity begins. A value that is not finite is `null`.
#[derive(Serialize, JsonSchema)]
struct SeverityBandsJson {
    /// Damage above this is minor.
    #[schemars(with = "Option<f64>")]
    minor: f64,
    /// Damage from this on is moderate.
    #[schemars(with = "Option<f64>")]
    moderate: f64,
    /// Damage from this on is severe.
    #[schemars(with = "Option<f64>")]
    severe: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct ScenarioJson<'a> {
    #[serde(flatten)]
    asset: ScenarioAssetJson,
    /// The scenario's own description.
    description: &'a str,
    /// The length of a run, in seconds.
    duration: f64,
    debris: DebrisBudgetJson,
    /// The scenario's seed.
    seed: u64,
    /// The asset's mass, in kg.
    mass: f64,
    /// True if the asset is a vehicle.
    vehicle: bool,
    /// The kind of a vehicle's body, or `null` if the asset is no vehicle.
    #[schemars(extend("enum" = body_keys()))]
    body: Option<&'static str>,
    /// The parts of the asset.
    parts: Vec<PartJson>,
    /// The forces, in the scenario's order.
    forces: Vec<ForceJson<'a>>,
    /// The expectations, in words.
    expectations: Vec<String>,
}

fn body_keys() -> Vec<Option<&'static str>> {
    BodyKind::ALL.map(|body| Some(body.key())).into_iter().chain([None]).collect()
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum ScenarioAssetJson {
    Chunks(ChunksJson),
    Beams(BeamsJson),
}

/// What the scenario allows its debris to cost. A limit that is not set has no key.
#[derive(Serialize, JsonSchema)]
struct DebrisBudgetJson {
    /// When more pieces than this move at once, the smallest fade.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32")]
    most_moving: Option<u32>,
    /// A piece fades if a cube of its volume has a shorter side than this, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    smallest: Option<f64>,
    /// A piece fades this many seconds after it has come loose.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    lifetime: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct PartJson {
    /// The part's name.
    name: String,
    /// The name of the part's material.
    material: String,
    /// The part's density, in kg/m³.
    density: f64,
}

#[derive(Serialize, JsonSchema)]
struct ForceJson<'a> {
    /// When the force begins, in seconds.
    time: f64,
    /// The force's name, or its `action` if it has none.
    name: &'a str,
    /// The kind of force, as in "Shock wave". For a crash it is the kind of crash.
    action: &'static str,
    /// True if runs leave the force out.
    muted: bool,
}

impl<'a> ScenarioJson<'a> {
    fn of(scenario: &'a Scenario, asset: &Asset, warnings: Vec<String>) -> Self {
        let family = scenario.family();
        let is_vehicle = family.front.is_some();
        let DebrisBudget { most_moving, smallest, lifetime } = scenario.debris;
        let parts = family.parts_by_id().into_iter().map(|part| PartJson {
            name: part.name,
            material: part.material.name,
            density: part.density,
        });
        let forces = scenario.forces.iter().map(|force| ForceJson {
            time: force.time,
            name: force.title(),
            action: force.action.label(),
            muted: force.muted,
        });
        Self {
            asset: match asset.jbeam_vehicle() {
                Some(vehicle) => ScenarioAssetJson::Beams(BeamsJson::of(vehicle, warnings)),
                None => ScenarioAssetJson::Chunks(ChunksJson::of(asset, warnings)),
            },
            description: &scenario.description,
            duration: scenario.duration,
            debris: DebrisBudgetJson { most_moving, smallest, lifetime },
            seed: scenario.seed,
            mass: family.mass_of(asset),
            vehicle: is_vehicle,
            body: if is_vehicle { Some(family.body.key()) } else { None },
            parts: parts.collect(),
            forces: forces.collect(),
            expectations: scenario.expectations.iter().map(ToString::to_string).collect(),
        }
    }
}
