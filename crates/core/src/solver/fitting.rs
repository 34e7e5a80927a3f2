//! The solver's steps that give an asset variants of its own, and renew them.

use std::sync::Arc;

use super::{MaterialChange, Solver, refit::refit_all};
use crate::{
    disk::ProjectFolder,
    material::{Library, Reference},
    project::variants::{FinishedFit, FitPlan, HandSet, reference_of},
    sim::SetupError,
};

impl Solver<'_> {
    /// Runs `plan`, which is for the scenario at position `scenario`, and makes that of the variants.
    /// Nothing changes if the asset would fall. `is_shared` tells whether another scenario may use the
    /// material at a position.
    pub fn fit(
        &mut self,
        scenario: usize,
        plan: &FitPlan,
        is_shared: impl Fn(usize) -> bool,
    ) -> Result<FinishedFit, SetupError> {
        let finished = plan.run(self.runner.progress)?;
        let fitted = &finished.fitted;
        let shortfalls =
            fitted.shortfalls.iter().map(|shortfall| shortfall.finding.cause().to_owned());
        self.proposal.shortfalls.extend(shortfalls);
        self.proposal.is_matched &= fitted.is_matched();
        self.proposal.fitted = Some(fitted.clone());
        if !fitted.stands() {
            let cause = "The asset would fall with the fitted values, so they are not applied";
            self.give_up_on(&plan.case.name, cause.to_owned());
            return Ok(finished);
        }

        let goals = &mut self.proposal.goals;
        let library = Arc::make_mut(&mut goals.library);
        let variants = finished.apply(library, &mut goals.scenarios[scenario].scenario, is_shared);
        for (refit, variant) in variants {
            self.record(MaterialChange { new: variant, ..MaterialChange::of_refit(refit) });
        }
        Ok(finished)
    }

    /// Fits the asset of the scenario at `position` if it does not carry its own weight.
    pub(super) fn make_stand(
        &mut self,
        position: usize,
        folder: &ProjectFolder,
        is_shared: impl Fn(usize) -> bool,
    ) -> Result<(), SetupError> {
        let case = self.goals().case(position);
        if self.runner.stand_in_still_air(&case)?.holds() {
            return Ok(());
        }
        let name = case.name.clone();
        let like = reference_of(&case).unwrap_or(Reference::Specimen);
        match FitPlan::new(case, like, folder) {
            Ok(plan) => {
                if self.fit(position, &plan, is_shared)?.fitted.stands() {
                    self.proposal.gains.push(format!("The asset of {name} stands"));
                }
            }
            Err(error) => self.give_up_on(&name, error.to_string()),
        }
        Ok(())
    }

    /// Fits every variant that is out of date again.
    pub fn refit(&mut self, folder: &ProjectFolder, hand_set: HandSet) {
        let cases = Vec::from_iter(self.goals().cases());
        let library = Library::clone(&self.goals().library);
        let report = refit_all(&library, &cases, folder, hand_set, self.runner.progress);

        for refit in &report.renewed {
            let new = report.library.materials[refit.position].clone();
            self.record(MaterialChange { new, ..MaterialChange::of_refit(refit) });
        }
        let proposal = &mut self.proposal;
        proposal.goals.library = report.library.into();
        proposal.conflicts.extend(report.errors);
        proposal.shortfalls.extend(report.shortfalls);
        proposal.is_matched &= report.is_matched;
        proposal.needs_consent |= report.needs_consent;
    }
}
