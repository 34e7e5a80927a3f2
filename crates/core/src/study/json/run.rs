//! The keys of a run that `run --json` prints and a baseline stores.

use std::collections::BTreeMap;

use blastlab_runtime::{Source, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::assessment::{AssessmentJson, SeverityJson, location_names};
use crate::{
    document::{BodyKind, CrashFigure},
    material::RuleSet,
    sections::SeverityBands,
    sim::Component,
    study::{CrashFigures, Outcome, Scoring, VehicleImpact, impacts_in},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunJson {
    /// The run's name: its scenario's path within the project, without the extension. `--crashes` adds
    /// the test, and leaves out the path if there is only one scenario.
    pub scenario: String,
    /// The version of Blastlab that made the run.
    #[schemars(with = "String")]
    pub blastlab: Option<String>,
    /// The rule set.
    #[serde(skip_deserializing)]
    #[schemars(extend("enum" = RuleSet::ALL.map(RuleSet::key)))]
    rules: &'static str,
    /// The limit on the stress solver's iterations.
    #[serde(skip_deserializing)]
    stress_solver_iterations: u32,
    /// The scenario's seed.
    #[serde(skip_deserializing)]
    seed: u64,
    /// The number of support chunks, which are the chunks that bonds join.
    #[serde(skip_deserializing)]
    chunks: usize,
    /// The number of bonds, including those to the world.
    #[serde(skip_deserializing)]
    bonds: usize,
    #[serde(flatten)]
    pub fate: FateJson,
    /// The largest number of pieces that were moving at once.
    #[serde(skip_deserializing)]
    most_moving: usize,
    /// The length of the run, in seconds.
    #[serde(skip_deserializing)]
    duration: f64,
    /// The health of the weakest unbroken bond at the end, from 0 to 1. It is 0 if none is left.
    #[serde(skip_deserializing)]
    weakest_health: f64,
    #[serde(skip_deserializing)]
    solver: SolverJson,
    /// A hash of the run, as 16 hexadecimal digits. Identical runs have the same hash.
    pub hash: String,
    /// True if every expectation holds. The comparison with a baseline is not part of this.
    #[serde(skip_deserializing)]
    passed: bool,
    /// The scenario's expectations, in their order.
    #[serde(skip_deserializing)]
    expectations: Vec<ExpectationJson>,

    /// The kind of body. Only a vehicle has this key.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("enum" = BodyKind::ALL.map(BodyKind::key)))]
    body: Option<&'static str>,
    /// Each object of the scenario, in its order. The keys above are about the first, or the one that
    /// `--object` names. A baseline has this key only for a scene of several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<ObjectJson>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ObjectJson {
    /// The object's name, or else that of its shape or file.
    pub name: String,
    #[serde(flatten)]
    pub fate: FateJson,
}

/// What has become of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FateJson {
    /// The number of bonds that are broken at the end.
    #[serde(deserialize_with = "read_count")]
    pub bonds_broken: usize,
    /// The number of pieces at the end. A piece is a group of chunks that unbroken bonds hold together.
    #[serde(deserialize_with = "read_count")]
    pub pieces: usize,
    /// The share of the mass, from 0 to 1, that is no longer held to the world at the end. For an asset
    /// without anchors it is the share outside the heaviest piece.
    // Release 0.1 did not write this key.
    #[schemars(with = "f64")]
    pub mass_loose: Option<f64>,
    /// The share of the intact asset's broad outline, from 0 to 1, that still blocks a line of sight
    /// at the end. Anchored and loose chunks count alike, wherever they lie.
    // Releases 0.1 and 0.2 did not write this key.
    #[schemars(with = "f64")]
    pub cover_left: Option<f64>,
    /// When the first bond broke, in seconds, or `null` if none did.
    pub first_break: Option<f64>,
    /// The mean health of all bonds at the end, from 0 to 1. A broken bond counts as 0.
    pub mean_health: f64,
    /// The health that all bonds together lost to each source of damage, such as `shock_wave` or `gravity`.
    #[schemars(with = "BTreeMap<String, f64>")]
    pub damage: Option<BTreeMap<String, f64>>,
    /// The score of all damage together. Only a vehicle has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "AssessmentJson")]
    pub assessment: Option<AssessmentJson>,
    /// The damage impact by impact, as in "Front, Severe; then Rear, Moderate". Only a vehicle has this key.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    summary: Option<String>,
    /// The impacts, in order of time. Only a vehicle has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<ImpactJson>")]
    pub impacts: Option<Vec<ImpactJson>>,
}

impl RunJson {
    pub fn of(outcome: &Outcome) -> Self {
        let case = &outcome.case;
        let end = outcome.end();
        let expectations = outcome.findings.iter().map(|(expectation, result)| ExpectationJson {
            description: expectation.to_string(),
            passed: result.passed(),
            observed: result.observed.clone(),
            fragile: result.is_fragile,
        });
        let objects = outcome.by_object().map(|object| ObjectJson {
            name: object.case.scenario.object().title(),
            fate: FateJson::of(&object),
        });
        Self {
            scenario: case.name.clone(),
            blastlab: Some(env!("CARGO_PKG_VERSION").to_owned()),
            rules: case.rules().key(),
            stress_solver_iterations: case.configuration.stress_solver_iterations,
            seed: case.scenario.seed,
            chunks: outcome.asset.support_chunks().len(),
            bonds: end.bonds,
            fate: FateJson::of(outcome),
            most_moving: outcome.most_moving(),
            duration: end.time,
            weakest_health: end.weakest_health,
            solver: SolverJson {
                iterations: end.solver.iterations,
                residual: end.solver.residual,
                ticks_cut_short: end.solver.ticks_cut_short,
            },
            hash: format!("{:016x}", outcome.latest().hash),
            passed: outcome.passed(),
            expectations: expectations.collect(),
            body: end.vehicle.map(|_| case.scenario.family().body.key()),
            objects: objects.collect(),
        }
    }
}

impl FateJson {
    fn of(outcome: &Outcome) -> Self {
        let end = outcome.end();
        let mut fate = Self {
            bonds_broken: end.bonds_broken,
            pieces: end.pieces,
            mass_loose: Some(end.mass_loose),
            cover_left: Some(outcome.cover_left()),
            first_break: outcome.first_break().map(Tick::seconds),
            mean_health: end.mean_health,
            damage: Some(
                Source::ALL.map(|source| (source.key().to_owned(), end.damage.by(source))).into(),
            ),
            assessment: None,
            summary: None,
            impacts: None,
        };
        if let Some(sections) = end.sections() {
            let bands = outcome.case.configuration.severity_bands;
            let impacts = impacts_in(&outcome.history);
            fate.assessment =
                Some(AssessmentJson::of_damage(sections, &Scoring::with_bands(bands)));
            fate.summary = outcome.headline().map(|headline| headline.to_string());
            fate.impacts =
                Some(impacts.iter().map(|impact| ImpactJson::of(impact, &bands)).collect());
        }
        fate
    }
}

/// Also takes 24.0 for 24, as a tool that a baseline has passed through may write it so.
fn read_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    Ok(f64::deserialize(deserializer)?.round() as usize)
}

