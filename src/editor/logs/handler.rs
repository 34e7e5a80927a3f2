use blastlab_core::{
    formats::{load_log, load_logs},
    study::Scoring,
};
use egui::Context;

use super::{
    command::LogCommand,
    state::{Arrival, OpenFolder, OpenLog},
};
use crate::editor::{Editor, Job, Page};

impl Editor {
    pub fn execute_log(&mut self, context: &Context, command: LogCommand) {
        let logs = &mut self.view.logs;
        let (path, position) = match command {
            LogCommand::Open(path) => (path, 0),
            LogCommand::CompareWith(path) => (path, 1),
            LogCommand::CloseFolder(position) => return logs.close_folder(position),
            LogCommand::Cancel => return logs.job = None,
        };
        let bands = self.workspace.configuration.content.severity_bands;
        logs.job = Some(Job::spawn(context, move |progress| {
            if position == 0 && !path.is_dir() {
                return Arrival::Log(load_log(&path).map(|log| OpenLog::new(path, log)));
            }
            let (summary, errors) = load_logs(&path, &Scoring::with_bands(bands), progress);
            Arrival::Folder(position, OpenFolder { path, summary, errors }.into())
        }));
        self.view.page = Page::Logs;
    }
}
