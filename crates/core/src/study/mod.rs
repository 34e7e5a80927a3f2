//! Questions that are asked of a run, or of many: expectations, experiments, searches, fits, hit
//! counts, baselines, and the impacts of vehicles.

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
mod impacts;
mod json;
mod logs;
mod outcome;
mod runner;
mod search;
mod span;
#[cfg(test)]
mod tests;

pub use axis::{Crashes, ExperimentAxis};
pub use balance::{BalanceRow, Goal, Hits, Range, Solution, Tally, Targets};
pub use baseline::{Baseline, Comparison, Repeats, RunRecord, is_accepted};
pub use case::Case;
pub use crash_figures::CrashFigures;
pub use expectations::{Evidence, Miss, examine};
pub use experiment::{Experiment, Trial, TrialError, tell_apart};
pub use explanation::{Subject, explain, fall_text, figure, gist, stand_text};
pub use fit::{Fitted, Refit, changed_hits};
pub use impacts::{Headline, Scoring, VehicleImpact, impacts_in};
pub use logs::{DamageLog, LogFolder, LogImpact, LogSummary};
pub use outcome::Outcome;
pub use runner::Runner;
pub use search::{Found, Map, Search};
pub use span::Span;

pub(crate) use baseline::{Difference, Figure, SectionChange};
pub(crate) use engine_check::falls_in_the_engine;
pub(crate) use expectations::ExpectationResult;
pub(crate) use explanation::margin_text;
pub(crate) use fit::{Fit, SeedSummary};
pub(crate) use json::{AssessmentJson, RunJson, SectionsJson, SeverityJson, location_names};
pub(crate) use logs::Sample;
