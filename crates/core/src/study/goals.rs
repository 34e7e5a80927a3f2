//! All that must be true in a project, with the documents that decide whether it is.

use std::sync::Arc;

use super::Case;
use crate::{
    document::{Configuration, Scenario, Weapon},
    material::Library,
};

/// A scenario, with the name that runs and targets know it by.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedScenario {
    pub name: String,
    pub scenario: Scenario,
}

/// A project's goals are the targets in its configuration, the expectations of its scenarios, and
/// that each asset stands.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectGoals {
    pub library: Arc<Library>,
    pub configuration: Configuration,
    pub scenarios: Vec<NamedScenario>,
    /// True if hits are counted on the test assets alone, and not on the others that use a material.
    pub counts_only_test_assets: bool,
}

impl ProjectGoals {
    pub fn new(
        library: Arc<Library>,
        configuration: Configuration,
        scenarios: Vec<NamedScenario>,
    ) -> Self {
        Self { library, configuration, scenarios, counts_only_test_assets: false }
    }

    /// The goals of a project whose only scenario is that of `case`.
    pub fn of_case(case: &Case) -> Self {
        let Case { name, scenario, library, configuration } = case.clone();
        Self::new(library, configuration, vec![NamedScenario { name, scenario }])
    }

    pub fn weapons(&self) -> &[Weapon] {
        self.configuration.weapons()
    }

    /// The run of the scenario at `position`.
    pub fn case(&self, position: usize) -> Case {
        let NamedScenario { name, scenario } = self.scenarios[position].clone();
        let mut configuration = self.configuration.clone();
        // Targets change no run, and so must not make two cases differ.
        configuration.targets = Default::default();
        Case { name, scenario, library: self.library.clone(), configuration }
    }

    pub fn cases(&self) -> impl Iterator<Item = Case> {
        (0..self.scenarios.len()).map(|position| self.case(position))
    }

    /// The runs of the scenarios that can be run, and have a part of the material at `position`.
    pub(crate) fn cases_using(&self, position: usize) -> impl Iterator<Item = Case> {
        self.cases().filter(move |case| {
            case.scenario.materials_in(&case.library).contains(&position) && case.setup().is_ok()
        })
    }

    /// Each distinct object of the scenes, as a case of its own that is named after both.
    pub(super) fn objects_of_scenes(&self) -> impl Iterator<Item = Case> {
        let scenes = self.cases().filter(|case| case.scenario.is_scene());
        scenes.flat_map(|scene| scene.by_distinct_object()).map(|object| Case {
            name: object.name_with_object(),
            scenario: object.scenario.alone(),
            ..object
        })
    }

    pub fn is_test_asset(&self, name: &str) -> bool {
        self.configuration.targets.test_assets.iter().any(|test_asset| test_asset == name)
    }
}
