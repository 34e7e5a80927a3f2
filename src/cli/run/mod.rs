//! `blastlab run`: simulates scenarios, checks their expectations and the targets, and compares them with a baseline.

mod baseline;
mod outputs;
mod scenarios;
mod shard;
mod targets;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, Transaction},
    project::OutputGuard,
    report::{Report, json::RunsJson, runs_text},
    study::{
        Baseline, Experiment, ExperimentAxis, HitTable, Outcome, ProjectGoals, Repeats, RunRecord,
        Runner, StandardBatch,
    },
};

use self::{
    baseline::{MissingRuns, RunScope},
    outputs::OutputFlags,
    scenarios::{RunError, RunResults, ScenarioSet},
    shard::Shard,
};
use super::{
    loader::{CaseChanges, CaseLoader},
    output::{CommandError, ExitStatus, print, print_json, tell, with_progress},
    overrides::Override,
    writing::commit,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, or projects whose scenarios are all run
    #[arg(required = true)]
    scenario: Vec<PathBuf>,
    #[command(flatten)]
    changes: CaseChanges,
    /// In place of a vehicle's own forces, run the standard batch: front, offset, side, rear and roof
    /// crashes at each speed, pistol and rifle shots, and a grenade [default: 15,50,80]
    #[arg(long, value_name = "KM/H", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    crashes: Option<Vec<f64>>,
    /// Leave the shots and the grenade out of --crashes
    #[arg(long, requires = "crashes")]
    no_weapons: bool,
    /// Print one JSON value instead of text: an object, or a list of them for several scenarios
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: OutputFlags,
    /// Compare with a saved baseline, or with what --json printed; a change beyond both its spread and the
    /// tolerance fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How far a figure may be from the baseline's
    #[arg(long, value_name = "PERCENT", default_value_t = Baseline::USUAL_TOLERANCE, value_parser = parse_percent)]
    tolerance: f64,
    /// How often a run may be repeated with its materials a hair off, to find its spread for a baseline
    #[arg(long, value_name = "N", default_value_t = Repeats::USUAL.0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(Repeats::MOST.0)))]
    repeats: u32,
    /// Expectations must hold on this many fracture seeds, from the scenario's own on
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Experiment::MOST_SEEDS)))]
    seeds: u32,
    /// Make only every Nth run, from the Ith on, so that N machines can share them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').trim().parse() {
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent),
        _ => Err("Give a percentage from 0 to 100"),
    }
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let job = RunJob::prepare(arguments);
    let results = job.run();
    let records = job.records_of(&results.outcomes);
    let report = job.report_of(&results, &records);

    let status = if report.errors.is_empty() {
        let all_pass = report.runs.iter().all(|run| report.passes(run));
        ExitStatus::of_check(all_pass && report.vanished.is_empty() && report.targets.passed())
    } else {
        ExitStatus::Unusable
    };

    // The results are printed even if a file cannot be written.
    let written = job.write_files(&report, &records, status);
    let has_only_errors = report.runs.is_empty() && !report.errors.is_empty();
    if !has_only_errors {
        if arguments.json {
            print_json(&RunsJson::of(&report, arguments.shard.is_some()))?;
        } else {
            print(&runs_text(&report))?;
        }
    }
    written?;
    Ok(status)
}

/// Everything that is settled before the first run starts.
struct RunJob<'a> {
    arguments: &'a Arguments,
    scenarios: ScenarioSet,
    /// The runs of this shard.
    experiment: Experiment,
    scope: RunScope,
    /// `None` unless there are targets to check.
    goals: Option<ProjectGoals>,
    /// The outputs that could be reserved.
    outputs: OutputFlags,
    guard: OutputGuard,
    baseline: Option<Baseline>,
    missing: MissingRuns,
    /// The outputs that cannot be written, and a baseline that cannot be read. If there are any, nothing is run.
    obstacles: Vec<FileError>,
}

impl<'a> RunJob<'a> {
    /// Finds whatever would spoil the results before any time is spent on them.
    fn prepare(arguments: &'a Arguments) -> Self {
        let mut loader = CaseLoader::default();
        let mut scenarios = ScenarioSet::list(&arguments.scenario);
        let subjects = scenarios.load(&mut loader, &arguments.changes, arguments.crashes.is_some());
        let mut experiment = Experiment::new(subjects, batch_axis(arguments).as_slice());
        if arguments.crashes.is_some() && scenarios.has_a_folder {
            experiment.retain_distinct_vehicles();
        }
        experiment.seeds = arguments.seeds;

        let scope = RunScope {
            project: loader.project_around(&scenarios.first_path).ok(),
            whole_folder: scenarios.names_if_whole_folder(),
            runs: experiment.names().into_iter().map(str::to_owned).collect(),
        };
        let goals = targets::goals_to_check(arguments, &experiment, &mut loader);
        let mut outputs = arguments.outputs.clone();
        let case_names = Vec::from_iter(experiment.cases().map(|case| case.name.as_str()));
        let (guard, mut obstacles) =
            outputs.reserve(loader.files, arguments.baseline.as_deref(), &case_names);

        let goals = goals.unwrap_or_else(|error| {
            obstacles.push(error);
            None
        });

        let mut baseline = None;
        let mut missing = MissingRuns::default();
        if let Some(path) = &arguments.baseline {
            match scope.read_baseline(path) {
                Ok(read) => {
                    missing = scope.missing_from(&read);
                    missing.tell();
                    baseline = Some(read);
                }
                Err(error) => obstacles.push(error),
            }
        }

        if let Some(shard) = arguments.shard {
            experiment.retain_positions(|position| shard.has(position));
        }
        if !obstacles.is_empty() {
            experiment.retain(|_| false);
        }
        Self {
            arguments,
            scenarios,
            experiment,
            scope,
            goals,
            outputs,
            guard,
            baseline,
            missing,
            obstacles,
        }
    }

