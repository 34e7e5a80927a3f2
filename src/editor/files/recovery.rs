//! Keeps a copy of unsaved edits, so that they come back after a crash.
//!
//! Each running editor locks a file of its own. A draft whose lock is free was left by one that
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
    Job, Workspace,
    workspace::{Documents, Draft},
};

/// Seconds from one draft to the next, while edits go on.
const INTERVAL: f64 = 1.0;

pub(crate) struct Recovery {
    file: PathBuf,
    _lock: File,
    written: Option<Documents>,
    written_at: f64,
    job: Option<Job<Result<(), String>>>,
}

/// A draft that another editor has left.
pub(crate) struct Orphan {
    pub file: PathBuf,
    /// The documents whose edits it holds.
    pub names: Vec<String>,
    pub age: Duration,
}

fn lock(draft: &Path) -> Option<File> {
    File::create(draft.with_extension("lock")).ok().filter(|file| file.try_lock().is_ok())
}

fn remove(draft: &Path) {
    // What cannot be removed is offered again at the next start, which does no harm.
    let _ = [draft, &draft.with_extension("lock")].map(fs::remove_file);
}

impl Recovery {
    pub fn start(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder)
            .map_err(|error| FileError::io(folder, "Cannot be made", &error))?;
        let file = folder.join(format!("{}.json", uuid::Uuid::new_v4()));
        Ok(Self {
            _lock: lock(&file)
                .ok_or_else(|| FileError::new(folder, "No file can be locked in it"))?,
            file,
            written: None,
            written_at: f64::MIN,
            job: None,
        })
    }

    /// The drafts that other editors have left, the newest first.
    pub fn offer(&self) -> Option<Vec<Orphan>> {
        let entries = fs::read_dir(self.file.parent()?).ok()?.flatten();
        let files: BTreeSet<PathBuf> =
            entries.map(|entry| entry.path().with_extension("json")).collect();
        let orphan = |file: PathBuf| {
            let _lock = lock(&file)?;
            let Ok(written) = fs::metadata(&file).and_then(|it| it.modified()) else {
                remove(&file);
                return None;
            };
            Some(Orphan {
                names: read(&file).ok()?.names(),
                age: written.elapsed().unwrap_or_default(),
                file,
            })
        };
        let mut orphans: Vec<Orphan> =
            files.into_iter().filter(|it| *it != self.file).filter_map(orphan).collect();
        orphans.sort_by_key(|orphan| orphan.age);
        (!orphans.is_empty()).then_some(orphans)
    }

    /// Returns why a draft could not be written, when that has just happened.
    pub fn follow(&mut self, context: &Context, workspace: &Workspace) -> Option<String> {
        let failure = Job::finish(&mut self.job)
            .and_then(|it| it.unwrap_or_else(|crash| Err(crash.to_string())).err());
        if self.job.is_some() || self.written.as_ref().is_some_and(|it| it.are_those_of(workspace))
        {
            return failure;
        }
        let now = context.input(|input| input.time);
        if now < self.written_at + INTERVAL && workspace.has_edits() {
            context.request_repaint_after(Duration::from_secs_f64(INTERVAL / 2.0));
            return failure;
        }
        let (documents, file) =
            (self.written.insert(workspace.documents()).clone(), self.file.clone());
        if workspace.has_edits() {
            self.written_at = now;
            self.job = Some(Job::spawn(context, move |_| {
                write(&documents, &file).map_err(|error| error.to_string())
            }));
        } else {
            // There may be none yet.
            let _ = fs::remove_file(file);
        }
        failure
    }

    /// The draft becomes this editor's own, so there is no moment without a copy.
    pub fn take_over(&mut self, file: &Path) -> Result<Workspace, FileError> {
        let _lock = lock(file)
            .ok_or_else(|| FileError::new(file, "Another editor has taken these edits"))?;
        let workspace = Workspace::restored(&read(file)?, file)?;
        self.job.take().into_iter().for_each(Job::wait);
        fs::rename(file, &self.file)
            .map_err(|error| FileError::io(file, "Cannot be taken over", &error))?;
        remove(file);
        Ok(workspace)
    }

    /// When the editor ends in good order, the user has saved or given up the edits.
    pub fn end(self) {
        self.job.into_iter().for_each(Job::wait);
        remove(&self.file);
    }
}

fn write(documents: &Documents, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut transaction = Transaction::default();
    transaction.write(file, serde_json::to_vec(&documents.draft(file)?)?);
    Ok(transaction.commit()?)
}

fn read(file: &Path) -> Result<Draft, FileError> {
    let bytes = fs::read(file).map_err(|error| FileError::io(file, "Cannot be read", &error))?;
    serde_json::from_slice(&bytes).map_err(|error| FileError::new(file, error.to_string()))
}

/// Unless another editor is taking it just now.
pub(crate) fn discard(draft: &Path) {
    lock(draft).into_iter().for_each(|_lock| remove(draft));
}
