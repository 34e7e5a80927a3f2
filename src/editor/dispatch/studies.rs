use egui::Context;

use crate::{
    editor::{
        app::Editor,
        dialogs::Prompt,
        studies::{Pinned, Set, StudyCommand},
        view::Page,
    },
    formats::{FileError, load_baseline},
};

impl Editor {
    pub(super) fn execute_study(&mut self, context: &Context, command: StudyCommand) {
        let (studies, view, case) = (&mut self.studies, &mut self.view, self.preview.case.clone());
        match command {
            StudyCommand::Pin => {
                match self.preview.current().filter(|run| run.is_finished()).zip(case) {
                    Some((run, case)) => {
                        let effects = run.effects();
                        studies.pinned =
                            Some(Pinned { case, history: run.history.clone(), effects })
                    }
                    None => view.status = Some("A run can be pinned once it has ended".to_owned()),
                }
            }
            StudyCommand::Unpin => studies.pinned = None,
            StudyCommand::MakeItStand => self.make_it_stand(),
            StudyCommand::Compare(set) => {
                (view.page, view.batch.set) = (Page::Compare, set);
                if !matches!(set, Set::Materials | Set::Crashes) {
                    self.execute_study(context, StudyCommand::RunBatch);
                }
            }
            StudyCommand::RunBatch => {
                view.entry = 0;
                case.into_iter().for_each(|case| {
                    studies.batch.start(
                        context,
                        &self.workspace,
                        case,
                        view.batch.clone(),
                        view.material,
                    )
                });
            }
            StudyCommand::OpenEntry(index) => {
                let Some(opening) = studies.batch.opening_of(index) else { return };
                if self.workspace.scenarios().iter().any(|it| it.is_open && it.opening == opening) {
                    view.page = Page::Preview;
                } else {
                    self.execute(context, opening.into(), None);
                }
            }
            StudyCommand::LoadBaseline(path) => match load_baseline(&path) {
                Ok(baseline) => studies.batch.set_baseline(Some((
                    path.file_name().unwrap_or_default().display().to_string(),
                    baseline,
                ))),
                Err(error) => self.prompt = Some(Prompt::Error(error)),
            },
            StudyCommand::CloseBaseline => studies.batch.set_baseline(None),
            StudyCommand::PrepareFind(property) => {
                (view.page, view.find.property, view.find.second, view.find.limits) =
                    (Page::Find, property, None, [None; 2]);
            }
            StudyCommand::Find => {
                if let Some(case) = case.filter(|it| view.material < it.library.materials.len()) {
                    studies.finder.start(context, case, view.material, view.find);
                }
            }
            StudyCommand::Cancel if view.page == Page::Find => studies.finder.job = None,
            StudyCommand::Cancel => studies.batch.job = None,
            StudyCommand::Write(output, path) => match self.write(output, &path) {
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

    fn make_it_stand(&mut self) {
        let raises = self.studies.verdict.changes(&self.preview);
        let Some(first) = raises.first() else { return };
        self.workspace.edit_library(None, |library| {
            for raise in &raises {
                if let Some(material) = library.materials.get_mut(raise.material) {
                    material.set(raise.property, raise.value);
                }
            }
        });
        let told: Vec<String> = raises.iter().map(ToString::to_string).collect();
        (self.view.material, self.view.status) =
            (first.material, Some(format!("Raised {}", told.join(", and "))));
    }
}
