use super::{Case, Evidence, Finding, examine};
#[cfg(any(feature = "gui", test))]
use crate::sections::{Cell, Channel};
use crate::{
    progress::Progress,
    project::Expectation,
    sections::{Assessment, Severity},
    sim::{Recording, Setup, Stand, Totals, stand_of},
};

/// A finished run, with what became of its expectations.
pub(crate) struct Outcome {
    pub case: Case,
    recording: Recording,
    pub findings: Vec<(Expectation, Finding)>,
}

impl std::ops::Deref for Outcome {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.recording
    }
}

impl Outcome {
    pub fn new(case: Case, recording: Recording) -> Self {
        let evidence = Evidence::of(&recording, &case.scenario, case.configuration.severity_bands);
        let finding = |it: &Expectation| Some((it.clone(), examine(it, &evidence)?));
        let findings = case.scenario.expectations.iter().filter_map(finding).collect();
        Self { case, recording, findings }
    }

    pub fn name(&self) -> &str {
        &self.case.name
    }

    pub fn end(&self) -> &Totals {
        &self.latest().totals
    }

    pub fn passed(&self) -> bool {
        self.findings.iter().all(|(_, finding)| finding.passed())
    }

    /// Whether its asset carries its own weight, whatever the forces then do.
    pub fn stand(&self, progress: &Progress) -> Stand {
        let seconds = self.case.scenario.duration.max(Setup::STANDING_TIME);
        stand_of(self.asset.clone(), self.setup.in_still_air(seconds), progress)
    }

    /// A vehicle's highest collision damage in any one cell, at the end.
    #[cfg(any(feature = "gui", test))]
    pub fn worst_cell(&self) -> f64 {
        let sections = self.end().sections().copied().unwrap_or_default();
        Cell::all().map(|cell| sections.get(Channel::Collision, cell)).fold(0.0, f64::max)
    }

    /// A vehicle's collision damage over the whole run.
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
