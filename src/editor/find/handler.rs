use egui::Context;

use super::command::FindCommand;
use crate::editor::{Editor, Page};

impl Editor {
    pub fn execute_find(&mut self, context: &Context, command: FindCommand) {
        let (studies, view, case) = (&mut self.studies, &mut self.view, self.preview.case.clone());
        match command {
            FindCommand::Prepare(property) => {
                (view.page, view.find.property, view.find.second, view.find.limits) =
                    (Page::Find, property, None, [None; 2]);
            }
            FindCommand::Find => {
                if let Some(case) =
                    case.filter(|it| view.library.material < it.library.materials.len())
                {
                    studies.finder.start(context, case, view.library.material, view.find);
                }
            }
            FindCommand::Cancel => studies.finder.job = None,
        }
    }
}
