//! The files that `run` writes.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    disk::{OutputOwner, SealPlace, Transaction, is_same_file},
    formats::FileKind,
    project::{OutputGuard, OutputKind},
    report::{self, Report},
    study::Baseline,
};

use crate::cli::{
    gui::OffscreenRenderer,
    output::{CommandError, warn_about},
    writing::ReplaceFlag,
};

/// The width and the height of `--png`, in pixels.
const PICTURE_SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, clap::Args)]
pub(super) struct OutputFlags {
    /// Write the health, bonds, damage and cover of every tick to this file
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
    replace: ReplaceFlag,
    /// True if each picture has its run's name in its file's name. [`Self::reserve`] sets this.
    #[arg(skip)]
    has_several_pictures: bool,
}

impl OutputFlags {
    /// Reserves each output for the runs called `run_names`. An output that must not or cannot be written
    /// is dropped, and its error returned. `baseline` is the one that the runs are compared with.
    pub fn reserve(
        &mut self,
        mut inputs: Vec<PathBuf>,
        baseline: Option<&Path>,
        run_names: &[&str],
    ) -> (OutputGuard, Vec<FileError>) {
        // The baseline is protected like any other input, unless it is to be read and then renewed.
        if let Some(baseline) = baseline
            && !self.renews(baseline)
        {
            inputs.push(baseline.to_owned());
        }
        // A build's reports are its own whichever scenarios it runs, so the owner has no subject.
        let mut guard =
            OutputGuard::new(&inputs, OutputOwner::new("run", ""), self.replace.permission());
        let mut errors = Vec::new();

        self.has_several_pictures = run_names.len() > 1;
        if let Some(png) = &self.png {
            for name in run_names {
                errors
                    .extend(guard.reserve(&self.picture_path(png, name), OutputKind::Report).err());
            }
        }
        if !errors.is_empty() {
            self.png = None;
        }

        for (output, writing) in [
            (&mut self.save_baseline, OutputKind::Document(Baseline::KIND)),
            (&mut self.csv, OutputKind::Report),
            (&mut self.html, OutputKind::Report),
            (&mut self.junit, OutputKind::Report),
            (&mut self.markdown, OutputKind::Report),
        ] {
            if let Some(path) = output
                && let Err(error) = guard.reserve(path, writing)
            {
                errors.push(error);
                *output = None;
            }
        }
        (guard, errors)
    }

    /// True if an output has figures for every tick, and not only for the end.
    pub fn show_every_tick(&self) -> bool {
        self.csv.is_some() || self.html.is_some()
    }

    /// True if `--save-baseline` names the file `baseline`.
    pub fn renews(&self, baseline: &Path) -> bool {
        let saved = self.save_baseline.as_ref();
        saved.is_some_and(|saved| saved == baseline || is_same_file(saved, baseline))
    }

    /// Where the picture of one run goes, if `--png` is `png`.
    fn picture_path(&self, png: &Path, run_name: &str) -> PathBuf {
        if !self.has_several_pictures {
            return png.to_owned();
        }
        let stem = png.file_stem().unwrap_or_default().display();
        png.with_file_name(format!("{stem}-{}.png", run_name.replace('/', "-")))
    }

    /// Adds the reports to the transaction. They are written even if nothing ran, or a build would go on
    /// showing those of the last run that worked.
    pub fn put_reports(
        &self,
        report: &Report<'_>,
        guard: &OutputGuard,
        transaction: &mut Transaction,
    ) -> Result<(), CommandError> {
        if let Some(path) = &self.junit {
            guard.put(transaction, path, report::junit(report)?.into_bytes(), SealPlace::Markup);
        }
        if let Some(path) = &self.markdown {
            guard.put(transaction, path, report::markdown(report).into_bytes(), SealPlace::Markup);
        }
        if let Some(path) = &self.html {
            let mut renderer = OffscreenRenderer::open();
            if let Err(cause) = &renderer
                && !report.runs.is_empty()
            {
                warn_about(path, [format!("The report has no pictures. {cause}")]);
            }
            let page =
                report::html(report, |outcome| renderer.as_mut().ok()?.before_and_after(outcome));
            guard.put(transaction, path, page.into_bytes(), SealPlace::Markup);
        }
        if let Some(path) = &self.csv
            && !report.runs.is_empty()
        {
            guard.put(
                transaction,
                path,
                report::history_csv(&report.outcomes())?,
                SealPlace::Record,
            );
        }
        Ok(())
    }

    /// Adds the picture of each run to the transaction.
    pub fn put_pictures(
        &self,
        report: &Report<'_>,
        guard: &OutputGuard,
        transaction: &mut Transaction,
    ) -> Result<(), CommandError> {
        let Some(png) = &self.png else { return Ok(()) };
        if report.runs.is_empty() {
            return Ok(());
        }
        let mut renderer =
            OffscreenRenderer::open().map_err(|error| FileError::new(png, error.to_string()))?;
        for outcome in report.outcomes() {
            let bytes = renderer.png_of_end(outcome, PICTURE_SIZE)?;
            guard.put(transaction, &self.picture_path(png, outcome.name()), bytes, SealPlace::Png);
        }
        Ok(())
    }
}
