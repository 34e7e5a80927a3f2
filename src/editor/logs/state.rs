use std::{cmp::Ordering, path::PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    formats::OpenedLog,
    sections::{Channel, Location},
    study::{DamageLog, LogFolder, LogImpact, LogSummary, Scoring},
};

use crate::editor::{Job, heatmap::channel_choice::ChannelChoice};

pub(crate) struct OpenFolder {
    pub path: PathBuf,
    pub summary: LogFolder,
    pub errors: Vec<FileError>,
}

impl OpenFolder {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).display().to_string()
    }
}

pub(crate) struct OpenLog {
    pub path: PathBuf,
    pub log: DamageLog,
    pub warnings: Vec<String>,
    /// The channel that shows its worst impact.
    channel: Channel,
    /// The time cursor, by the log's clock.
    pub time: f64,
    pub is_playing: bool,
    /// The position of the impact that is shown alone.
    pub isolated: Option<usize>,
}

impl OpenLog {
    /// At its end, where all its damage shows.
    pub fn new(path: PathBuf, OpenedLog { log, remarks }: OpenedLog) -> Self {
        Self {
            path,
            warnings: remarks.iter().map(|remark| remark.cause().to_owned()).collect(),
            channel: log.headline(&Scoring::default()).channel,
            time: log.span()[1],
            log,
            is_playing: false,
            isolated: None,
        }
    }

    /// The impact that is shown alone.
    pub fn isolated_impact(&self) -> Option<&LogImpact> {
        self.log.impacts.as_ref()?.get(self.isolated?)
    }
}

pub(crate) enum Arrival {
    Log(Result<OpenLog, FileError>),
    /// With the position that it is to take.
    Folder(usize, Box<OpenFolder>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Column {
    File,
    #[default]
    Damage,
    Location,
    Impacts,
}

impl Column {
    /// Names run from A, and figures from the largest.
    fn order(self, a: &LogSummary, b: &LogSummary) -> Ordering {
        let location = |log: &LogSummary| log.headline.location.map(Location::name);
        match self {
            Self::File => a.path.cmp(&b.path),
            Self::Damage => b.overall_damage().total_cmp(&a.overall_damage()),
            Self::Location => location(a).cmp(&location(b)),
            Self::Impacts => b.impacts.cmp(&a.impacts),
        }
    }
}

#[derive(Default)]
pub(crate) struct LogsView {
    pub job: Option<Job<Arrival>>,
    /// Two at most.
    pub folders: Vec<OpenFolder>,
    /// Or why it could not be read.
    pub log: Option<Result<OpenLog, String>>,
    pub choice: ChannelChoice,
    /// And whether it is reversed.
    pub sorting: (Column, bool),
    /// The positions of each row's folder, and of its log in that.
    pub rows: Vec<(usize, usize)>,
}

impl LogsView {
    pub fn follow(&mut self) {
        match Job::finish(&mut self.job) {
            Some(Ok(Arrival::Log(log))) => self.log = Some(log.map_err(|it| it.to_string())),
            Some(Ok(Arrival::Folder(position, folder))) => {
                self.folders.truncate(position);
                self.folders.push(*folder);
                self.sort();
            }
            Some(Err(panic)) => self.log = Some(Err(panic.to_string())),
            None => {}
        }
    }

    /// The channel that shows the open log, or else most logs of the open folders.
    pub fn suitable_channel(&self) -> Channel {
        if let Some(Ok(open)) = &self.log {
            return open.isolated_impact().map_or(open.channel, |impact| impact.channel);
        }
        let (mut shot, mut crashed) = (0, 0);
        for log in self.folders.iter().flat_map(|folder| &folder.summary.logs) {
            match log.headline.channel {
                Channel::Beam => shot += 1,
                Channel::Collision => crashed += usize::from(log.headline.location.is_some()),
            }
        }
        if shot > crashed { Channel::Beam } else { Channel::Collision }
    }

    /// The channel that the page's heatmaps show.
    pub fn channel(&self) -> Channel {
        self.choice.shown(self.suitable_channel())
    }

    pub fn close_folder(&mut self, position: usize) {
        if position < self.folders.len() {
            self.folders.remove(position);
            self.sort();
        }
    }

    /// A second time it is reversed.
    pub fn sort_by(&mut self, column: Column) {
        self.sorting = (column, self.sorting == (column, false));
        self.sort();
    }

    fn sort(&mut self) {
        let (folders, (column, is_reversed)) = (&self.folders, self.sorting);
        let rows_of =
            |folder: usize| (0..folders[folder].summary.logs.len()).map(move |it| (folder, it));
        let log = |&(folder, index): &(usize, usize)| &folders[folder].summary.logs[index];
        self.rows = (0..folders.len()).flat_map(rows_of).collect();
        self.rows.sort_by(|a, b| column.order(log(a), log(b)));
        if is_reversed {
            self.rows.reverse();
        }
    }
}
