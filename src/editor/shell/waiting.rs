//! A dialog that shows the progress of some work, and then sends the command that the work returns.

use blastlab_geometry::Progress;
use egui::{Context, Ui};

use super::{
    command::Command,
    dialog::{self, Answer, Dialog},
};
use crate::editor::{
    job::{Job, JobError},
    widgets,
    workspace::Workspace,
};

pub(crate) struct WaitingDialog {
    title: String,
    job: Option<Job<Result<Command, JobError>>>,
    error: Option<JobError>,
}

impl WaitingDialog {
    pub fn spawn(
        window: &Context,
        title: String,
        work: impl FnOnce(&Progress) -> Result<Command, JobError> + Send + 'static,
    ) -> Self {
        Self { title, job: Some(Job::spawn(window, work)), error: None }
    }
}

impl Dialog for WaitingDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        match Job::finish_fallible(&mut self.job) {
            Some(Ok(command)) => return Some(Answer::Do(command)),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }

        ui.heading(&self.title);
        if let Some(error) = &self.error {
            widgets::problem(ui, &error.to_string());
            return dialog::dismiss_button(ui, "Close");
        }
        let progress = self.job.as_ref().map_or(0.0, Job::progress);
        widgets::progress_bar(ui, progress, ui.available_width());
        dialog::cancel_job_button(ui)
    }

    fn running_job(&self) -> Option<&str> {
        if self.job.is_some() { Some(&self.title) } else { None }
    }
}
