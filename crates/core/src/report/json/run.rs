//! The output of `run --json`.

use blastlab_geometry::Progress;
use schemars::JsonSchema;
use serde::Serialize;

use super::balance::HitsCellJson;
use crate::{
    report::Report,
    study::{Comparison, Difference, Figure, Outcome, RunJson},
};

/// One run, or a list of runs.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum RunsJson<'a> {
    /// The only run, if there is no other, nothing failed to run, and `--shard` is not given.
    One(Box<ReportedRunJson<'a>>),
    /// The runs that were made. A scenario that cannot be run is left out, and reported on standard error.
    Many(Vec<ReportedRunJson<'a>>),
}

impl<'a> RunsJson<'a> {
    /// A shard always gives a list, because how many runs it gets is a matter of chance.
    pub fn of(report: &'a Report<'_>, is_shard: bool) -> Self {
        let summary = report.summary().unwrap_or_default();
        let mut runs = Vec::new();
        for (outcome, comparison) in &report.runs {
            runs.push(ReportedRunJson::of(report, outcome, comparison.as_ref(), &summary));
        }
        if runs.len() == 1 && report.errors.is_empty() && !is_shard {
            Self::One(Box::new(runs.remove(0)))
        } else {
            Self::Many(runs)
        }
    }
}

/// One run.
#[derive(Serialize, JsonSchema)]
pub struct ReportedRunJson<'a> {
    #[serde(flatten)]
    run: RunJson,
    stand: StandJson,
    /// The variants on the asset that need a refit.
    outdated_variants: Vec<OutdatedVariantJson<'a>>,
    /// The project's targets on this run's asset. They are checked only if a whole project is run.
    targets: Vec<HitsCellJson<'a>>,
    /// The comparison with the baseline. This key is there only with `--baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ComparisonJson<'a>")]
    baseline: Option<ComparisonJson<'a>>,
}

impl<'a> ReportedRunJson<'a> {
    fn of(
        report: &'a Report<'_>,
        outcome: &Outcome,
        comparison: Option<&'a Comparison>,
        summary: &str,
    ) -> Self {
        let stand = outcome.stand(&Progress::default());
        let outdated = report.outdated.iter().filter(|variant| variant.run == outcome.name());
        Self {
            run: RunJson::of(outcome),
            stand: StandJson { stands: stand.holds(), margin: stand.margin },
            outdated_variants: outdated
                .map(|variant| OutdatedVariantJson { name: &variant.name, cause: &variant.cause })
                .collect(),
            targets: report
                .targets
                .targeted()
                .filter(|cell| cell.scenario == outcome.name())
                .map(HitsCellJson::of)
                .collect(),
            baseline: comparison
                .map(|comparison| ComparisonJson::of(comparison, report.tolerance, summary)),
        }
    }
}

/// How the asset carries its own weight, whatever the scenario's forces do.
#[derive(Serialize, JsonSchema)]
struct StandJson {
    /// True if the asset stays as it is under its weight.
    stands: bool,
    /// How many times as large the load could be before it harms a bond, or `null` if no load can.
    #[schemars(with = "Option<f64>")]
    margin: f64,
}

#[derive(Serialize, JsonSchema)]
struct OutdatedVariantJson<'a> {
    /// The variant's name in the library.
    name: &'a str,
    /// Why it is out of date, in words.
    cause: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct ComparisonJson<'a> {
    /// What has changed most among all of the command's runs, and why, in plain words. Every run has the same text.
    summary: String,
    /// True if the baseline has a run of this name.
    found: bool,
    /// True if the baseline's run has the same hash.
    identical: bool,
    /// The largest change that passes, in percent.
    tolerance: f64,
    /// True if the run was found, and no change is above the tolerance. The weapon tests of `--crashes`
    /// also pass against a baseline that has only crashes.
    passed: bool,
    /// The inputs that have changed since the baseline, in words.
    causes: &'a [String],
    /// The figures whose old and new ranges do not overlap. Those that say how bad a vehicle's crash
    /// was come first, and otherwise the change that matters most.
    differences: Vec<DifferenceJson<'a>>,
}

impl<'a> ComparisonJson<'a> {
    fn of(comparison: &'a Comparison, tolerance: f64, summary: &str) -> Self {
        Self {
            summary: summary.to_owned(),
            found: comparison.is_identical.is_some(),
            identical: comparison.is_identical == Some(true),
            tolerance,
            passed: comparison.is_within(tolerance),
            causes: &comparison.causes,
            differences: comparison.differences.iter().map(DifferenceJson::of).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct DifferenceJson<'a> {
    /// The figure's name, with its unit if it has one, as in "First break, s".
    what: &'a str,
    /// The median over the baseline's run and its repeats.
    old: &'a Figure,
    /// The median over this run and its repeats.
    new: &'a Figure,
    /// The lowest and the highest number in the baseline, and then each name that the figure had there.
    old_range: Vec<Figure>,
    /// The lowest and the highest number now, and then each name that the figure has now.
    new_range: Vec<Figure>,
    /// The distance between the medians, in percent of the larger one. For a cell it is in percent of
    /// the worst cell, and for a depth in percent of at least 0.1 m. A name that changes counts as 100.
    change: f64,
}

impl<'a> DifferenceJson<'a> {
    fn of(difference: &'a Difference) -> Self {
        Self {
            what: &difference.what,
            old: &difference.old.typical,
            new: &difference.new.typical,
            old_range: difference.old.extent(),
            new_range: difference.new.extent(),
            change: difference.change,
        }
    }
}
