//! The inputs of one run.

use std::sync::Arc;

use crate::{
    document::{Action, Configuration, Family, Scenario},
    material::{Library, RuleSet},
    sim::{Setup, SetupError},
};

/// Everything that a run is made from, and the run's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub name: String,
    pub scenario: Scenario,
    pub library: Arc<Library>,
    pub configuration: Configuration,
}

impl Case {
    pub fn setups(&self) -> Result<Vec<Setup>, SetupError> {
        Setup::of_each(&self.scenario, &self.library, &self.configuration)
    }

    /// A copy of the case in which the object at `index` is active.
    pub fn with_active(&self, index: usize) -> Self {
        let mut case = self.clone();
        case.scenario.activate(index);
        case
    }

    /// The case with each of its [distinct objects](Scenario::distinct_objects) active in turn.
    pub fn by_distinct_object(&self) -> Vec<Self> {
        self.scenario.distinct_objects().into_iter().map(|index| self.with_active(index)).collect()
    }

    /// The case's name, and in a scene that of the active object too.
    pub fn name_with_object(&self) -> String {
        if self.scenario.is_scene() {
            format!("{}, {}", self.name, self.scenario.object().title())
        } else {
            self.name.clone()
        }
    }

    /// The settings of the scenario's active object, with its materials and weapons looked up.
    pub fn setup(&self) -> Result<Setup, SetupError> {
        Setup::new(&self.scenario, &self.library, &self.configuration)
    }

    /// The rule set, iterations and seed, in words. Only the seed matters to a crumpling body.
    pub fn conditions(&self) -> String {
        let seed = self.scenario.seed;
        if self.scenario.families().all(Family::crumples) {
            return format!("crumpling, seed {seed}");
        }
        let iterations = self.configuration.stress_solver_iterations;
        format!("{} rules, {iterations} iterations, seed {seed}", self.rules().key())
    }

    pub fn rules(&self) -> RuleSet {
        self.configuration.rules
    }

    /// A copy of the case with another name.
    pub(super) fn copy_named(&self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// The case on `count` consecutive seeds, starting with its own. A pre-fractured asset gives only
    /// one case, as its chunks come from its file whatever the seed.
    pub(crate) fn on_seeds(&self, count: u32) -> Vec<Self> {
        if self.scenario.is_prefractured() {
            return vec![self.copy_named("The asset's only fracture")];
        }
        let named_by_seed = |case: Self| case.copy_named(format!("Seed {}", case.scenario.seed));
        (0..count).map(|offset| named_by_seed(self.on_seed(offset))).collect()
    }

    /// A copy of the case whose fracture seed is `offset` higher. A pre-fractured asset keeps its seed.
    pub(crate) fn on_seed(&self, offset: u32) -> Self {
        let mut scenario = self.scenario.with_own_fracture();
        if !scenario.is_prefractured() {
            scenario.seed = scenario.seed.wrapping_add(offset.into());
            for seed in scenario.objects.iter_mut().filter_map(|object| object.seed.as_mut()) {
                *seed = seed.wrapping_add(offset.into());
            }
        }
        Self { scenario, ..self.clone() }
    }

    /// The action of each force that is not muted, with weapons replaced by what they do.
    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        self.scenario.unmuted_forces().map(|force| force.action_with(self.configuration.weapons()))
    }
}
