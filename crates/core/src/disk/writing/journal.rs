//! The file that marks a save in progress in one folder.
//!
//! A journal is both a lock, which makes other processes wait, and a list of the files that are being
//! replaced. The system releases the lock of a process that is killed. Whoever next reads or writes
//! in that folder finds the journal unlocked, and puts the old files back.
//!
//! A save that spans several folders has a journal in each. The first folder's is the primary one, and
//! emptying it is the single step that makes the whole save final.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::disk::{LARGEST_FILE, fingerprint::fingerprint_of_file, paths::resolved};

const JOURNAL_FILE: &str = ".blastlab-saving";

/// What a journal's file holds, as JSON.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct JournalPlan {
    /// The save's id, which is the same in all of its journals.
    pub save: Uuid,
    /// The primary journal's folder, relative to this one. `None` in the primary journal.
    pub primary: Option<OsString>,
    /// In the primary journal, the folders of the others, relative to this one.
    pub secondaries: Vec<OsString>,
    pub entries: Vec<JournalEntry>,
}

/// One file that is written or deleted.
#[derive(Serialize, Deserialize)]
pub(super) struct JournalEntry {
    pub name: OsString,
    /// The file's fingerprint before the save. `None` if there was no such file.
    pub before: Option<u64>,
    /// The file's fingerprint after the save. `None` if it is deleted.
    pub after: Option<u64>,
}

/// A folder's journal, locked by this process until it is dropped.
pub(super) struct Journal {
    folder: PathBuf,
    file: File,
    plan: JournalPlan,
}

impl Journal {
    /// Waits until no other process is saving in `folder`, and locks it.
    pub fn begin(folder: &Path) -> io::Result<Self> {
        let path = folder.join(JOURNAL_FILE);
        loop {
            match File::create_new(&path) {
                // A reader may have found the journal before it was locked, and deleted it.
                Ok(file) if lock_if_still_at(&file, &path)? => {
                    return Ok(Self {
                        folder: folder.to_owned(),
                        file,
                        plan: JournalPlan::default(),
                    });
                }
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::AlreadyExists => recover(folder, None)?,
                Err(error) => return Err(error),
            }
        }
    }

    /// Puts the plan on the disk. No file that it lists may be staged before that.
    pub fn record(&mut self, plan: JournalPlan) -> io::Result<()> {
        self.plan = plan;
        self.file.write_all(&serde_json::to_vec(&self.plan)?)?;
        self.file.sync_all()
    }

    /// Where the new content of the entry at `index` waits to be renamed into place.
    pub fn staged(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{JOURNAL_FILE}.{index}.new"))
    }

    /// Where the old content of the entry at `index` is kept until the save is final.
    pub fn backup(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{JOURNAL_FILE}.{index}.old"))
    }

    /// Puts back each file that the save has replaced. A file that someone has changed since stays.
    pub fn roll_back(&self) -> io::Result<()> {
        for (index, entry) in self.plan.entries.iter().enumerate() {
            // Only the name counts, so that a journal that came with a download cannot reach outside.
            let Some(name) = Path::new(&entry.name).file_name() else { continue };
            let target = self.folder.join(name);
            if entry.before == entry.after || fingerprint_of_file(&target) != entry.after {
                continue;
            }
            if self.backup(index).is_file() {
                fs::rename(self.backup(index), &target)?;
            } else if entry.before.is_none() {
                fs::remove_file(&target)?;
            }
        }
        Ok(())
    }

    /// Makes the save final, if this is its primary journal. The backups are of no more use after that.
    pub fn mark_final(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.sync_all()
    }

    /// Deletes the staged files, the backups and the journal itself.
    pub fn close(self) -> io::Result<()> {
        let prefix = format!("{JOURNAL_FILE}.");
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_file(self.folder.join(JOURNAL_FILE))
    }
}

/// Waits for a save in the folder of `path` to end, or undoes one that was killed. Call this before
/// `path` is read.
pub fn undo_interrupted_save(path: &Path) {
    let real = resolved(path);
    let folder = if real.is_dir() { Some(real.as_path()) } else { real.parent() };
    if let Some(folder) = folder {
        // Someone who may only read the folder can still open its files, each of which is whole.
        let _ = recover(folder, None);
    }
}

/// Removes the folder's journal, if it has one: waits for its process, and rolls its save back
/// unless that is final. `unfinished` is the save whose primary journal the caller holds, if any.
fn recover(folder: &Path, unfinished: Option<Uuid>) -> io::Result<()> {
    let path = folder.join(JOURNAL_FILE);
    match fs::symlink_metadata(&path) {
        Ok(metadata) if metadata.is_file() => {}
        Ok(_) => return Err(io::Error::other(format!("{JOURNAL_FILE} is in the way"))),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
    }
    // Network file systems lock only what is open for writing, but a teammate's journal may be read-only.
    let opened = File::options().read(true).write(true).open(&path).or_else(|_| File::open(&path));
    let file = match opened {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    if !lock_if_still_at(&file, &path)? {
        return Ok(());
    }

    let plan = read_plan(&file)?;
    let is_final = match &plan.primary {
        Some(primary) if unfinished != Some(plan.save) => {
            !holds_journal_of(&folder.join(primary), plan.save)?
        }
        _ => false,
    };
    // Once the primary journal is gone, the others would take the save for final.
    for secondary in &plan.secondaries {
        let Ok(secondary) = fs::canonicalize(folder.join(secondary)) else { continue };
        // Every process locks folders in the order of their paths, so that none waits in a circle.
        if secondary.as_path() > folder {
            recover(&secondary, Some(plan.save))?;
        }
    }
    let journal = Journal { folder: folder.to_owned(), file, plan };
    if !is_final {
        journal.roll_back()?;
    }
    journal.close()
}

/// A journal that is empty or cut off lists nothing: its save either is final or had not begun.
fn read_plan(file: &File) -> io::Result<JournalPlan> {
    let mut bytes = Vec::new();
    file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes).unwrap_or_default())
}

fn holds_journal_of(folder: &Path, save: Uuid) -> io::Result<bool> {
    let path = folder.join(JOURNAL_FILE);
    Ok(path.is_file() && read_plan(&File::open(path)?)?.save == save)
}

/// Waits for the lock. Returns false if the process that held it has deleted the file.
fn lock_if_still_at(file: &File, path: &Path) -> io::Result<bool> {
    match file.lock() {
        // Without locks a save is still whole, though two at once are not kept apart.
        Err(error) if error.kind() == ErrorKind::Unsupported => {}
        other => other?,
    }
    let locked = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|present| present == locked))
}
