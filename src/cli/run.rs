use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    inputs::{Changes, Inputs, name_of, prepare},
    output::{Failure, Status, complain, print, with_progress},
    overrides::Override,
    run_outputs::Outputs,
    shard::Shard,
};
use crate::{
    formats::{Content, FileError, Listing, ProjectFolder, is_same_file, load_baseline, open},
    progress::Progress,
    report::{self, Report},
    study::{
        Baseline, Case, Crashes, Experiment, ExperimentAxis, Outcome, Repeats, RunRecord, Runner,
        Search, Trial, TrialError, tell_apart,
    },
    variants::outdated_remarks,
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
    let prepare = |path: &PathBuf| {
        let case = prepare(path, &arguments.changes, &mut inputs).map_err(|it| it.to_string())?;
        outdated_remarks(&case)
            .into_iter()
            .for_each(|it| complain("warning", &FileError::new(path, it)));
        if arguments.crashes.is_some() && !case.scenario.expectations.is_empty() {
            let note =
                "Its expectations are about its own forces, so --crashes does not check them";
            complain("note", &FileError::new(path, note));
        }
        Ok(case)
    };
    let subjects = names_of(&paths).into_iter().zip(paths.iter().map(prepare)).collect();
    let mut experiment = Experiment::new(subjects, crashes(arguments).as_slice());
    experiment.seeds = arguments.seeds;
    let cases: Vec<Case> = experiment.cases().cloned().collect();

    // What would spoil the results is found before any time is spent on them.
    let (mut outputs, baseline_path) = (arguments.outputs.clone(), arguments.baseline.as_deref());
    let mut obstacles =
        outputs.drop_refused([paths.clone(), inputs.files].concat(), baseline_path, &cases);
    let baseline =
        baseline_path.and_then(|it| read_baseline(it).map_err(|it| obstacles.push(it)).ok());
    let vanished = baseline.as_ref().zip(baseline_path);
    let vanished = vanished.map(|(it, path)| review(it, path, arguments, &experiment.names()));
    let has_runs = !experiment.names().is_empty();
    experiment.retain_positions(|it| arguments.shard.is_none_or(|shard| shard.has(it)));
    experiment.retain(|_| obstacles.is_empty());
    let mut broken: Vec<(String, String)> = (broken.into_iter().chain(obstacles))
        .map(|error: FileError| (name_of(error.path()), error.to_string()))
        .collect();

    let mut outcomes: Vec<Outcome> = Vec::new();
    let trials = with_progress(|progress| experiment.run(&Runner::new(progress)));
    for Trial { name, subject, result } in trials.unwrap_or_default() {
        match result {
            Ok(outcome) => outcomes.push(outcome),
            Err(TrialError::Unreadable(message)) => broken.push((name, message)),
            Err(error) => {
                broken.push((name, FileError::new(&paths[subject], error.to_string()).to_string()))
            }
        }
    }
    if !has_runs && broken.is_empty() {
        let path = &arguments.scenario[0];
        let error = FileError::new(path, "There is nothing to run; give a speed above 0");
        broken.push((name_of(path), error.to_string()));
    }
    // A fault in a library is met once for each scenario.
    let errors: BTreeSet<&String> = broken.iter().map(|(_, error)| error).collect();
    errors.iter().for_each(|error| complain("error", error));

    let records = records_of(&outcomes, baseline.as_ref(), arguments);
    let comparisons = records.iter().map(|it| Some(baseline.as_ref()?.compare(it)));
    let file_name = |path: &Path| Some(path.file_name()?.display().to_string());
    let project = paths.first().and_then(|it| ProjectFolder::containing(it));
    let report = Report {
        runs: outcomes.iter().zip(comparisons).collect(),
        errors: broken.iter().map(|(name, error)| (name.as_str(), error.to_string())).collect(),
        tolerance: arguments.tolerance,
        project: project.and_then(|it| file_name(it.absolute().root())),
        baseline: baseline_path.and_then(file_name),
        wants_renewing: baseline.as_ref().is_some_and(Baseline::wants_renewing),
        vanished: vanished.unwrap_or_default(),
    };
    let write =
        |status: Status| outputs.write(&report, &records, cases.len(), baseline_path, status);
    if outcomes.is_empty() && !broken.is_empty() {
        return write(Status::Unusable).map(|()| Status::Unusable);
    }
    let status = match report.runs.iter().all(|run| report.passes(run)) {
        _ if !broken.is_empty() => Status::Unusable,
        true => Status::Fine,
        false => Status::Failed,
    };
    // The results are shown even if a file cannot be written.
    let written = write(status);
    if arguments.json { print(&json(&report, arguments)) } else { print(&text(&report)) }?;
    written.map(|()| status)
}

/// Says what is amiss with a baseline, and returns the names of its runs that are no longer made.
fn review(baseline: &Baseline, path: &Path, arguments: &Arguments, names: &[&str]) -> Vec<String> {
    if baseline.wants_renewing() {
        let note = "It records no spread and no inputs, so noise may fail a run and no cause is \
                    given; renew it with --save-baseline";
        complain("note", &FileError::new(path, note));
    }
    // Who names the files to run knows that there are others.
    let has_folder = arguments.scenario.iter().any(|it| it.is_dir());
    let vanished = if has_folder { baseline.vanished(names) } else { Vec::new() };
    for name in &vanished {
        complain("warning", &format!("The baseline has {name:?}, which was not run"));
    }
    vanished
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

/// Baselines go by name, so a project's scenario has the same one whichever others are run with it,
/// and whether or not they can be read.
fn names_of(paths: &[PathBuf]) -> Vec<String> {
    let mut listings: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    let in_project = |path: &PathBuf| {
        let listed = ProjectFolder::containing(path).map(|it| {
            &*listings.entry(it.root().to_owned()).or_insert_with(|| it.scenarios().files)
        });
        let namesakes: Vec<&PathBuf> =
            listed.into_iter().flatten().filter(|it| name_of(it) == name_of(path)).collect();
        let mut names = vec![
            name_of(path);
            namesakes.iter().position(|it| is_same_file(it, path)).unwrap_or(0) + 1
        ];
        tell_apart(&mut names);
        names.pop().unwrap_or_default()
    };
    let mut names: Vec<String> = paths.iter().map(in_project).collect();
    tell_apart(&mut names);
    names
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
        complain("warning", &"--set speed is passed over; write --crashes=SPEED,SPEED");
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

fn read_baseline(path: &Path) -> Result<Baseline, FileError> {
    if !path.exists() {
        return Err(FileError::new(
            path,
            "There is no such baseline; make one with --save-baseline",
        ));
    }
    load_baseline(path)
}

fn json(report: &Report<'_>, arguments: &Arguments) -> Value {
    let mut runs = Vec::new();
    for (outcome, comparison) in &report.runs {
        let mut json = report::run_json(outcome);
        json["stand"] = report::stand_json(&outcome.stand(&Progress::default()));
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
    let count = report.runs.len() + report.errors.len();
    if count != 1 {
        blocks.push(format!(
            "{} of {} passed",
            report.runs.iter().filter(|run| report.passes(run)).count(),
            count
        ));
    }
    blocks.join("\n\n")
}
