use egui::Context;

use super::{batch::Set, command::CompareCommand};
use crate::{
    editor::{Editor, Page, Prompt},
    formats::{FileError, load_baseline},
};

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
            CompareCommand::LoadBaseline(path) => match load_baseline(&path) {
                Ok(baseline) => studies.batch.set_baseline(Some((
                    path.file_name().unwrap_or_default().display().to_string(),
                    baseline,
                ))),
                Err(error) => self.prompt = Some(Prompt::Error(error)),
            },
            CompareCommand::CloseBaseline => studies.batch.set_baseline(None),
            CompareCommand::Cancel => studies.batch.job = None,
            CompareCommand::Write(output, path) => match self.write(output, &path) {
                Ok(()) => self.confirm_export(&path),
                Err(error) => {
                    let error = error.downcast::<FileError>().map_or_else(
                        |other| FileError::new(&path, other.to_string()),
                        |error| *error,
                    );
                    self.prompt = Some(Prompt::Error(error));
                }
            },
        }
    }
}
