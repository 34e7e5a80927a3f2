use serde_json::{Map, Value, json};

use super::assessment::scores_json;
use crate::{
    document::{CrashFigure, Expectation},
    sim::{Source, Stand, Tick},
    study::{
        Comparison, CrashFigures, Difference, Finding, Onset, Outcome, RunRecord, Scoring,
        VehicleImpact, impacts_in,
    },
};

/// A run as a baseline keeps it.
pub fn baseline_json(outcome: &Outcome, record: &RunRecord) -> Value {
    let mut json = run_json(outcome);
    json["onset"] = json!(Onset::of(&outcome.history));
    json["inputs"] = json!(record.inputs);
    json["repeats"] = json!(record.repeats);
    json
}

pub fn comparison_json(comparison: &Comparison, tolerance: f64) -> Value {
    let difference = |Difference { what, old, new, change, .. }: &Difference| {
        json!({
            "what": what,
            "old": old.typical,
            "new": new.typical,
            "old_range": old.extent(),
            "new_range": new.extent(),
            "change": change,
        })
    };
    json!({
        "found": comparison.is_identical.is_some(),
        "identical": comparison.is_identical == Some(true),
        "tolerance": tolerance,
        "passed": comparison.is_within(tolerance),
        "causes": comparison.causes,
        "differences": comparison.differences.iter().map(difference).collect::<Value>(),
    })
}

/// The margin is `null` where no load can harm a bond.
pub fn stand_json(stand: &Stand) -> Value {
    json!({ "stands": stand.holds(), "margin": stand.margin })
}

pub fn run_json(outcome: &Outcome) -> Value {
    let (end, case) = (outcome.end(), &outcome.case);
    let damage: Map<String, Value> = Source::ALL
        .iter()
        .map(|&source| (source.key().to_owned(), end.damage.by(source).into()))
        .collect();
    let expectation = |(expectation, finding): &(Expectation, Finding)| {
        json!({
            "description": expectation.to_string(),
            "passed": finding.passed(),
            "observed": finding.observed,
            "fragile": finding.is_fragile,
        })
    };
    let mut json = json!({
        "scenario": case.name,
        "blastlab": env!("CARGO_PKG_VERSION"),
        "rules": case.configuration.rules.key(),
        "stress_solver_iterations": case.configuration.stress_solver_iterations,
        "seed": case.scenario.seed,
        "chunks": outcome.asset.support_chunks().len(),
        "bonds": end.bonds,
        "bonds_broken": end.bonds_broken,
        "pieces": end.pieces,
        "most_moving": outcome.most_moving(),
        "mass_loose": end.mass_loose,
        "duration": end.time,
        "first_break": outcome.first_break().map(Tick::seconds),
        "mean_health": end.mean_health,
        "weakest_health": end.weakest_health,
        "damage": damage,
        "solver": {
            "iterations": end.solver.iterations,
            "residual": end.solver.residual,
            "ticks_cut_short": end.solver.ticks_cut_short,
        },
        "hash": format!("{:016x}", outcome.latest().hash),
        "passed": outcome.passed(),
        "expectations": outcome.findings.iter().map(expectation).collect::<Vec<_>>(),
    });
    if let (Some(sections), Some(headline)) = (end.sections(), outcome.headline()) {
        let bands = case.configuration.severity_bands;
        let impact = |impact: &VehicleImpact| {
            let severity = bands.severity_of(impact.damage());
            let mut json = json!({
                "time": impact.first.seconds(),
                "end": impact.last.seconds(),
                "speed": impact.speed,
                "cause": impact.cause.map(Source::key),
                "location": impact.location().map(|location| location.name()),
                "overallDamage": impact.damage(),
                "damageName": severity.name(),
                "damageSeverity": severity.level(),
            });
            for figure in CrashFigure::ALL {
                json[figure.key()] = impact.figures.as_ref().and_then(|it| it.get(figure)).into();
            }
            let pulse = |it: &CrashFigures| {
                Vec::from_iter(it.main_pulse().iter().map(|it| (it[1] * 100.0).round() / 100.0))
            };
            json["deceleration"] = impact.figures.as_ref().map(pulse).into();
            json
        };
        json["body"] = case.scenario.family.body.key().into();
        json["assessment"] = scores_json(sections, &Scoring::with_bands(bands));
        json["summary"] = headline.to_string().into();
        json["impacts"] = impacts_in(&outcome.history).iter().map(impact).collect();
    }
    json
}
