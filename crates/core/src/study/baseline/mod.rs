//! Compares runs with what they gave before.
//!
//! Fracture is chaotic, so a run is recorded with [`repeats`] of it, and compared by their ranges.

mod comparison;
mod figures;
mod inputs;
mod names;
mod onset;
mod repeats;
mod scatter;
mod summary;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use comparison::Difference;
pub use comparison::{Comparison, SectionChange};
pub use repeats::Repeats;
pub(crate) use scatter::Figure;
pub use summary::comparison_summary;

use self::{figures::Figures, inputs::RecordedInputs, onset::Onset};
use super::{Outcome, RunJson, standard_batch::BatchRunName};

/// A run as a baseline stores it: the keys of `run --json`, and what else a comparison needs.
// The output of `run --json` and the baselines of release 0.1 are read into this type too. They have
// none of the keys below, which is why each is optional here and always present in the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunRecord {
    #[serde(flatten)]
    run: RunJson,
    /// True if `scenario` is a path within the project. Releases 0.1 and 0.2 named a run after its file alone.
    #[serde(default)]
    named_by_path: bool,
    #[schemars(with = "Onset")]
    onset: Option<Onset>,
    /// The figures of the same run with its materials' values slightly off. They show how far each
    /// figure varies by chance.
    #[serde(default)]
    repeats: Vec<Figures>,
    #[schemars(with = "RecordedInputs")]
    inputs: Option<RecordedInputs>,
}

impl RunRecord {
    /// A record without repeats; [`Repeats`] adds those.
    pub fn of(outcome: &Outcome) -> Self {
        let mut run = RunJson::of(outcome);
        // One object's keys would only repeat the run's own.
        if !outcome.case.scenario.is_scene() {
            run.objects.clear();
        }
        Self {
            run,
            named_by_path: true,
            onset: Some(Onset::of(&outcome.history)),
            repeats: Vec::new(),
            inputs: Some(RecordedInputs::of(&outcome.case)),
        }
    }

    pub fn name(&self) -> &str {
        &self.run.scenario
    }

    /// The figures of the run itself.
    fn figures(&self) -> Figures {
        Figures::new(&self.run, self.onset)
    }

    /// The figures of the run itself, and then those of each repeat.
    fn figures_with_repeats(&self) -> Vec<Figures> {
        std::iter::once(self.figures()).chain(self.repeats.iter().cloned()).collect()
    }

    /// Why a record of release 0.1 differs from today's run of the same inputs. Later records name
    /// their version among their inputs.
    fn changes_since_its_release(&self) -> Vec<String> {
        let mut changes = Vec::new();
        if !self.run.blastlab.as_ref().is_some_and(|version| version.starts_with("0.1.")) {
            return changes;
        }
        changes.push(
            "Blastlab 0.1 saved the baseline. Release 0.2 cuts and collides chunks a little differently, so what \
             breaks varies as with another seed; save the baseline again"
                .to_owned(),
        );
        if self.run.fate.assessment.is_some() {
            changes.push(
                "Blastlab 0.1 counted a vehicle's beam damage and overall damage as health lost. They are now \
                 the share of the structure that is used up, so the two cannot be compared"
                    .to_owned(),
            );
        }
        changes
    }
}

/// True if a run's expectations hold, and it is within `tolerance` percent of its baseline, if it has one.
pub fn is_accepted(outcome: &Outcome, comparison: Option<&Comparison>, tolerance: f64) -> bool {
    outcome.passed() && comparison.is_none_or(|comparison| comparison.is_within(tolerance))
}

/// True if the run has anything to pass or fail: an expectation, or a baseline that judges it.
pub fn is_checked(outcome: &Outcome, comparison: Option<&Comparison>) -> bool {
    !outcome.findings.is_empty() || comparison.is_some_and(|comparison| !comparison.is_later_test)
}

/// Stored runs that later runs are compared with, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline {
    pub runs: Vec<RunRecord>,
}

impl Baseline {
    /// In percent.
    pub const USUAL_TOLERANCE: f64 = 5.0;

    pub fn compare(&self, new: &RunRecord) -> Comparison {
        match self.runs.iter().find(|old| old.name() == new.name()) {
            Some(old) => Comparison::of(old, new),
            None => Comparison::of_missing_run(self.predates(new.name())),
        }
    }

    /// True if `name` is one of the standard batch's weapon tests, and the baseline has only the batch's
    /// crashes. Release 0.2 had no others, and its baselines must not fail for lacking them.
    fn predates(&self, name: &str) -> bool {
        let stored = || self.runs.iter().filter_map(|record| BatchRunName::parse(record.name()));
        BatchRunName::parse(name).is_some_and(|run| run.is_of_a_weapon())
            && stored().next().is_some()
            && stored().all(|run| !run.is_of_a_weapon())
    }

    /// True if some runs were saved without their inputs and repeats.
    pub fn lacks_repeats_and_inputs(&self) -> bool {
        self.runs.iter().any(|record| record.inputs.is_none())
    }
}