/// How hard the stress solver had to work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
struct SolverJson {
    /// The most iterations in one tick. Under the `o3de` rules, the sweeps over the intact asset.
    iterations: u32,
    /// The largest force residual that was left, as a share of the load.
    residual: f64,
    /// The number of ticks in which `stress_solver_iterations` stopped the solver before it had converged.
    ticks_cut_short: u32,
}

/// The result of one expectation.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
struct ExpectationJson {
    /// What is expected, in words.
    description: String,
    /// True if the expectation holds on every seed that it is required on.
    passed: bool,
    /// What the run showed, in words.
    observed: String,
    /// True if the expectation holds on the scenario's own seed, but fails on another of `--seeds`.
    fragile: bool,
}

/// One crash or one volley of hits, with its aftermath. The figures of a crash test, from `crush` to
/// `deceleration`, are `null` for a fracturing body. A depth is also `null` if an older dent hides it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImpactJson {
    /// When the impact first did damage, in seconds.
    #[serde(skip_deserializing)]
    time: f64,
    /// When the impact last did damage, in seconds.
    #[serde(skip_deserializing)]
    end: f64,
    /// The vehicle's speed on going into the impact, in km/h.
    #[serde(skip_deserializing)]
    speed: f64,
    /// The source that took the most health from bonds, as a key of the run's `damage`, or `null` if none did.
    #[serde(skip_deserializing)]
    cause: Option<&'static str>,
    /// Where the impact struck, or `null` if no location has a score.
    #[serde(skip_deserializing)]
    #[schemars(extend("enum" = location_names()))]
    location: Option<&'static str>,
    #[serde(flatten, skip_deserializing)]
    severity: SeverityJson,
    /// The windows, lamps, bumpers and wheels that were lost in this impact.
    // Releases 0.1 and 0.2 wrote neither this key nor the next.
    #[schemars(with = "Vec<String>", extend("items" = {"type": "string", "enum": fitting_names()}))]
    pub lost: Option<Vec<String>>,
    /// False if the cabin has given way, in this impact or an earlier one.
    #[schemars(with = "bool")]
    pub cabin_held: Option<bool>,
    /// How far the skin stays pushed in, in metres.
    #[serde(skip_deserializing)]
    crush: Option<f64>,
    /// How far the skin was pushed in at most, before it sprang back, in metres.
    pub dynamic_crush: Option<f64>,
    /// How far a wall of the cabin was pushed in at most, in metres.
    pub cabin_intrusion: Option<f64>,
    /// The cabin's deceleration in its worst 10 ms, in g.
    pub peak_g: Option<f64>,
    /// The cabin's largest change of velocity within 0.3 s, including its rebound, in km/h.
    #[serde(skip_deserializing)]
    delta_v: Option<f64>,
    /// Seconds from the first touch until the cabin went no further. It is `null` if the vehicle was
    /// parked, or glanced off.
    #[serde(skip_deserializing)]
    stopping_time: Option<f64>,
    /// The crash pulse: the cabin's deceleration in g, every 1/600 s.
    #[serde(skip_deserializing)]
    deceleration: Option<Vec<f64>>,
}

