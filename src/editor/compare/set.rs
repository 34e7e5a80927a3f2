//! Which runs a batch makes.

use blastlab_core::{
    material::MaterialId,
    study::{Baseline, Crashes, ExperimentAxis},
};

const ITERATIONS: [u32; 6] = [0, 20, 180, 1000, 10_000, 50_000];

/// What the runs of a batch differ in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Set {
    #[default]
    Project,
    Materials,
    Rules,
    Seeds,
    Iterations,
    Crashes,
}

impl Set {
    pub const ALL: [Self; 6] =
        [Self::Project, Self::Materials, Self::Rules, Self::Seeds, Self::Iterations, Self::Crashes];

    pub fn label(self) -> &'static str {
        [
            "Every scenario",
            "Materials",
            "Both rule sets",
            "Fracture seeds",
            "Solver iterations",
            "Crashes and speeds",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BatchSettings {
    pub set: Set,
    /// Whether to leave out the scenarios that do not use the selected material.
    pub only_users: bool,
    /// To compare with what the asset is made of now.
    pub materials: Vec<MaterialId>,
    pub seeds: u32,
    /// On how many seeds the expectations of the project's scenarios must hold.
    pub required_seeds: u32,
    pub crashes: Crashes,
    /// Percent.
    pub tolerance: f64,
}

impl Default for BatchSettings {
    fn default() -> Self {
        Self {
            set: Set::default(),
            only_users: false,
            materials: Vec::new(),
            seeds: 6,
            required_seeds: 1,
            crashes: Crashes::default(),
            tolerance: Baseline::USUAL_TOLERANCE,
        }
    }
}

impl BatchSettings {
    pub(super) fn axis(&self) -> Option<ExperimentAxis> {
        Some(match self.set {
            Set::Project => return None,
            Set::Materials => ExperimentAxis::Materials(self.materials.clone()),
            Set::Rules => ExperimentAxis::Rules,
            Set::Seeds => ExperimentAxis::Seeds(self.seeds),
            Set::Iterations => ExperimentAxis::Iterations(ITERATIONS.into()),
            Set::Crashes => ExperimentAxis::Crashes(self.crashes.clone()),
        })
    }
}
