use std::sync::Arc;

use crate::{
    document::{Action, Configuration, RuleSet, Scenario},
    material::Library,
    sim::{Setup, SetupError},
};

/// All that a run is made from, and what to call it.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub name: String,
    pub scenario: Scenario,
    pub library: Arc<Library>,
    pub configuration: Configuration,
}

impl Case {
    pub fn setup(&self) -> Result<Setup, SetupError> {
        Setup::new(&self.scenario, &self.library, &self.configuration)
    }

    /// What it is run under, in words. The rule set plays no part for a crumpling body.
    pub fn conditions(&self) -> String {
        let (iterations, seed) = (self.configuration.stress_solver_iterations, self.scenario.seed);
        match self.scenario.family.crumples() {
            true => format!("crumpling, seed {seed}"),
            false => format!("{} rules, {iterations} iterations, seed {seed}", self.rules().key()),
        }
    }

    pub fn rules(&self) -> RuleSet {
        self.configuration.rules
    }

    /// What each force that is not muted does, with weapons looked up.
    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        self.scenario.live_forces().map(|it| it.action_with(self.configuration.weapons()))
    }
}
