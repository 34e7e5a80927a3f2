//! Compares runs with what they gave before.
//!
//! Fracture is chaotic, so a run is recorded with [`repeats`] of it, and compared by their ranges.

mod comparison;
mod figures;
mod inputs;
mod names;
mod onset;
mod repeats;

use serde::Deserialize;

pub use comparison::Comparison;
pub use repeats::Repeats;

use self::{
    figures::{Figure, Figures, Scatter},
    inputs::Inputs,
};
use super::Outcome;
pub(crate) use comparison::{Difference, SectionChange};
pub(crate) use onset::Onset;

/// What is compared of a run. It is read from the run's JSON.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct RunRecord {
    pub scenario: String,
    /// False in the baselines of releases 0.1 and 0.2, whose runs go by the names of their files alone.
    #[serde(default)]
    named_by_path: bool,
    pub hash: String,
    /// The version of Blastlab that made the run.
    blastlab: Option<String>,
    #[serde(flatten)]
    figures: Figures,
    #[serde(default)]
    pub repeats: Vec<Figures>,
    /// `None` in a baseline of release 0.1, and in the output of `run --json`.
    pub inputs: Option<Inputs>,
}

impl RunRecord {
    /// Without repeats.
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            scenario: outcome.name().to_owned(),
            named_by_path: true,
            hash: format!("{:016x}", outcome.latest().hash),
            blastlab: Some(env!("CARGO_PKG_VERSION").to_owned()),
            figures: Figures::of(outcome),
            repeats: Vec::new(),
            inputs: Some(Inputs::of(&outcome.case)),
        }
    }

    /// Why a record of release 0.1 differs from today's run of the same inputs. Later records name
    /// their version among their inputs.
    fn changes_since_its_release(&self) -> Vec<String> {
        if !self.blastlab.as_ref().is_some_and(|version| version.starts_with("0.1.")) {
            return Vec::new();
        }
        let mut changes = vec![
            "Blastlab 0.1 saved the baseline. Release 0.2 cuts and collides chunks a little differently, so what breaks varies as with another seed; save the baseline again"
                .to_owned(),
        ];
        if self.figures.is_of_a_vehicle() {
            changes.push(
                "Blastlab 0.1 counted a vehicle's beam damage and overall damage as health lost. They are now the share of the structure that is used up, so the two cannot be compared"
                    .to_owned(),
            );
        }
        changes
    }

    fn runs(&self) -> impl Iterator<Item = &Figures> {
        std::iter::once(&self.figures).chain(&self.repeats)
    }
}

/// Whether a run's expectations hold, and it is within `tolerance` percent of any baseline.
pub fn is_accepted(outcome: &Outcome, comparison: Option<&Comparison>, tolerance: f64) -> bool {
    outcome.passed() && comparison.is_none_or(|it| it.is_within(tolerance))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    pub runs: Vec<RunRecord>,
}

impl Baseline {
    /// In percent.
    pub const USUAL_TOLERANCE: f64 = 5.0;

    pub fn compare(&self, new: &RunRecord) -> Comparison {
        let old = self.runs.iter().find(|it| it.scenario == new.scenario);
        old.map(|old| Comparison::of(old, new)).unwrap_or_default()
    }

    /// Whether some of its runs were saved without their inputs and repeats.
    pub fn wants_renewing(&self) -> bool {
        self.runs.iter().any(|it| it.inputs.is_none())
    }
}
