//! A game's logs of vehicle damage: folders of them side by side, and one of them in time.

mod command;
mod folder;
mod list;
mod overview;
mod page;
mod player;

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::FileError,
    project::{load_log, load_logs},
    sections::Channel,
    study::Scoring,
};

use self::{folder::OpenLogFolder, list::LogList, player::LogPlayer};
use crate::editor::{
    job::{Job, JobError},
    preview::heatmap::ChannelChoice,
    shell::{CheckTab, Feature, HandlerContext, LayoutCommand},
};

pub(crate) use self::command::LogCommand;

/// What a job has read.
enum ReadLogs {
    Log(Result<LogPlayer, FileError>),
    /// A folder, with the position among the open ones that it is to take.
    Folder(usize, Box<OpenLogFolder>),
}

#[derive(Default)]
pub(crate) struct LogsPage {
    job: Option<Job<ReadLogs>>,
    /// There are two at most.
    folders: Vec<OpenLogFolder>,
    list: LogList,
    /// The log that was opened last, or why it could not be read.
    player: Option<Result<LogPlayer, JobError>>,
    channel_choice: ChannelChoice,
}

/// Logs have nothing to do with the documents, so they stay open when others are.
impl Feature for LogsPage {}

impl LogsPage {
    /// The positions of each row's folder, and of its log in that folder.
    #[cfg(test)]
    pub fn rows(&self) -> Vec<(usize, usize)> {
        self.list.rows().iter().map(|row| (row.folder, row.log)).collect()
    }

    pub fn handle(&mut self, command: LogCommand, context: &mut HandlerContext<'_>) {
        match command {
            LogCommand::Open(path) if path.is_dir() => self.read_folder(path, 0, context),
            LogCommand::Open(path) => self.read_log(path, context),
            LogCommand::CompareWith(path) => self.read_folder(path, 1, context),
            LogCommand::CloseFolder(position) => {
                if position < self.folders.len() {
                    self.folders.remove(position);
                    self.list.list_rows(&self.folders);
                }
            }
            LogCommand::Cancel => {
                context.status.tell_cancelled("Reading the logs");
                self.job = None;
            }
        }
    }

    fn read_log(&mut self, path: PathBuf, context: &mut HandlerContext<'_>) {
        self.job = Some(Job::spawn(context.window, move |_| {
            ReadLogs::Log(load_log(&path).map(|log| LogPlayer::new(path, log)))
        }));
        context.send(LayoutCommand::ShowCheck(CheckTab::Logs));
    }

    fn read_folder(&mut self, path: PathBuf, position: usize, context: &mut HandlerContext<'_>) {
        let scoring = Scoring::with_bands(context.workspace.configuration.content.severity_bands);
        self.job = Some(Job::spawn(context.window, move |progress| {
            let (summary, errors) = load_logs(&path, &scoring, progress);
            ReadLogs::Folder(position, Box::new(OpenLogFolder { path, summary, errors }))
        }));
        context.send(LayoutCommand::ShowCheck(CheckTab::Logs));
    }

    /// Takes in what has been read.
    pub fn update(&mut self) {
        match Job::finish(&mut self.job) {
            Some(Ok(ReadLogs::Log(player))) => self.player = Some(player.map_err(JobError::from)),
            Some(Ok(ReadLogs::Folder(position, folder))) => {
                self.folders.truncate(position);
                self.folders.push(*folder);
                self.list.list_rows(&self.folders);
            }
            Some(Err(panic)) => self.player = Some(Err(panic.into())),
            None => {}
        }
    }

    /// The channel that shows the open log best, or else most logs of the open folders.
    fn suitable_channel(&self) -> Channel {
        if let Some(Ok(player)) = &self.player {
            return player.suitable_channel();
        }
        let mut shot = 0;
        let mut crashed = 0;
        for log in self.folders.iter().flat_map(|folder| &folder.summary.logs) {
            match log.headline.channel {
                Channel::Beam => shot += 1,
                Channel::Collision if log.headline.location.is_some() => crashed += 1,
                // The vehicle is undamaged.
                Channel::Collision => {}
            }
        }
        if shot > crashed { Channel::Beam } else { Channel::Collision }
    }

    /// The channel that the page's heatmaps show.
    fn channel(&self) -> Channel {
        self.channel_choice.shown(self.suitable_channel())
    }
}
