use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    inputs::{Changes, name_of, prepare},
    output::{Failure, Status, complain, print, with_progress},
    pictures::Darkroom,
};
use crate::{
    formats::{FileError, ProjectFolder, is_same_file, load_baseline, write_output},
    report::{self, Report},
    study::{Baseline, Case, Crashes, Outcome, run_all},
};

const PICTURE_SIZE: [u32; 2] = [1280, 720];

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
    /// Write the health, bonds and damage of every tick to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a picture of the end of the run; with several scenarios, each adds its name to the file's
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write a report with plots, heatmaps and pictures, all in one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the expectations' results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Compare with a saved baseline, or with what --json printed; a change beyond the tolerance fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How far a figure may be from the baseline's
    #[arg(long, value_name = "PERCENT", default_value_t = Baseline::USUAL_TOLERANCE, value_parser = percent)]
    tolerance: f64,
    /// Write the results as a baseline
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("Give a percentage from 0 to 100")
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let Arguments { csv, png, html, junit, save_baseline, .. } = arguments;
    let outputs: Vec<&PathBuf> =
        [csv, png, html, junit, save_baseline].into_iter().flatten().collect();
    refuse_clashes(arguments, &outputs)?;
    let scenarios_at = |path: &PathBuf| {
        Some(ProjectFolder::at(path).scenarios())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| vec![path.clone()])
    };
    let paths: Vec<PathBuf> = arguments.scenario.iter().flat_map(scenarios_at).collect();
    let (mut cases, mut sources, mut broken) = (Vec::new(), Vec::new(), Vec::new());
    for path in &paths {
        match prepare(path, &arguments.changes, &outputs) {
            Ok(case) => {
                cases.extend(
                    arguments.crashes.as_deref().map_or_else(
                        || vec![case.clone()],
                        |speeds| crashes_at(speeds).cases(&case),
                    ),
                );
                sources.resize(cases.len(), path);
            }
            Err(error) if outputs.iter().any(|it| *it == error.path()) => return Err(error.into()),
            Err(error) => broken.push((name_of(path), error)),
        }
    }
    Case::tell_apart(&mut cases);
    let baseline = arguments.baseline.as_deref().map(read_baseline).transpose()?;

    let mut outcomes: Vec<Outcome> = Vec::new();
    for (result, path) in
        with_progress(|progress| run_all(&cases, progress)).into_iter().flatten().zip(sources)
    {
        match result {
            Ok(outcome) => outcomes.push(outcome),
            Err(error) => broken.push((name_of(path), FileError::new(path, error.to_string()))),
        }
    }
    // A fault in a library is met once for each scenario.
    let errors: BTreeSet<String> = broken.iter().map(|(_, error)| error.to_string()).collect();
    errors.iter().for_each(|error| complain("error", error));
    if outcomes.is_empty() {
        return if errors.is_empty() {
            Err("There is nothing to run; give a speed above 0".into())
        } else {
            Ok(Status::Unusable)
        };
    }

    let mut report = Report::new(outcomes.iter(), baseline.as_ref(), arguments.tolerance);
    report.errors = broken.iter().map(|(name, error)| (name.as_str(), error.to_string())).collect();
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
    let written = write_files(arguments, &report, status);
    if arguments.json { print(&json(&report)) } else { print(&text(&report)) }?;
    written.map(|()| status)
}

fn crashes_at(speeds: &[f64]) -> Crashes {
    let usual = Crashes::default();
    if speeds.is_empty() { usual } else { Crashes { speeds: speeds.to_vec(), ..usual } }
}

fn refuse_clashes(arguments: &Arguments, outputs: &[&PathBuf]) -> Result<(), FileError> {
    for (index, &output) in outputs.iter().enumerate() {
        let is_the_baseline =
            arguments.baseline.as_ref().is_some_and(|it| is_same_file(it, output));
        if outputs[..index].contains(&output)
            || (is_the_baseline && arguments.save_baseline.as_ref() != Some(output))
        {
            return Err(FileError::new(
                output,
                "This file is named twice; give each output its own",
            ));
        }
    }
    Ok(())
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

fn write_files(arguments: &Arguments, report: &Report<'_>, status: Status) -> Result<(), Failure> {
    let outcomes = report.outcomes();
    if let Some(path) = &arguments.csv {
        write_output(path, report::history_csv(&outcomes)?)?;
    }
    if let Some(path) = &arguments.junit {
        write_output(path, report::junit(report).into_bytes())?;
    }
    if let Some(path) = &arguments.save_baseline {
        // Or the next try would find no difference.
        if status != Status::Fine
            && arguments.baseline.as_ref().is_some_and(|it| is_same_file(it, path))
        {
            complain(
                "note",
                &FileError::new(
                    path,
                    "It is kept, as the run failed; to accept the change, leave out --baseline",
                ),
            );
        } else {
            write_output(path, report::baseline_bytes(&outcomes))?;
        }
    }
    if arguments.html.is_none() && arguments.png.is_none() {
        return Ok(());
    }
    let mut darkroom = Darkroom::open();
    if let Some(path) = &arguments.html {
        if let Err(cause) = &darkroom {
            complain(
                "warning",
                &FileError::new(path, format!("The report has no pictures. {cause}")),
            );
        }
        write_output(
            path,
            report::html(report, |it| darkroom.as_mut().ok()?.before_and_after(it)).into_bytes(),
        )?;
    }
    if let Some(path) = &arguments.png {
        let mut darkroom = darkroom.map_err(|cause| FileError::new(path, cause))?;
        for outcome in &outcomes {
            let own = format!(
                "{}-{}.png",
                path.file_stem().unwrap_or_default().display(),
                outcome.name().replace('/', "-")
            );
            write_output(
                &if outcomes.len() > 1 { path.with_file_name(own) } else { path.clone() },
                darkroom.end_of(outcome, PICTURE_SIZE)?,
            )?;
        }
    }
    Ok(())
}

fn json(report: &Report<'_>) -> Value {
    let mut runs = Vec::new();
    for (outcome, comparison) in &report.runs {
        let mut json = report::run_json(outcome);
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
