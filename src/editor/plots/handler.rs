use super::{command::PlotCommand, pinned::Pinned};
use crate::editor::Editor;

impl Editor {
    pub fn execute_plot(&mut self, command: PlotCommand) {
        let (studies, view, case) = (&mut self.studies, &mut self.view, self.preview.case.clone());
        match command {
            PlotCommand::Pin => {
                match self.preview.current().filter(|run| run.is_finished()).zip(case) {
                    Some((run, case)) => {
                        let effects = run.effects();
                        studies.pinned =
                            Some(Pinned { case, history: run.history.clone(), effects })
                    }
                    None => view.status.tell("A run can be pinned once it has ended".to_owned()),
                }
            }
            PlotCommand::Unpin => studies.pinned = None,
        }
    }
}
