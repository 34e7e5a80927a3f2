//! Writes the reports, pictures and tables of the preview and the batch.

use std::{
    collections::HashMap,
    error::Error,
    path::{Path, PathBuf},
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{Permission, Transaction, Writing},
    formats::{FileKind, save_baseline},
    project::{Project, load_baseline, outside_images_of, write_reproduction},
    report,
    study::{Baseline, Repeats, RunRecord, Runner},
};
use egui::Context;
use serde_json::Value;

use super::{
    batch::Entry,
    command::{CompareCommand, Output},
};
use crate::editor::{Editor, Prompt, Waiting};

impl Editor {
    pub fn write(
        &mut self,
        context: &Context,
        output: Output,
        path: &Path,
    ) -> Result<(), Box<dyn Error>> {
        let out_of_date = self.studies.batch.why_out_of_date(self.preview.case.as_ref());
        if let Some(why) = out_of_date.filter(|_| Output::OF_A_BATCH.contains(&output)) {
            return Err(format!("There is nothing to save, as {why}; run the batch again").into());
        }
        let mut report =
            self.studies.batch.report(self.view.batch.tolerance, &self.workspace.folder());
        report.project = Some(self.workspace.project_name());
        let renderer = || {
            self.graphics.as_ref().map_err(Clone::clone)?.lock().map_err(|error| error.to_string())
        };
        let outcome =
            || self.preview.outcome().ok_or("The run has not ended yet; try again when it has");
        let bytes = match output {
            Output::Baseline => {
                let mut guard = self.workspace.guard("save", Permission::Dialog);
                guard.reserve(path, Writing::Document(Baseline::KIND))?;
                self.repeat_and_save(context, path.to_owned());
                return Ok(());
            }
            Output::Html => {
                report::html(&report, |it| renderer().ok()?.before_and_after(it)).into_bytes()
            }
            Output::Markdown => report::markdown(&report).into_bytes(),
            Output::Junit => report::junit(&report)?.into_bytes(),
            Output::BatchCsv => report::history_csv(&report.outcomes())?,
            Output::RunCsv => report::history_csv(&[&outcome()?])?,
            Output::Reproduction => {
                let outcome = outcome()?;
                let mut transaction = Transaction::default();
                write_reproduction(&mut transaction, path, &outcome.case, self.home().as_ref())?;
                let run = report::baseline_json(&outcome, &RunRecord::of(&outcome));
                let baseline = path.join("baseline.json");
                save_baseline(&mut transaction, &baseline, vec![run], HashMap::new(), Vec::new());
                transaction.commit()?;
                let left_out = outside_images_of(&outcome.case, self.home().as_ref()).len();
                if left_out > 0 {
                    let images = report::counted(left_out, "image");
                    self.view.status.alert =
                        Some(format!("Exported without {images} from outside the project"));
                }
                return Ok(());
            }
        };
        Ok(self.workspace.write_output(path, Writing::Report, bytes)?)
    }

    /// Reads a baseline, with its runs named as the project's scenarios are. Returns the renames too.
    pub(super) fn read_baseline(
        &self,
        path: &Path,
    ) -> Result<(Baseline, HashMap<String, String>), FileError> {
        let mut baseline = load_baseline(path)?;
        let renamed = match &self.workspace.project {
            Some(folder) => Project::open(folder)?.rename_runs(&mut baseline),
            None => HashMap::new(),
        };
        Ok((baseline, renamed))
    }

    /// After a batch of the whole project, the runs of scenarios that are gone are taken out. The user has
    /// agreed to replace the file.
    pub(super) fn save_runs(&self, path: &Path, runs: Vec<Value>) -> Result<(), FileError> {
        let (mut renamed, mut vanished) = Default::default();
        if let Ok((stored, renames)) = self.read_baseline(path) {
            (renamed, vanished) = (renames, self.studies.batch.missing_from(&stored).0);
        }
        let mut transaction = Transaction::default();
        save_baseline(&mut transaction, path, runs, renamed, vanished);
        transaction.commit()
    }

    fn repeat_and_save(&mut self, context: &Context, path: PathBuf) {
        let mut runs = Vec::from_iter(self.studies.batch.entries.iter().filter_map(Entry::run));
        let title = "Repeating the runs, to find how far they vary by themselves".to_owned();
        self.prompt = Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
            let cases = runs.iter_mut().map(|(outcome, record)| (&outcome.case, record));
            Repeats::USUAL.as_needed(&mut Vec::from_iter(cases), &Runner::new(progress));
            let runs = runs.iter().map(|(outcome, record)| report::baseline_json(outcome, record));
            Ok(CompareCommand::SaveBaseline(path, runs.collect()).into())
        })));
    }
}
