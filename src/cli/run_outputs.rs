//! The files that `run` writes.

use std::path::{Path, PathBuf};

use super::{
    output::{Failure, Status, complain},
    pictures::OffscreenRenderer,
};
use crate::{
    formats::{FileError, FileKind, Guard, Writing, is_same_file, save_baseline, write_output},
    report::{self, Report, counted},
    study::{Baseline, Case, RunRecord},
};

const PICTURE_SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, clap::Args)]
pub(super) struct Outputs {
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
    /// Write a summary in Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write the results into a baseline, which keeps its other runs
    #[arg(long, value_name = "FILE")]
    pub save_baseline: Option<PathBuf>,
}

impl Outputs {
    /// Drops each that must not or cannot be written, and says why. `baseline` is the one that the
    /// runs are compared with.
    pub fn drop_refused(
        &mut self,
        mut inputs: Vec<PathBuf>,
        baseline: Option<&Path>,
        cases: &[Case],
    ) -> Vec<FileError> {
        // A baseline is read first and may then be renewed.
        inputs.extend(baseline.filter(|it| !self.renews(it)).map(Path::to_owned));
        let pictures: Vec<PathBuf> =
            cases.iter().filter_map(|case| self.picture_of(&case.name, cases.len())).collect();
        let Self { csv, png, html, junit, markdown, save_baseline } = self;
        let named = [&*csv, html, junit, markdown, save_baseline].into_iter().flatten();
        let guard =
            Guard { inputs, outputs: named.chain(&pictures).cloned().collect(), has_asked: false };

        let mut errors: Vec<FileError> =
            pictures.iter().filter_map(|path| guard.check(path, Writing::Report).err()).collect();
        png.take_if(|_| !errors.is_empty());
        let reports = [csv, html, junit, markdown].map(|output| (output, Writing::Report));
        for (output, writing) in
            reports.into_iter().chain([(save_baseline, Writing::Document(Baseline::KIND))])
        {
            if let Some(Err(error)) = output.as_deref().map(|path| guard.check(path, writing)) {
                errors.push(error);
                *output = None;
            }
        }
        errors
    }

    fn renews(&self, baseline: &Path) -> bool {
        self.save_baseline.as_ref().is_some_and(|it| it == baseline || is_same_file(it, baseline))
    }

    /// For the run called `name`, which is one of `count`.
    fn picture_of(&self, name: &str, count: usize) -> Option<PathBuf> {
        let path = self.png.as_ref()?;
        let own = format!(
            "{}-{}.png",
            path.file_stem().unwrap_or_default().display(),
            name.replace('/', "-")
        );
        Some(if count > 1 { path.with_file_name(own) } else { path.clone() })
    }

    /// The reports come first and are written even if nothing ran, or a build would go on showing
    /// those of the last run that worked. `records` go with the runs, and `cases` is how many
    /// were tried.
    pub fn write(
        &self,
        report: &Report<'_>,
        records: &[RunRecord],
        cases: usize,
        baseline: Option<&Path>,
        status: Status,
    ) -> Result<(), Failure> {
        if let Some(path) = &self.junit {
            write_output(path, &report::junit(report)?.into_bytes())?;
        }
        if let Some(path) = &self.markdown {
            write_output(path, report::markdown(report).as_bytes())?;
        }
        let outcomes = report.outcomes();
        let mut renderer =
            (self.html.is_some() || self.png.is_some()).then(OffscreenRenderer::open);
        if let (Some(path), Some(renderer)) = (&self.html, &mut renderer) {
            if let (Err(cause), false) = (&renderer, outcomes.is_empty()) {
                complain(
                    "warning",
                    &FileError::new(path, format!("The report has no pictures. {cause}")),
                );
            }
            let page = report::html(report, |it| renderer.as_mut().ok()?.before_and_after(it));
            write_output(path, page.as_bytes())?;
        }
        if outcomes.is_empty() {
            return Ok(());
        }
        if let Some(path) = &self.csv {
            write_output(path, &report::history_csv(&outcomes)?)?;
        }
        if let Some(path) = &self.save_baseline {
            // Or the next try would find no difference.
            let note = if status != Status::Fine && baseline.is_some_and(|it| self.renews(it)) {
                Some(
                    "It is kept, as the run failed; to accept the change, leave out --baseline"
                        .to_owned(),
                )
            } else {
                let runs = outcomes.iter().zip(records);
                let runs = runs.map(|(outcome, record)| report::baseline_json(outcome, record));
                let kept = save_baseline(path, runs.collect())?;
                (kept > 0).then(|| {
                    format!(
                        "It keeps {} from before; delete the file to start afresh",
                        counted(kept, "other run")
                    )
                })
            };
            note.into_iter().for_each(|note| complain("note", &FileError::new(path, note)));
        }
        for outcome in outcomes {
            if let (Some(path), Some(renderer)) =
                (self.picture_of(outcome.name(), cases), &mut renderer)
            {
                let renderer =
                    renderer.as_mut().map_err(|cause| FileError::new(&path, cause.clone()))?;
                write_output(&path, &renderer.end_of(outcome, PICTURE_SIZE)?)?;
            }
        }
        Ok(())
    }
}
