//! Runs that are reported on together, and the verdict that every kind of report opens with.

use std::collections::BTreeSet;

use super::{counted, score_text};
use crate::{
    disk::ProjectFolder,
    study::{Comparison, HitTable, Outcome, is_accepted},
};

/// Why the run of a vanished scenario fails.
pub(super) const VANISHED: &str = "It is in the baseline, but the project has no such scenario";

/// A variant that a run's asset is made of, and that needs a refit.
#[derive(Clone)]
pub struct OutdatedVariant {
    /// The name of the run.
    pub run: String,
    /// The name of the variant.
    pub name: String,
    pub cause: String,
}

/// A run that fails, could not be made, or has vanished.
pub(super) struct FailedRun<'a> {
    pub name: &'a str,
    /// The position in [`Report::runs`]. `None` if the run was not made.
    pub position: Option<usize>,
    pub reasons: Vec<String>,
}

#[derive(Default)]
pub struct Report<'a> {
    /// The runs that were made, each with its comparison if there is a baseline.
    pub runs: Vec<(&'a Outcome, Option<Comparison>)>,
    /// The names of the runs that could not be made, and why.
    pub errors: Vec<(&'a str, String)>,
    /// How far a figure may be from the baseline, in percent.
    pub tolerance: f64,
    /// The name of the project's folder.
    pub project: Option<String>,
    /// The name of the baseline's file.
    pub baseline: Option<String>,
    /// See [`crate::study::Baseline::lacks_repeats_and_inputs`].
    pub baseline_lacks_repeats: bool,
    /// The baseline's runs whose scenarios are gone from the project. Each is a failure.
    pub vanished: Vec<String>,
    /// The baseline's other runs that were not made, such as crashes that were not asked for.
    pub not_run: Vec<String>,
    pub outdated: Vec<OutdatedVariant>,
    /// The project's targets. It is empty unless a whole project was run.
    pub targets: HitTable,
}

impl<'a> Report<'a> {
    pub fn outcomes(&self) -> Vec<&'a Outcome> {
        self.runs.iter().map(|(outcome, _)| *outcome).collect()
    }

    /// Counts the runs that were made, could not be made, or have vanished.
    pub fn count(&self) -> usize {
        self.runs.len() + self.errors.len() + self.vanished.len()
    }

    /// Reports are passed on, so they must not show how the disk that they were made on is laid out.
    pub fn hide_absolute_paths(&mut self, project: &ProjectFolder) {
        let of_runs = self.errors.iter_mut().map(|(_, cause)| cause);
        for cause in of_runs.chain(&mut self.targets.errors) {
            *cause = project.without_absolute_paths(cause);
        }
    }

    /// A sentence for each outdated variant.
    pub(super) fn outdated_lines(&self) -> Vec<String> {
        let line = |OutdatedVariant { run, name, cause }: &OutdatedVariant| {
            format!("In {run}, {name} is out of date, as {cause}")
        };
        self.outdated.iter().map(line).collect()
    }

    /// True if the run's expectations hold, and it is within the tolerance of its baseline.
    pub fn passes(&self, (outcome, comparison): &(&Outcome, Option<Comparison>)) -> bool {
        is_accepted(outcome, comparison.as_ref(), self.tolerance)
    }

    /// The positions of the runs in the order in which they are shown: failures first, and otherwise
    /// the largest change from the baseline.
    pub fn order(&self) -> Vec<usize> {
        let comparison_at = |position: usize| {
            let (_, comparison) = &self.runs[position];
            comparison
        };
        let mut order: Vec<usize> = (0..self.runs.len()).collect();
        order.sort_by(|&a, &b| Comparison::largest_first(comparison_at(a), comparison_at(b)));
        order.sort_by_key(|&position| self.passes(&self.runs[position]));
        order
    }

    /// The inputs that have changed since the baseline, sorted and each only once.
    pub fn causes(&self) -> Vec<&str> {
        let comparisons = self.runs.iter().filter_map(|(_, comparison)| comparison.as_ref());
        let causes = comparisons.flat_map(|comparison| &comparison.causes);
        BTreeSet::from_iter(causes.map(String::as_str)).into_iter().collect()
    }

    pub(super) fn failures(&self) -> Vec<FailedRun<'_>> {
        let mut failures = Vec::new();
        for (name, cause) in &self.errors {
            failures.push(FailedRun { name, position: None, reasons: vec![cause.clone()] });
        }
        for name in &self.vanished {
            failures.push(FailedRun { name, position: None, reasons: vec![VANISHED.to_owned()] });
        }

        for position in self.order() {
            let (outcome, comparison) = &self.runs[position];
            let mut reasons = Vec::new();
            for (expectation, result) in &outcome.findings {
                if !result.passed() {
                    reasons.push(format!("{expectation}: {}", result.observed));
                }
            }
            if let Some(comparison) = comparison
                && !comparison.is_within(self.tolerance)
            {
                reasons.push(comparison.summary(self.tolerance));
            }
            if !reasons.is_empty() {
                failures.push(FailedRun {
                    name: outcome.name(),
                    position: Some(position),
                    reasons,
                });
            }
        }
        failures
    }

    /// True if a run fails or a target is missed.
    pub(super) fn has_failed(&self) -> bool {
        !self.failures().is_empty() || !self.targets.passed()
    }

    /// The heading of the targets, if there is anything to say of them.
    pub(super) fn targets_title(&self) -> Option<String> {
        let uncounted = self.targets.errors.first().map(|_| "Targets".to_owned());
        score_text(&self.targets).or(uncounted)
    }

    /// As in "1 of 9 runs failed, 2 not run".
    pub(super) fn verdict(&self) -> String {
        let runs = counted(self.count(), "run");
        let mut verdict = match self.failures().len() {
            0 => format!("{runs} passed"),
            failed => format!("{failed} of {runs} failed"),
        };
        let (met, total) = self.targets.score();
        if met < total {
            verdict += &format!(", {} of {} missed", total - met, counted(total, "target"));
        } else if total > 0 {
            verdict += &format!(", {} met", counted(total, "target"));
        }
        if !self.targets.errors.is_empty() {
            verdict += ", some targets not counted";
        }
        if !self.not_run.is_empty() {
            verdict += &format!(", {} not run", self.not_run.len());
        }
        let variants = BTreeSet::from_iter(self.outdated.iter().map(|variant| &variant.name));
        if !variants.is_empty() {
            verdict += &format!(", {} out of date", counted(variants.len(), "variant"));
        }
        verdict
    }

    /// A paragraph on what was run, against which baseline, and which forces were left out.
    pub(super) fn subject(&self) -> String {
        let outcomes = self.outcomes();
        let mut sentences = Vec::new();
        if let Some(project) = &self.project {
            sentences.push(format!("Project: {project}."));
        }
        let assets = outcomes.iter().map(|outcome| outcome.case.scenario.family().asset.name());
        let assets = Vec::from_iter(BTreeSet::from_iter(assets));
        if !assets.is_empty() {
            sentences.push(format!("Assets: {}.", assets.join(", ")));
        }
        if let Some(baseline) = &self.baseline {
            sentences.push(format!("Baseline: {baseline}, within {} %.", self.tolerance));
        }
        if self.baseline_lacks_repeats {
            sentences
                .push("It records no spread and no inputs; save it again to renew it.".to_owned());
        }
        sentences.push(format!("Blastlab {}.", env!("CARGO_PKG_VERSION")));
        for outcome in outcomes {
            let idle = outcome.case.scenario.idle_forces();
            sentences.extend(idle.map(|reason| format!("In {}, {reason}.", outcome.name())));
        }
        sentences.join(" ")
    }
}
