//! Keeps a copy of unsaved edits, so that they come back after a crash.
//!
//! Each running editor locks a file of its own. A draft whose lock is free was left by one that
//! did not end properly.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use egui::Context;

use super::{
    app::Editor,
    dialogs::Prompt,
    job::Job,
    workspace::{Documents, Draft, Workspace},
};
use crate::formats::{FileError, make_folder, write_atomically};

/// Seconds from one draft to the next, while edits go on.
const INTERVAL: f64 = 1.0;

pub(super) struct Recovery {
    file: PathBuf,
    _lock: File,
    written: Option<Documents>,
    written_at: f64,
    job: Option<Job<Result<(), String>>>,
    /// A draft that another editor left, its file, and the lock that keeps a third from taking it.
    orphan: Option<(Draft, PathBuf, File)>,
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
        make_folder(folder)?;
        let entries = fs::read_dir(folder)
            .map_err(|error| FileError::io(folder, "Cannot be listed", &error))?;
        let locks = entries.flatten().map(|entry| entry.path().with_extension("json"));
        let orphan =
            locks.collect::<std::collections::BTreeSet<_>>().into_iter().find_map(|file| {
                let lock = lock(&file)?;
                match fs::read(&file) {
                    Ok(bytes) => Some((serde_json::from_slice(&bytes).ok()?, file, lock)),
                    Err(_) => fs::remove_file(file.with_extension("lock")).ok().and(None),
                }
            });
        let file = folder.join(format!("{}.json", uuid::Uuid::new_v4()));
        Ok(Self {
            _lock: lock(&file)
                .ok_or_else(|| FileError::new(folder, "No file can be locked in it"))?,
            file,
            written: None,
            written_at: f64::MIN,
            job: None,
            orphan,
        })
    }

    pub fn offer(&self) -> Option<Prompt> {
        self.orphan.as_ref().map(|(draft, ..)| Prompt::Recover(draft.names()))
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

    /// When the editor ends in good order, the user has saved or given up the edits.
    pub fn end(self) {
        self.job.into_iter().for_each(Job::wait);
        remove(&self.file);
    }
}

fn write(documents: &Documents, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
    Ok(write_atomically(file, &serde_json::to_vec(&documents.draft(file)?)?)?)
}

impl Editor {
    pub(super) fn recover(&mut self, restore: bool) -> Result<(), FileError> {
        let Some(recovery) = &mut self.recovery else { return Ok(()) };
        let Some((draft, file, _lock)) = recovery.orphan.take() else { return Ok(()) };
        if restore {
            self.workspace = Workspace::restored(&draft, &file)?;
            // It becomes this editor's own, so there is no moment without a copy.
            fs::rename(&file, &recovery.file)
                .map_err(|error| FileError::io(&file, "Cannot be taken over", &error))?;
            self.show_afresh(true, true);
        }
        remove(&file);
        Ok(())
    }
}
