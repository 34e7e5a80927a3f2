use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Listing, ProjectFolder, Transaction},
    formats::Content,
    project::open,
    report::{self, OutdatedVariant, Report},
    study::{
        Baseline, Case, Crashes, Experiment, ExperimentAxis, Outcome, Repeats, RunRecord, Runner,
        Search, Trial, TrialError, tell_apart,
    },
};
use blastlab_geometry::Progress;
use serde_json::{Value, json};

use super::{
    inputs::{Changes, Inputs, name_of},
    output::{Failure, Status, print, tell, with_progress},
    overrides::Override,
    run_baseline::Scope,
    run_outputs::Outputs,
    shard::Shard,
    writing::commit,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, or projects whose scenarios are all run
    #[arg(required = true)]
    scenario: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    /// In place of a vehicle's own forces, run front, offset, side, rear and roof crashes at each speed [default: 15,50,80]
    #[arg(long, value_name = "KM/H", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    crashes: Option<Vec<f64>>,
    /// Print one JSON value instead of text: an object, or a list of them for several scenarios
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: Outputs,
    /// Compare with a saved baseline, or with what --json printed; a change beyond both its spread and the tolerance fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How far a figure may be from the baseline's
    #[arg(long, value_name = "PERCENT", default_value_t = Baseline::USUAL_TOLERANCE, value_parser = percent)]
    tolerance: f64,
    /// How often a run may be repeated with its materials a hair off, to find its spread for a baseline
    #[arg(long, value_name = "N", default_value_t = Repeats::USUAL.0, value_parser = clap::value_parser!(u32).range(..=i64::from(Repeats::MOST.0)))]
    repeats: u32,
    /// Expectations must hold on this many fracture seeds, from the scenario's own on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Search::MOST_SEEDS)))]
    seeds: u32,
    /// Make only every Nth run, from the Ith on, so that N machines can share them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("Give a percentage from 0 to 100")
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let (mut paths, mut broken) = (Vec::new(), Vec::new());
    for argument in &arguments.scenario {
        let Listing { files, unreadable } = scenarios_at(argument);
        paths.extend(files);
        broken.extend(unreadable);
    }
    let mut inputs = Inputs::default();
    let mut names: Vec<String> =
        paths.iter().map(|path| ProjectFolder::scenario_name(path)).collect();
    tell_apart(&mut names);
    let (mut subjects, mut outdated_by_subject) = (Vec::new(), Vec::new());
    for (path, name) in paths.iter().zip(&names) {
        let prepared = inputs.prepare(path, &arguments.changes);
        if let Ok(prepared) = &prepared {
            prepared.warn_of_outdated();
            if arguments.crashes.is_some() && !prepared.case.scenario.expectations.is_empty() {
                let note =
                    "Its expectations are about its own forces, so --crashes does not check them";
                tell(Diagnostic::note(FileError::new(path, note)));
            }
        }
        outdated_by_subject
            .push(prepared.as_ref().map_or(Vec::new(), |ready| ready.outdated.clone()));
        let case = prepared.map(|ready| ready.case).map_err(|error| error.to_string());
        subjects.push((name.clone(), case));
    }
    let mut experiment = Experiment::new(subjects, crashes(arguments).as_slice());
    experiment.seeds = arguments.seeds;
    let cases: Vec<Case> = experiment.cases().cloned().collect();

    // What would spoil the results is found before any time is spent on them.
    let (mut outputs, baseline_path) = (arguments.outputs.clone(), arguments.baseline.as_deref());
    let first = paths.first().unwrap_or(&arguments.scenario[0]);
    let project = inputs.project_around(first).ok();
    let is_whole_folder = arguments.scenario.iter().any(|path| path.is_dir()) && broken.is_empty();
    let scope = Scope {
        project: project.as_deref(),
        whole_folder: is_whole_folder.then_some(&names),
        runs: experiment.names().into_iter().map(str::to_owned).collect(),
    };
    let (guard, mut obstacles) = outputs.reserve(inputs.files, baseline_path, &cases);
    let baseline =
        baseline_path.and_then(|path| scope.read(path).map_err(|error| obstacles.push(error)).ok());
    let (vanished, not_run) =
        baseline.as_ref().map(|baseline| scope.missing_from(baseline)).unwrap_or_default();
    for name in &vanished {
        tell(Diagnostic::error(format!(
            "The baseline has {name:?}, but there is no such scenario; if it is meant to be gone, run again with --save-baseline and --replace"
        )));
    }
    for name in &not_run {
        tell(Diagnostic::warning(format!("The baseline has {name:?}, which was not run")));
    }
    experiment.retain_positions(|it| arguments.shard.is_none_or(|shard| shard.has(it)));
    experiment.retain(|_| obstacles.is_empty());
    let mut broken: Vec<(String, String)> = (broken.into_iter().chain(obstacles))
        .map(|error: FileError| (name_of(error.path()), error.to_string()))
        .collect();

    let (mut outcomes, mut outdated) = (Vec::new(), Vec::new());
    let trials = with_progress(|progress| experiment.run(&Runner::new(progress)));
    for Trial { name, subject, result } in trials.unwrap_or_default() {
        match result {
            Ok(outcome) => {
                for (variant, cause) in &outdated_by_subject[subject] {
                    let (run, cause) = (name.clone(), cause.to_string());
                    outdated.push(OutdatedVariant { run, name: variant.clone(), cause });
                }
                outcomes.push(outcome);
            }
            Err(TrialError::Unreadable(message)) => broken.push((name, message)),
            Err(error) => {
                broken.push((name, FileError::new(&paths[subject], error.to_string()).to_string()))
            }
        }
    }
    if scope.runs.is_empty() && broken.is_empty() {
        let path = &arguments.scenario[0];
        let error = FileError::new(path, "There is nothing to run; give a speed above 0");
        broken.push((name_of(path), error.to_string()));
    }
    // A fault in a library is met once for each scenario.
    let errors: BTreeSet<&String> = broken.iter().map(|(_, error)| error).collect();
    for error in errors {
        tell(Diagnostic::error(error.as_str()));
    }

    let records = records_of(&outcomes, baseline.as_ref(), arguments);
    let comparisons = records.iter().map(|it| Some(baseline.as_ref()?.compare(it)));
    let file_name = |path: &Path| Some(path.file_name()?.display().to_string());
    let mut report = Report {
        runs: outcomes.iter().zip(comparisons).collect(),
        errors: broken.iter().map(|(name, error)| (name.as_str(), error.to_string())).collect(),
        tolerance: arguments.tolerance,
        project: ProjectFolder::containing(first).and_then(|it| file_name(it.absolute().root())),
        baseline: baseline_path.and_then(file_name),
        wants_renewing: baseline.as_ref().is_some_and(Baseline::wants_renewing),
        vanished,
        not_run,
        outdated,
    };
    report.hide_absolute_paths(&ProjectFolder::home_of(first));
    let status = if !broken.is_empty() {
        Status::Unusable
    } else if report.vanished.is_empty() && report.runs.iter().all(|run| report.passes(run)) {
        Status::Fine
    } else {
        Status::Failed
    };

    let write = || -> Result<(), Failure> {
        let mut transaction = Transaction::default();
        outputs.put_reports(&report, &guard, &mut transaction)?;
        if let Some(path) = outputs.save_baseline.as_ref().filter(|_| !outcomes.is_empty()) {
            if status != Status::Fine && baseline_path.is_some_and(|read| outputs.renews(read)) {
                // Or the next try would find no difference.
                let note =
                    "It is kept, as the run failed; to accept the change, leave out --baseline";
                tell(Diagnostic::note(FileError::new(path, note)));
            } else {
                let runs = Vec::from_iter(outcomes.iter().zip(&records));
                scope.save(path, &runs, guard.permission.replaces_anything(), &mut transaction);
            }
        }
        // A machine that cannot draw still gets its reports.
        let drawn = outputs.put_pictures(&report, cases.len(), &guard, &mut transaction);
        commit(transaction)?;
        drawn
    };
    // The results are shown even if a file cannot be written.
    let written = write();
    if !outcomes.is_empty() || broken.is_empty() {
        if arguments.json { print(&json(&report, arguments)) } else { print(&text(&report)) }?;
    }
    written.map(|()| status)
}

