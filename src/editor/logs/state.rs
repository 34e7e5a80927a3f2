use std::{cmp::Ordering, path::PathBuf};

use crate::{
    editor::Job,
    formats::FileError,
    sections::Channel,
    study::{DamageLog, LogFolder, LogSummary},
};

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
    /// The time cursor, by the log's clock.
    pub time: f64,
    pub is_playing: bool,
    /// The position of the impact that is shown alone.
    pub isolated: Option<usize>,
}

impl OpenLog {
    /// At its end, where all its damage shows.
    pub fn new(path: PathBuf, log: DamageLog) -> Self {
        Self { path, time: log.span()[1], log, is_playing: false, isolated: None }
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
        let location = |it: &LogSummary| it.most_damaged.map(|it| it.name());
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
    pub channel: Channel,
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
