//! The files that `run` writes.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Guard, Owner, SealPlace, Transaction, Writing, is_same_file},
    formats::FileKind,
    report::{self, Report},
    study::{Baseline, Case},
};

use super::{
    output::{Failure, tell},
    pictures::OffscreenRenderer,
    writing::Replace,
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
    #[command(flatten)]
    pub replace: Replace,
}

impl Outputs {
    /// Reserves each output. One that must not or cannot be written is dropped, and its error returned.
    /// `baseline` is the one that the runs are compared with.
    pub fn reserve(
        &mut self,
        mut inputs: Vec<PathBuf>,
        baseline: Option<&Path>,
        cases: &[Case],
    ) -> (Guard, Vec<FileError>) {
        // A baseline is read first and may then be renewed.
        inputs.extend(baseline.filter(|it| !self.renews(it)).map(Path::to_owned));
        // A build's reports are its own whichever scenarios it runs, so the owner has no subject.
        let mut guard = Guard::new(&inputs, Owner::new("run", ""), self.replace.permission());

        let mut errors = Vec::new();
        for case in cases {
            if let Some(path) = self.picture_of(&case.name, cases.len()) {
                errors.extend(guard.reserve(&path, Writing::Report).err());
            }
        }
        let Self { csv, png, html, junit, markdown, save_baseline, .. } = self;
        png.take_if(|_| !errors.is_empty());
        let reports = [csv, html, junit, markdown].map(|output| (output, Writing::Report));
        for (output, writing) in
            [(save_baseline, Writing::Document(Baseline::KIND))].into_iter().chain(reports)
        {
            if let Some(Err(error)) = output.as_deref().map(|path| guard.reserve(path, writing)) {
                errors.push(error);
                *output = None;
            }
        }
        (guard, errors)
    }

    /// Whether `--save-baseline` names this file.
    pub fn renews(&self, baseline: &Path) -> bool {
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

    /// Adds the reports to the transaction. They are written even if nothing ran, or a build would go on
    /// showing those of the last run that worked.
    pub fn put_reports(
        &self,
        report: &Report<'_>,
        guard: &Guard,
        transaction: &mut Transaction,
    ) -> Result<(), Failure> {
        if let Some(path) = &self.junit {
            guard.put(transaction, path, report::junit(report)?.into_bytes(), SealPlace::Markup);
        }
        if let Some(path) = &self.markdown {
            guard.put(transaction, path, report::markdown(report).into_bytes(), SealPlace::Markup);
        }
        let outcomes = report.outcomes();
        if let Some(path) = &self.html {
            let mut renderer = OffscreenRenderer::open();
            if let (Err(cause), false) = (&renderer, outcomes.is_empty()) {
                let remark = format!("The report has no pictures. {cause}");
                tell(Diagnostic::warning(FileError::new(path, remark)));
            }
            let page = report::html(report, |it| renderer.as_mut().ok()?.before_and_after(it));
            guard.put(transaction, path, page.into_bytes(), SealPlace::Markup);
        }
        if let Some(path) = self.csv.as_ref().filter(|_| !outcomes.is_empty()) {
            guard.put(transaction, path, report::history_csv(&outcomes)?, SealPlace::Record);
        }
        Ok(())
    }

    /// Adds the picture of each run to the transaction. `cases` is how many runs were tried.
    pub fn put_pictures(
        &self,
        report: &Report<'_>,
        cases: usize,
        guard: &Guard,
        transaction: &mut Transaction,
    ) -> Result<(), Failure> {
        let Some(png) = self.png.as_ref().filter(|_| !report.runs.is_empty()) else {
            return Ok(());
        };
        let mut renderer = OffscreenRenderer::open().map_err(|cause| FileError::new(png, cause))?;
        for outcome in report.outcomes() {
            if let Some(path) = self.picture_of(outcome.name(), cases) {
                guard.put(
                    transaction,
                    &path,
                    renderer.end_of(outcome, PICTURE_SIZE)?,
                    SealPlace::Png,
                );
            }
        }
        Ok(())
    }
}