/// With repeats for the runs that differ from `baseline`, and for those that are to be saved.
fn records_of(
    outcomes: &[Outcome],
    baseline: Option<&Baseline>,
    arguments: &Arguments,
) -> Vec<RunRecord> {
    let mut records = Vec::from_iter(outcomes.iter().map(RunRecord::of));
    let (repeats, cases) = (Repeats(arguments.repeats), outcomes.iter().map(|it| &it.case));
    let mut runs = Vec::from_iter(cases.zip(&mut records));
    if arguments.outputs.save_baseline.is_some() {
        with_progress(|progress| repeats.as_needed(&mut runs, &Runner::new(progress)));
    }
    if let Some(baseline) = baseline {
        runs.retain(|(_, it)| baseline.compare(it).beyond(arguments.tolerance).next().is_some());
        with_progress(|progress| repeats.in_full(&mut runs, &Runner::new(progress)));
    }
    records
}

/// A file stands for itself, and a folder for its scenarios.
fn scenarios_at(path: &Path) -> Listing {
    if !path.is_dir() {
        return Listing { files: vec![path.to_owned()], unreadable: Vec::new() };
    }
    let folder = ProjectFolder::at(path);
    let mut listing = folder.scenarios();
    if listing.is_empty() && !folder.configuration_path().is_file() {
        listing = Listing::of(path).with_extension("ron");
        let is_another_kind =
            |file: &Path| open(file).is_ok_and(|it| !matches!(it.content, Content::Scenario(_)));
        listing.files.retain(|file| !is_another_kind(file));
    }
    if listing.is_empty() {
        listing.unreadable.push(FileError::new(path, "This folder has no scenarios"));
    }
    listing
}

