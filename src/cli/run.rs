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
};
use crate::{
    formats::{Content, FileError, Listing, ProjectFolder, is_same_file, load_baseline, open},
    progress::Progress,
    report::{self, Report},
    study::{
        Baseline, Case, Crashes, Experiment, ExperimentAxis, Outcome, Runner, Trial, TrialError,
        tell_apart,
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
    /// Compare with a saved baseline, or with what --json printed; a change beyond the tolerance fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How far a figure may be from the baseline's
    #[arg(long, value_name = "PERCENT", default_value_t = Baseline::USUAL_TOLERANCE, value_parser = percent)]
    tolerance: f64,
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
        Ok(case)
    };
    let subjects = names_of(&paths).into_iter().zip(paths.iter().map(prepare)).collect();
    let mut experiment = Experiment::new(subjects, crashes(arguments).as_slice());
    let cases: Vec<Case> = experiment.cases().cloned().collect();

    // What would spoil the results is found before any time is spent on them.
    let (mut outputs, baseline_path) = (arguments.outputs.clone(), arguments.baseline.as_deref());
    let mut obstacles =
        outputs.drop_refused([paths.clone(), inputs.files].concat(), baseline_path, &cases);
    let baseline =
        baseline_path.and_then(|it| read_baseline(it).map_err(|it| obstacles.push(it)).ok());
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
    if outcomes.is_empty() && broken.is_empty() {
        let path = &arguments.scenario[0];
        let error = FileError::new(path, "There is nothing to run; give a speed above 0");
        broken.push((name_of(path), error.to_string()));
    }
    // A fault in a library is met once for each scenario.
    let errors: BTreeSet<&String> = broken.iter().map(|(_, error)| error).collect();
    errors.iter().for_each(|error| complain("error", error));

    let mut report = Report::new(outcomes.iter(), baseline.as_ref(), arguments.tolerance);
    report.errors = broken.iter().map(|(name, error)| (name.as_str(), error.to_string())).collect();
    let write = |status: Status| outputs.write(&report, cases.len(), baseline_path, status);
    if outcomes.is_empty() {
        return write(Status::Unusable).map(|()| Status::Unusable);
    }
    if let Some(baseline) = baseline.filter(|_| arguments.scenario.iter().any(|it| it.is_dir())) {
        for run in
            baseline.runs.iter().filter(|run| outcomes.iter().all(|it| it.name() != run.scenario))
        {
            complain("warning", &format!("The baseline has {:?}, which was not run", run.scenario));
        }
    }
    let status = match report.runs.iter().all(|run| report.passes(run)) {
        _ if !broken.is_empty() => Status::Unusable,
        true => Status::Fine,
        false => Status::Failed,
    };
    // The results are shown even if a file cannot be written.
    let written = write(status);
    if arguments.json { print(&json(&report)) } else { print(&text(&report)) }?;
    written.map(|()| status)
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

fn json(report: &Report<'_>) -> Value {
    let mut runs = Vec::new();
    for (outcome, comparison) in &report.runs {
        let mut json = report::run_json(outcome);
        json["stand"] = report::stand_json(&outcome.stand(&Progress::default()));
        comparison
            .iter()
            .for_each(|it| json["baseline"] = report::comparison_json(it, report.tolerance));
        runs.push(json);
    }
    if runs.len() == 1 && report.errors.is_empty() { runs.remove(0) } else { runs.into() }
}

fn text(report: &Report<'_>) -> String {
    let mut blocks: Vec<String> =
        report.runs.iter().map(|(outcome, _)| report::run_text(outcome)).collect();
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
    if count > 1 {
        blocks.push(format!(
            "{} of {} passed",
            report.runs.iter().filter(|run| report.passes(run)).count(),
            count
        ));
    }
    blocks.join("\n\n")
}
