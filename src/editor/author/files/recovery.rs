//! Keeps a copy of unsaved edits, so that they come back after a crash.
//!
//! Each running editor locks a file of its own. A draft whose lock is free was left by an editor that
//! did not end properly.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use blastlab_core::{diagnostic::FileError, disk::Transaction};
use egui::Context;

use crate::editor::{
    job::{Job, JobError},
    workspace::{Draft, DraftSource, Workspace},
};

/// Seconds from one draft to the next, while edits go on.
const INTERVAL: f64 = 1.0;

pub(crate) struct Recovery {
    /// This editor's draft.
    file: PathBuf,
    _lock: File,
    /// The documents that the draft was last brought up to date with.
    written: Option<DraftSource>,
    /// When a draft was last begun, in seconds by egui's clock.
    written_at: f64,
    job: Option<Job<Result<(), JobError>>>,
}

/// A draft that another editor has left.
pub(crate) struct AbandonedDraft {
    pub file: PathBuf,
    /// The documents whose edits the draft holds.
    pub edited_names: Vec<String>,
    pub age: Duration,
}

impl Recovery {
    pub fn start(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder)
            .map_err(|error| FileError::io(folder, "Cannot be made", &error))?;
        let file = folder.join(format!("{}.json", uuid::Uuid::new_v4()));
        let lock =
            try_lock(&file).ok_or_else(|| FileError::new(folder, "No file can be locked in it"))?;
        Ok(Self { file, _lock: lock, written: None, written_at: f64::MIN, job: None })
    }

    /// The drafts that other editors have left, newest first.
    pub fn abandoned_drafts(&self) -> Vec<AbandonedDraft> {
        let Some(Ok(entries)) = self.file.parent().map(fs::read_dir) else { return Vec::new() };
        // A draft and its lock both give the draft's path.
        let mut files: BTreeSet<PathBuf> =
            entries.flatten().map(|entry| entry.path().with_extension("json")).collect();
        files.remove(&self.file);

        let mut drafts: Vec<AbandonedDraft> =
            files.into_iter().filter_map(abandoned_draft).collect();
        drafts.sort_by_key(|draft| draft.age);
        drafts
    }

    /// Keeps the draft up to date. Fails once for each draft that could not be written.
    pub fn update(&mut self, window: &Context, workspace: &Workspace) -> Result<(), JobError> {
        let result = Job::finish_fallible(&mut self.job).unwrap_or(Ok(()));
        let is_up_to_date =
            self.written.as_ref().is_some_and(|written| written.is_up_to_date(workspace));
        if self.job.is_none() && !is_up_to_date {
            self.write_when_due(window, workspace);
        }
        result
    }

    fn write_when_due(&mut self, window: &Context, workspace: &Workspace) {
        if !workspace.has_edits() {
            self.written = Some(workspace.draft_source());
            // There may be no draft yet.
            let _ = fs::remove_file(&self.file);
            return;
        }
        let now = window.input(|input| input.time);
        if now < self.written_at + INTERVAL {
            window.request_repaint_after(Duration::from_secs_f64(INTERVAL / 2.0));
            return;
        }

        let source = workspace.draft_source();
        let file = self.file.clone();
        self.written = Some(source.clone());
        self.written_at = now;
        self.job = Some(Job::spawn(window, move |_| write(&source, &file)));
    }

    /// Opens another editor's draft. It becomes this editor's own, so there is no moment without a copy.
    pub fn take_over(&mut self, file: &Path) -> Result<Workspace, FileError> {
        let _lock = try_lock(file)
            .ok_or_else(|| FileError::new(file, "Another editor has taken these edits"))?;
        let workspace = Workspace::from_draft(&read(file)?, file)?;
        self.wait_for_writing();
        fs::rename(file, &self.file)
            .map_err(|error| FileError::io(file, "Cannot be taken over", &error))?;
        remove(file);
        Ok(workspace)
    }

    /// Removes the draft. When the editor ends in good order, the user has saved or given up the edits.
    pub fn end(mut self) {
        self.wait_for_writing();
        remove(&self.file);
    }

    fn wait_for_writing(&mut self) {
        if let Some(job) = self.job.take() {
            job.wait();
        }
    }
}

/// Removes a draft, unless another editor is taking it over just now.
pub(super) fn discard(draft: &Path) {
    if let Some(_lock) = try_lock(draft) {
        remove(draft);
    }
}

/// `None` if the draft's editor still runs, or the draft cannot be read. A lock without a draft is removed.
fn abandoned_draft(file: PathBuf) -> Option<AbandonedDraft> {
    let _lock = try_lock(&file)?;
    let Ok(modified) = fs::metadata(&file).and_then(|metadata| metadata.modified()) else {
        remove(&file);
        return None;
    };
    let edited_names = read(&file).ok()?.edited_names();
    Some(AbandonedDraft { file, edited_names, age: modified.elapsed().unwrap_or_default() })
}

/// The lock is held until the file is dropped.
fn try_lock(draft: &Path) -> Option<File> {
    let file = File::create(draft.with_extension("lock")).ok()?;
    file.try_lock().ok()?;
    Some(file)
}

fn remove(draft: &Path) {
    // What cannot be removed is offered again at the next start, which does no harm.
    let _ = fs::remove_file(draft);
    let _ = fs::remove_file(draft.with_extension("lock"));
}

fn write(source: &DraftSource, file: &Path) -> Result<(), JobError> {
    let mut transaction = Transaction::default();
    transaction.write(file, serde_json::to_vec(&source.to_draft(file)?)?);
    Ok(transaction.commit()?)
}

fn read(file: &Path) -> Result<Draft, FileError> {
    let bytes = fs::read(file).map_err(|error| FileError::io(file, "Cannot be read", &error))?;
    serde_json::from_slice(&bytes).map_err(|error| FileError::new(file, error.to_string()))
}
