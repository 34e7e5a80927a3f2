//! Questions that are asked of a run, or of many.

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
mod logs;
mod outcome;
mod runner;
mod search;
mod span;
#[cfg(test)]
mod tests;

pub(crate) use axis::{Crashes, ExperimentAxis};
pub(crate) use balance::{BalanceRow, Goal, Hits, Range, Solution, Tally, Targets};
pub(crate) use baseline::{
    Baseline, Comparison, Difference, Onset, Repeats, RunRecord, SectionChange, is_accepted,
};
pub(crate) use case::Case;
pub(crate) use crash_figures::CrashFigures;
pub(crate) use engine_check::falls_in_the_engine;
pub(crate) use expectations::{Evidence, Finding, Miss, examine};
pub(crate) use experiment::{Experiment, Trial, TrialError, tell_apart};
#[cfg(any(feature = "gui", test))]
pub(crate) use explanation::stand_text;
#[cfg(any(feature = "gui", test))]
pub(crate) use explanation::{Subject, explain, gist};
pub(crate) use explanation::{fall_text, figure, margin_text};
#[cfg(feature = "gui")]
pub(crate) use fit::changed_hits;
pub(crate) use fit::{Fit, Fitted, Refit, Showing};
pub(crate) use impacts::{Headline, Scoring, VehicleImpact, impacts_in};
pub(crate) use logs::{DamageLog, LogFolder, LogImpact, LogSummary, Sample};
pub(crate) use outcome::Outcome;
pub(crate) use runner::Runner;
pub(crate) use search::{Found, Map, Search};
pub(crate) use span::Span;
