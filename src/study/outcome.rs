use std::sync::Arc;

use super::{Case, Comparison, Evidence, Finding, examine};
use crate::{
    asset::Asset,
    material::Material,
    project::Expectation,
    sections::{Assessment, Cell, Channel, Severity},
    sim::{Frame, Setup, Simulation, Tick, Totals},
};

/// A finished run.
pub(crate) struct Outcome {
    pub case: Case,
    pub asset: Arc<Asset>,
    /// By part.
    pub materials: Vec<Material>,
    /// The totals of every tick from 0 on.
    pub history: Vec<Totals>,
    pub first: Arc<Frame>,
    pub last: Arc<Frame>,
    pub hash: u64,
    pub findings: Vec<(Expectation, Finding)>,
}

impl Outcome {
    /// `on_tick` is called before each step, and stops the run by returning false.
    pub(super) fn of(
        case: &Case,
        asset: Arc<Asset>,
        setup: Setup,
        on_tick: impl Fn() -> bool,
    ) -> Self {
        let mut simulation = Simulation::start(asset.clone(), setup.clone());
        let (first, mut history) = (simulation.frame().into(), vec![simulation.totals()]);
        while !simulation.is_finished() && on_tick() {
            simulation.step();
            history.push(simulation.totals());
        }
        Self::recorded(
            case,
            asset,
            &setup,
            history,
            [first, simulation.frame().into()],
            simulation.hash(),
        )
    }

    /// Of a run that has been made already.
    pub fn recorded(
        case: &Case,
        asset: Arc<Asset>,
        setup: &Setup,
        history: Vec<Totals>,
        [first, last]: [Arc<Frame>; 2],
        hash: u64,
    ) -> Self {
        let evidence = Evidence {
            history: &history,
            scenario: &case.scenario,
            setup,
            effects: &last.effects,
            bands: case.configuration.severity_bands,
        };
        let findings = case
            .scenario
            .expectations
            .iter()
            .filter_map(|it| Some((it.clone(), examine(it, &evidence)?)))
            .collect();
        Self {
            case: case.clone(),
            asset,
            materials: setup.materials().cloned().collect(),
            history,
            first,
            last,
            hash,
            findings,
        }
    }

    pub fn name(&self) -> &str {
        &self.case.name
    }

    pub fn end(&self) -> &Totals {
        &self.last.totals
    }

    pub fn passed(&self) -> bool {
        self.findings.iter().all(|(_, finding)| finding.passed())
    }

    /// Whether its expectations hold, and it is within `tolerance` percent of any baseline.
    pub fn is_accepted(&self, comparison: Option<&Comparison>, tolerance: f64) -> bool {
        self.passed() && comparison.is_none_or(|it| it.is_within(tolerance))
    }

    /// A vehicle's highest collision damage in any one cell, at the end.
    pub fn worst_cell(&self) -> f64 {
        let sections = self.end().sections().copied().unwrap_or_default();
        Cell::all().map(|cell| sections.get(Channel::Collision, cell)).fold(0.0, f64::max)
    }

    pub fn first_break(&self) -> Option<f64> {
        first_break(&self.history).map(Tick::seconds)
    }

    /// Of a vehicle, over the whole run.
    pub fn assessment(&self) -> Option<Assessment> {
        Some(Assessment::of_all_collisions(self.end().sections()?))
    }

    pub fn severity(&self) -> Option<Severity> {
        Some(
            self.case
                .configuration
                .severity_bands
                .severity_of(self.end().vehicle?.overall_damage()),
        )
    }
}

/// `history` has the totals of every tick from 0 on.
pub(crate) fn first_break(history: &[Totals]) -> Option<Tick> {
    let tick = history.partition_point(|totals| totals.bonds_broken == 0);
    (tick < history.len()).then_some(Tick(tick as u32))
}
