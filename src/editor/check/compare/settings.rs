//! Which runs a batch makes, and how they are judged.

use blastlab_core::{
    material::MaterialId,
    study::{Baseline, ExperimentAxis, StandardBatch},
};
use egui::{Color32, Ui};
use lucide_icons::Icon;

use super::command::BatchKind;
use crate::editor::widgets;

/// The limits on the solver's iterations that are compared.
const ITERATIONS: [u32; 6] = [0, 20, 180, 1000, 10_000, 50_000];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct BatchSettings {
    pub kind: BatchKind,
    /// True to leave out the project's scenarios that do not use the selected material.
    pub only_users: bool,
    /// On how many seeds the expectations of the project's scenarios must hold.
    pub required_seeds: u32,
    /// The materials to compare with what the asset is made of now.
    pub materials: Vec<MaterialId>,
    /// How many fracture seeds are compared.
    pub seeds: u32,
    pub standard: StandardBatch,
    /// True to put each of the project's vehicles through the standard batch, and not only the open one.
    pub every_vehicle: bool,
    /// How far a figure may be from the baseline's, in percent.
    pub tolerance: f64,
}

impl Default for BatchSettings {
    fn default() -> Self {
        Self {
            kind: BatchKind::default(),
            only_users: false,
            required_seeds: 1,
            materials: Vec::new(),
            seeds: 6,
            standard: StandardBatch::default(),
            every_vehicle: false,
            tolerance: Baseline::USUAL_TOLERANCE,
        }
    }
}

impl BatchSettings {
    /// True if the batch is made from the project's scenarios, and not from the open one alone.
    pub fn is_of_the_project(&self) -> bool {
        self.kind == BatchKind::Project || (self.kind == BatchKind::Vehicles && self.every_vehicle)
    }

    /// What is varied. The project's scenarios are run as they are.
    pub fn axis(&self) -> Option<ExperimentAxis> {
        match self.kind {
            BatchKind::Project => None,
            BatchKind::Materials => Some(ExperimentAxis::Materials(self.materials.clone())),
            BatchKind::Rules => Some(ExperimentAxis::Rules),
            BatchKind::Seeds => Some(ExperimentAxis::Seeds(self.seeds)),
            BatchKind::Iterations => Some(ExperimentAxis::Iterations(ITERATIONS.into())),
            BatchKind::Vehicles => Some(ExperimentAxis::StandardBatch(self.standard.clone())),
        }
    }
}

/// How the page judges the runs that it shows.
#[derive(Clone, Copy)]
pub(super) struct Judging {
    /// False if the results say nothing of the documents as they are. No verdict is then shown.
    pub is_current: bool,
    /// See [`BatchSettings::tolerance`].
    pub tolerance: f64,
}

impl Judging {
    /// The icon and the colour for a verdict, or those for "not known" if the results are out of date.
    pub fn mark(self, ui: &Ui, passed: bool) -> (Icon, Color32) {
        widgets::verdict_mark(ui, self.is_current.then_some(passed))
    }
}
