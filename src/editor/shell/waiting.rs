//! A prompt that shows the progress of some work, and then carries out what came of it.

use blastlab_geometry::Progress;
use egui::{Context, Ui};

use super::{
    answer::{Answer, buttons, cancel_button},
    command::Command,
};
use crate::editor::{Job, widgets};

pub(crate) struct Waiting {
    title: String,
    job: Option<Job<Result<Command, String>>>,
    failure: String,
}

impl Waiting {
    pub fn spawn(
        context: &Context,
        title: String,
        work: impl FnOnce(&Progress) -> Result<Command, String> + Send + 'static,
    ) -> Self {
        Self { title, job: Some(Job::spawn(context, work)), failure: String::new() }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        match Job::finish(&mut self.job).map(|it| it.unwrap_or_else(|panic| Err(panic.to_string())))
        {
            Some(Ok(command)) => return Some(Answer::Do(command)),
            Some(Err(cause)) => self.failure = cause,
            None => {}
        }
        ui.heading(&self.title);
        let Some(job) = &self.job else {
            widgets::problem(ui, &self.failure);
            return buttons(ui, [("Close", Answer::Dismiss)]);
        };
        widgets::progress_bar(ui, job.progress.share(), ui.available_width());
        cancel_button(ui)
    }

    /// Its title, unless the work has ended.
    pub fn running_job(&self) -> Option<&str> {
        self.job.as_ref().map(|_| self.title.as_str())
    }
}