fn crashes(arguments: &Arguments) -> Option<ExperimentAxis> {
    let speeds = arguments.crashes.clone()?;
    let is_set = |is_it: fn(&Override) -> bool| arguments.changes.set.iter().any(is_it);
    if is_set(|it| matches!(it, Override::Speed(_))) {
        tell(Diagnostic::warning("--set speed is passed over; write --crashes=SPEED,SPEED"));
    }
    let usual = Crashes {
        keep_duration: is_set(|it| matches!(it, Override::Duration(_))),
        ..Crashes::default()
    };
    Some(ExperimentAxis::Crashes(if speeds.is_empty() {
        usual
    } else {
        Crashes { speeds, ..usual }
    }))
}

fn json(report: &Report<'_>, arguments: &Arguments) -> Value {
    let mut runs = Vec::new();
    for (outcome, comparison) in &report.runs {
        let mut json = report::run_json(outcome);
        json["stand"] = report::stand_json(&outcome.stand(&Progress::default()));
        let outdated = report.outdated.iter().filter(|variant| variant.run == outcome.name());
        json["outdated_variants"] = outdated
            .map(|variant| json!({ "name": variant.name, "cause": variant.cause }))
            .collect();
        comparison
            .iter()
            .for_each(|it| json["baseline"] = report::comparison_json(it, report.tolerance));
        runs.push(json);
    }
    let is_alone = runs.len() == 1 && report.errors.is_empty() && arguments.shard.is_none();
    if is_alone { runs.remove(0) } else { runs.into() }
}

fn text(report: &Report<'_>) -> String {
    let causes = String::from_iter(report.causes().iter().map(|it| format!("\n  {it}")));
    let causes = (!causes.is_empty()).then(|| format!("Changed since the baseline{causes}"));
    let runs = report.runs.iter().map(|(outcome, _)| report::run_text(outcome));
    let mut blocks = Vec::from_iter(causes.into_iter().chain(runs));
    let compared = report.order().into_iter().filter_map(|index| {
        let (outcome, comparison) = &report.runs[index];
        Some(format!(
            "{}: {}",
            outcome.name(),
            report::comparison_text(comparison.as_ref()?, report.tolerance)
        ))
    });
    blocks.extend(Some(compared.collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty()));
    let count = report.count();
    if count != 1 {
        blocks.push(format!(
            "{} of {} passed",
            report.runs.iter().filter(|run| report.passes(run)).count(),
            count
        ));
    }
    blocks.join("\n\n")
}
