//! Writes the reports, pictures and tables of the preview and the batch.

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use egui::Context;

use super::{
    batch::Entry,
    command::{CompareCommand, Output},
};
use crate::{
    editor::{Editor, Prompt, Waiting},
    formats::{FileKind, Writing, save_baseline, write_output, write_reproduction},
    report,
    study::{Baseline, Repeats, RunRecord, Runner},
};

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
        } else if output != Output::Reproduction {
            let is_baseline = output == Output::Baseline;
            self.workspace.guard().check(
                path,
                if is_baseline { Writing::Document(Baseline::KIND) } else { Writing::Report },
            )?;
        }
        let mut report = self.studies.batch.report(self.view.batch.tolerance);
        report.project = Some(self.workspace.project_name());
        let renderer = || {
            self.graphics.as_ref().map_err(Clone::clone)?.lock().map_err(|error| error.to_string())
        };
        let outcome =
            || self.preview.outcome().ok_or("The run has not ended yet; try again when it has");
        let bytes = match output {
            Output::Baseline => {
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
                write_reproduction(path, &outcome.case)?;
                let run = report::baseline_json(&outcome, &RunRecord::of(&outcome));
                save_baseline(&path.join("baseline.json"), vec![run])?;
                return Ok(());
            }
        };
        Ok(write_output(path, &bytes)?)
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
