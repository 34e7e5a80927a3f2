use std::{error::Error, path::Path};

use blastlab_core::diagnostic::FileError;
use egui::Context;

use super::{
    command::{CompareCommand, Output},
    set::Set,
};
use crate::editor::{Editor, Page, Prompt};

impl Editor {
    pub fn execute_compare(&mut self, context: &Context, command: CompareCommand) {
        let (studies, view, case) = (&mut self.studies, &mut self.view, self.preview.case.clone());
        match command {
            CompareCommand::Compare(set) => {
                (view.page, view.batch.set) = (Page::Compare, set);
                if !matches!(set, Set::Materials | Set::Crashes) {
                    self.execute_compare(context, CompareCommand::RunBatch);
                }
            }
            CompareCommand::RunBatch => {
                view.entry = 0;
                case.into_iter().for_each(|case| {
                    studies.batch.start(
                        context,
                        &self.workspace,
                        case,
                        view.batch.clone(),
                        view.library.material,
                    )
                });
            }
            CompareCommand::OpenEntry(index) => {
                let Some(opening) = studies.batch.opening_of(index) else { return };
                if self.workspace.scenarios().iter().any(|it| it.is_open && it.opening == opening) {
                    view.page = Page::Preview;
                } else {
                    self.execute(context, opening.into(), None);
                }
            }
            CompareCommand::LoadBaseline(path) => match self.read_baseline(&path) {
                Ok((baseline, _)) => self.studies.batch.set_baseline(Some((
                    path.file_name().unwrap_or_default().display().to_string(),
                    baseline,
                ))),
                Err(error) => self.prompt = Some(Prompt::Error(error)),
            },
            CompareCommand::CloseBaseline => studies.batch.set_baseline(None),
            CompareCommand::Cancel => studies.batch.cancel(),
            CompareCommand::Write(output, path) => match self.write(context, output, &path) {
                Ok(()) if output == Output::Baseline => {}
                written => self.conclude_export(&path, written),
            },
            CompareCommand::SaveBaseline(path, runs) => {
                let saved = self.save_runs(&path, runs);
                self.conclude_export(&path, saved.map_err(Into::into));
            }
        }
    }

    fn conclude_export(&mut self, path: &Path, written: Result<(), Box<dyn Error>>) {
        match written.map_err(|it| it.downcast::<FileError>()) {
            Ok(()) => self.confirm_export(path),
            Err(Ok(error)) => self.prompt = Some(Prompt::Error(*error)),
            Err(Err(other)) => {
                self.prompt = Some(Prompt::Error(FileError::new(path, other.to_string())))
            }
        }
    }
}
