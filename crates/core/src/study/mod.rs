//! Questions that are asked of a run, or of many: expectations, experiments, fits, hit counts,
//! baselines, and the impacts of vehicles.

mod axis;
mod balance;
mod baseline;
mod case;
mod crash_figures;
mod engine_check;
mod expectations;
mod experiment;
mod explanation;
mod fit;
mod goals;
mod impacts;
mod json;
mod logs;
mod outcome;
mod runner;
mod standard_batch;
#[cfg(test)]
mod tests;

pub use axis::ExperimentAxis;
pub use balance::{HitCell, HitTable, HitTally, Question, Subject};
pub use baseline::{
    Baseline, Comparison, Repeats, RunRecord, SectionChange, comparison_summary, is_accepted,
    is_checked,
};
pub use case::Case;
pub use crash_figures::CrashFigures;
pub use expectations::{Evidence, Miss, check_expectation};
pub use experiment::{Experiment, Trial, TrialError, number_duplicates};
pub use explanation::{
    LedgerSubject, explain_entry, fall_text, hit_sentence, number_text, stand_text, summarize_entry,
};
pub use fit::{Fitted, Refit};
pub use goals::{NamedScenario, ProjectGoals};
pub use impacts::{Headline, Lost, Scoring, VehicleImpact, impacts_in};
pub use logs::{DamageLog, LogFolder, LogImpact, LogSummary};
pub use outcome::Outcome;
pub use runner::Runner;
pub use standard_batch::StandardBatch;

pub(crate) use balance::{Specimen, TABLE_SEEDS, count_hits};
pub(crate) use baseline::{Difference, Figure};
pub(crate) use engine_check::falls_in_the_engine;
pub(crate) use expectations::ExpectationResult;
pub(crate) use explanation::margin_text;
pub(crate) use fit::{Fit, SeedSummary};
pub(crate) use json::{
    AssessmentJson, FateJson, RunJson, SectionsJson, SeverityJson, location_names,
};
pub(crate) use logs::LogSample;
pub(crate) use runner::parallel_map;