fn fitting_names() -> Vec<&'static str> {
    Component::fittings().map(Component::name).collect()
}

impl ImpactJson {
    fn of(impact: &VehicleImpact, bands: &SeverityBands) -> Self {
        let rounded_pulse = |figures: &CrashFigures| {
            let pulse = figures.main_pulse().iter();
            pulse.map(|[_, deceleration]| (deceleration * 100.0).round() / 100.0).collect()
        };
        Self {
            time: impact.first.seconds(),
            end: impact.last.seconds(),
            speed: impact.speed,
            cause: impact.cause.map(Source::key),
            location: impact.location().map(|location| location.name()),
            severity: SeverityJson::of(impact.damage(), bands),
            lost: Some(impact.lost.fittings().map(|fitting| fitting.name().to_owned()).collect()),
            cabin_held: Some(impact.lost.has_cabin_held()),
            crush: impact.figure(CrashFigure::Crush),
            dynamic_crush: impact.figure(CrashFigure::DynamicCrush),
            cabin_intrusion: impact.figure(CrashFigure::CabinIntrusion),
            peak_g: impact.figure(CrashFigure::PeakG),
            delta_v: impact.figure(CrashFigure::DeltaV),
            stopping_time: impact.figure(CrashFigure::StoppingTime),
            deceleration: impact.figures.as_ref().map(rounded_pulse),
        }
    }
}
