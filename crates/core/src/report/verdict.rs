//! Runs that are reported on together, and what every kind of report says of them first.

use std::collections::BTreeSet;

use super::counted;
use crate::{
    disk::ProjectFolder,
    study::{Comparison, Outcome, is_accepted},
};

/// Why the run of a vanished scenario fails.
pub(super) const VANISHED: &str = "It is in the baseline, but the project has no such scenario";

/// A variant that a run was made of, and that needs a refit.
#[derive(Clone)]
pub struct OutdatedVariant {
    pub run: String,
    pub name: String,
    pub cause: String,
}

#[derive(Default)]
pub struct Report<'a> {
    pub runs: Vec<(&'a Outcome, Option<Comparison>)>,
    /// The names of the runs that could not be made, and why.
    pub errors: Vec<(&'a str, String)>,
    /// How far a figure may be from the baseline, in percent.
    pub tolerance: f64,
    /// The names of the project's folder and of the baseline's file.
    pub project: Option<String>,
    pub baseline: Option<String>,
    /// See [`crate::study::Baseline::wants_renewing`].
    pub wants_renewing: bool,
    /// The baseline's runs whose scenarios are gone from the project. Each is a failure.
    pub vanished: Vec<String>,
    /// The baseline's other runs that were not made, such as crashes that were not asked for.
    pub not_run: Vec<String>,
    pub outdated: Vec<OutdatedVariant>,
}

impl<'a> Report<'a> {
    pub fn outcomes(&self) -> Vec<&'a Outcome> {
        self.runs.iter().map(|(outcome, _)| *outcome).collect()
    }

    /// The runs that were made, those that could not be, and those that have vanished.
    pub fn count(&self) -> usize {
        self.runs.len() + self.errors.len() + self.vanished.len()
    }

    /// Reports are passed on, so they must not show how the disk that they were made on is laid out.
    pub fn hide_absolute_paths(&mut self, project: &ProjectFolder) {
        for (_, cause) in &mut self.errors {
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

    pub fn passes(&self, (outcome, comparison): &(&Outcome, Option<Comparison>)) -> bool {
        is_accepted(outcome, comparison.as_ref(), self.tolerance)
    }

    /// The positions of the runs: those that fail first, and then by their change from the baseline.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.runs.len()).collect();
        order.sort_by(|&a, &b| Comparison::largest_first(&self.runs[a].1, &self.runs[b].1));
        order.sort_by_key(|&it| self.passes(&self.runs[it]));
        order
    }

    /// The inputs that have changed since the baseline, each once.
    pub fn causes(&self) -> Vec<&str> {
        let causes = self.runs.iter().flat_map(|(_, it)| it).flat_map(|it| &it.causes);
        BTreeSet::from_iter(causes.map(String::as_str)).into_iter().collect()
    }

    /// The name of each run that fails, and why it does.
    pub(super) fn failures(&self) -> Vec<(&str, Vec<String>)> {
        let failure = |index: usize| {
            let (outcome, comparison) = &self.runs[index];
            let missed = outcome.findings.iter().filter(|(_, finding)| !finding.passed());
            let missed = missed.map(|(it, finding)| format!("{it}: {}", finding.observed));
            let changed = comparison.iter().filter(|it| !it.is_within(self.tolerance));
            let reasons =
                Vec::from_iter(missed.chain(changed.map(|it| it.summary(self.tolerance))));
            (!reasons.is_empty()).then_some((outcome.name(), reasons))
        };
        let errors = self.errors.iter().map(|(name, cause)| (*name, vec![cause.clone()]));
        let vanished = self.vanished.iter().map(|name| (name.as_str(), vec![VANISHED.to_owned()]));
        errors.chain(vanished).chain(self.order().into_iter().filter_map(failure)).collect()
    }

    pub(super) fn verdict(&self) -> String {
        let runs = counted(self.count(), "run");
        let mut verdict = match self.failures().len() {
            0 => format!("{runs} passed"),
            failed => format!("{failed} of {runs} failed"),
        };
        if !self.not_run.is_empty() {
            verdict += &format!(", {} not run", self.not_run.len());
        }
        let variants = BTreeSet::from_iter(self.outdated.iter().map(|variant| &variant.name));
        if !variants.is_empty() {
            verdict += &format!(", {} out of date", counted(variants.len(), "variant"));
        }
        verdict
    }

    /// What was run, against what, and what was left out.
    pub(super) fn subject(&self) -> String {
        let assets = self.runs.iter().map(|(it, _)| it.case.scenario.family.asset.name());
        let assets = Vec::from_iter(BTreeSet::from_iter(assets));
        let tolerance = self.tolerance;
        let idle = self.runs.iter().flat_map(|(run, _)| {
            run.case.scenario.idle_forces().map(|it| format!("In {}, {it}.", run.name()))
        });
        let sentences = [
            self.project.as_ref().map(|it| format!("Project: {it}.")),
            (!assets.is_empty()).then(|| format!("Assets: {}.", assets.join(", "))),
            self.baseline.as_ref().map(|it| format!("Baseline: {it}, within {tolerance} %.")),
            self.wants_renewing.then(|| {
                "It records no spread and no inputs; save it again to renew it.".to_owned()
            }),
            Some(format!("Blastlab {}.", env!("CARGO_PKG_VERSION"))),
        ];
        Vec::from_iter(sentences.into_iter().flatten().chain(idle)).join(" ")
    }
}