    /// Makes the runs, and prints the errors.
    fn run(&self) -> RunResults {
        let mut results = RunResults::default();
        let early_errors = self.scenarios.unreadable.iter().chain(&self.obstacles);
        results.errors.extend(early_errors.map(RunError::of_file));

        let trials = with_progress(|progress| {
            let mut runner = Runner::new(progress);
            if self.outputs.show_every_tick() {
                runner = runner.with_cover_history();
            }
            let trials = self.experiment.run(&runner);
            if let Some(goals) = self.goals.as_ref().filter(|_| self.obstacles.is_empty()) {
                results.targets = HitTable::count(goals, None, &runner);
            }
            trials
        });
        for cause in &results.targets.errors {
            tell(Diagnostic::error(cause.as_str()));
        }
        for trial in trials.unwrap_or_default() {
            results.add(trial, &self.scenarios);
        }
        if self.scope.runs.is_empty() && results.errors.is_empty() {
            let cause = "There is nothing to run; give a speed above 0";
            results
                .errors
                .push(RunError::of_file(&FileError::new(&self.arguments.scenario[0], cause)));
        }

        // A fault in a library comes up once for each scenario, and is printed only once.
        for message in
            BTreeSet::from_iter(results.errors.iter().map(|error| error.message.as_str()))
        {
            tell(Diagnostic::error(message));
        }
        results
    }

    /// One record per outcome. The runs that are to be saved, or that differ from the baseline, get repeats.
    fn records_of(&self, outcomes: &[Outcome]) -> Vec<RunRecord> {
        let Arguments { repeats, tolerance, .. } = *self.arguments;
        let mut records = Vec::from_iter(outcomes.iter().map(RunRecord::of));
        let cases = outcomes.iter().map(|outcome| &outcome.case);
        let mut runs = Vec::from_iter(cases.zip(&mut records));

        if self.arguments.outputs.save_baseline.is_some() {
            with_progress(|progress| {
                Repeats(repeats).add_as_needed(&mut runs, &Runner::new(progress))
            });
        }
        if let Some(baseline) = &self.baseline {
            runs.retain(|(_, record)| baseline.compare(record).beyond(tolerance).next().is_some());
            with_progress(|progress| Repeats(repeats).add_all(&mut runs, &Runner::new(progress)));
        }
        records
    }

    fn report_of<'r>(&self, results: &'r RunResults, records: &[RunRecord]) -> Report<'r> {
        let first_path = &self.scenarios.first_path;
        let comparisons = records
            .iter()
            .map(|record| self.baseline.as_ref().map(|baseline| baseline.compare(record)));
        let errors = results.errors.iter().map(|error| (error.run.as_str(), error.message.clone()));
        let mut report = Report {
            runs: results.outcomes.iter().zip(comparisons).collect(),
            errors: errors.collect(),
            tolerance: self.arguments.tolerance,
            project: ProjectFolder::containing(first_path)
                .and_then(|folder| file_name(folder.absolute().root())),
            baseline: self.arguments.baseline.as_deref().and_then(file_name),
            baseline_lacks_repeats: self
                .baseline
                .as_ref()
                .is_some_and(Baseline::lacks_repeats_and_inputs),
            vanished: self.missing.vanished.clone(),
            not_run: self.missing.not_run.clone(),
            outdated: results.outdated.clone(),
            targets: results.targets.clone(),
        };
        report.hide_absolute_paths(&ProjectFolder::home_of(first_path));
        report
    }

    fn write_files(
        &self,
        report: &Report<'_>,
        records: &[RunRecord],
        status: ExitStatus,
    ) -> Result<(), CommandError> {
        let Self { outputs, guard, .. } = self;
        let mut transaction = Transaction::default();
        outputs.put_reports(report, guard, &mut transaction)?;

        if let Some(path) = &outputs.save_baseline
            && !records.is_empty()
        {
            let was_compared_with =
                self.arguments.baseline.as_ref().is_some_and(|read| outputs.renews(read));
            if was_compared_with && status != ExitStatus::Fine {
                // If the failed run replaced the baseline, the next try would find no difference and pass.
                let note =
                    "It is kept, as the run failed; to accept the change, leave out --baseline";
                tell(Diagnostic::note(FileError::new(path, note)));
            } else {
                let drops_vanished = guard.permission.replaces_anything();
                self.scope.save_baseline(path, records, drops_vanished, &mut transaction);
            }
        }

        // A machine that cannot draw still gets its reports.
        let drawn = outputs.put_pictures(report, guard, &mut transaction);
        commit(transaction)?;
        drawn
    }
}

fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.display().to_string())
}

/// The axis of `--crashes`, if that flag is given.
fn batch_axis(arguments: &Arguments) -> Option<ExperimentAxis> {
    let speeds = arguments.crashes.as_ref()?;
    let overrides = &arguments.changes.set;
    if overrides.iter().any(|change| matches!(change, Override::Speed(_))) {
        tell(Diagnostic::warning("--set speed is passed over; write --crashes=SPEED,SPEED"));
    }

    let keep_duration = overrides.iter().any(|change| matches!(change, Override::Duration(_)));
    let has_weapons = !arguments.no_weapons;
    let mut batch = StandardBatch { has_weapons, keep_duration, ..StandardBatch::default() };
    if !speeds.is_empty() {
        batch.speeds.clone_from(speeds);
    }
    Some(ExperimentAxis::StandardBatch(batch))
}
