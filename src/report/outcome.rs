use serde_json::{Map, Value, json};

use super::assessment_json;
use crate::{
    project::{Expectation, Scenario},
    sections::{Assessment, SeverityBands},
    sim::{Simulation, Source, Tick, Totals},
    study::{Finding, Impact, examine, impacts_in},
};

/// A finished run.
pub(crate) struct Outcome {
    pub name: String,
    pub chunks: usize,
    /// The totals of every tick from 0 on.
    pub history: Vec<Totals>,
    pub end: Totals,
    pub hash: u64,
    pub findings: Vec<(Expectation, Finding)>,
    pub bands: SeverityBands,
}

impl Outcome {
    /// Runs `simulation` to its end, calling `on_tick` after each step.
    pub fn of(
        name: String,
        scenario: &Scenario,
        bands: SeverityBands,
        mut simulation: Simulation,
        on_tick: impl Fn(),
    ) -> Self {
        let mut history = vec![simulation.totals()];
        while !simulation.is_finished() {
            simulation.step();
            history.push(simulation.totals());
            on_tick();
        }
        let end = simulation.totals();
        let findings = (scenario.expectations.iter())
            .filter_map(|it| {
                Some((it.clone(), examine(it, &history, Tick::nearest(end.time), &bands)?))
            })
            .collect();
        let chunks = simulation.asset().chunks().len();
        Self { name, chunks, history, end, hash: simulation.hash(), findings, bands }
    }

    pub fn passed(&self) -> bool {
        self.findings.iter().all(|(_, finding)| finding.passed)
    }

    pub fn first_break(&self) -> Option<f64> {
        self.history.iter().find(|totals| totals.bonds_broken > 0).map(|totals| totals.time)
    }

    /// Of a vehicle, over the whole run.
    pub fn assessment(&self) -> Option<Assessment> {
        Some(Assessment::of_all_collisions(self.end.sections()?))
    }

    pub fn to_json(&self) -> Value {
        let end = &self.end;
        let damage: Map<String, Value> = Source::ALL
            .iter()
            .map(|&source| (source.key(), end.damage.by(source).into()))
            .collect();
        let expectation = |(expectation, finding): &(Expectation, Finding)| {
            json!({
                "description": expectation.to_string(),
                "passed": finding.passed,
                "observed": finding.observed,
            })
        };
        let mut json = json!({ "scenario": self.name,
            "chunks": self.chunks,
            "bonds": end.bonds,
            "bonds_broken": end.bonds_broken,
            "pieces": end.pieces,
            "duration": end.time,
            "first_break": self.first_break(),
            "mean_health": end.mean_health,
            "weakest_health": end.weakest_health,
            "damage": damage,
            "solver": {
                "iterations": end.solver.iterations,
                "residual": end.solver.residual,
                "ticks_cut_short": end.solver.ticks_cut_short,
            },
            "hash": format!("{:016x}", self.hash),
            "passed": self.passed(),
            "expectations": self.findings.iter().map(expectation).collect::<Vec<_>>(), });
        if let Some(assessment) = self.assessment() {
            let impact = |impact: &Impact| {
                json!({
                    "time": impact.first.seconds(),
                    "end": impact.last.seconds(),
                    "speed": impact.speed,
                    "cause": impact.cause.map(Source::key),
                    "location": impact.location().map(|location| location.name()),
                    "overallDamage": impact.damage(),
                })
            };
            json["assessment"] = assessment_json(&assessment, Some(&self.bands));
            json["impacts"] = impacts_in(&self.history).iter().map(impact).collect();
        }
        json
    }
}
