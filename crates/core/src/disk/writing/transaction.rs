//! A change to any number of files, which lands whole or not at all.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock, RwLockWriteGuard},
};

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    journal::{Journal, JournalEntry, JournalPlan},
    streams,
};
use crate::{
    diagnostic::FileError,
    disk::{fingerprint::fingerprint_of_file, paths::resolved, refuse_unwritable},
};

/// Each commit holds this for reading, so that a signal handler can wait for all of them.
static COMMITS: RwLock<()> = RwLock::new(());

/// Returns when no commit is under way. None begins while the result is held.
pub fn wait_for_commits() -> RwLockWriteGuard<'static, ()> {
    COMMITS.write().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file's new bytes from what the file holds once its folder is locked.
type MakeContent = Box<dyn FnOnce(&Path) -> Result<Vec<u8>, FileError>>;

/// Tells whether what is at a path is still as it was when it was read.
type IsUnchanged = Box<dyn Fn(&Path) -> bool>;

enum NewContent {
    Bytes(Arc<Vec<u8>>),
    /// A stretch of [`Transaction::spool`].
    Spooled {
        start: u64,
        length: u64,
        fingerprint: u64,
    },
    Deleted,
}

struct FileChange {
    /// The path as the user named it, for messages.
    path: PathBuf,
    content: NewContent,
}

/// The one call that puts a staged file in its place, or that deletes a file if none is staged.
struct LastStep {
    staged: Option<PathBuf>,
    path: PathBuf,
}

impl LastStep {
    fn take(&self) -> Result<(), FileError> {
        // Renaming over a symbolic link would replace the link.
        let target = resolved(&self.path);
        let result = match &self.staged {
            Some(staged) => fs::rename(staged, target),
            None => fs::remove_file(target),
        };
        result.map_err(|error| cannot_write(&self.path, &error))
    }
}

/// A set of writes and deletions. Nothing reaches the disk before [`Self::commit`].
#[derive(Default)]
pub struct Transaction {
    changes: Vec<FileChange>,
    updates: Vec<(PathBuf, MakeContent)>,
    preconditions: Vec<(PathBuf, IsUnchanged)>,
    /// The folders to be made.
    folders: Vec<PathBuf>,
    streams: Vec<(PathBuf, Arc<Vec<u8>>)>,
    /// A file without a name for content that is too large for memory. A kill leaves nothing of it.
    spool: Option<File>,
}

impl Transaction {
    /// Replaces the file at `path`. A pipe or a terminal is appended to instead, after the files
    /// have landed.
    pub fn write(&mut self, path: &Path, bytes: Vec<u8>) {
        self.write_shared(path, bytes.into());
    }

    /// As [`Self::write`], for content that is too large to copy.
    pub fn write_shared(&mut self, path: &Path, bytes: Arc<Vec<u8>>) {
        if streams::is_stream(path) {
            self.streams.push((path.to_owned(), bytes));
        } else {
            self.changes
                .push(FileChange { path: path.to_owned(), content: NewContent::Bytes(bytes) });
        }
    }

    /// Replaces the file with what `update` makes of it while its folder is locked. Several
    /// commands can add to one file at once in this way, and none loses another's part.
    pub fn update(
        &mut self,
        path: &Path,
        update: impl FnOnce(&Path) -> Result<Vec<u8>, FileError> + 'static,
    ) {
        self.updates.push((path.to_owned(), Box::new(update)));
    }

    pub fn delete(&mut self, path: &Path) {
        self.changes.push(FileChange { path: path.to_owned(), content: NewContent::Deleted });
    }

    /// Has the commit refused unless `is_unchanged` holds for `path` once the folders are locked.
    pub fn require_unchanged(
        &mut self,
        path: &Path,
        is_unchanged: impl Fn(&Path) -> bool + 'static,
    ) {
        self.preconditions.push((path.to_owned(), Box::new(is_unchanged)));
    }

    /// The folder and those above it are made by the commit, and removed again if that fails.
    pub fn make_folder(&mut self, folder: &Path) {
        self.folders.push(folder.to_owned());
    }

    /// Moves the content that was written last out of memory, onto the disk that it is meant for.
    pub fn spool_last(&mut self) -> Result<(), FileError> {
        let Some(FileChange { path, content }) = self.changes.last_mut() else { return Ok(()) };
        let NewContent::Bytes(bytes) = content else { return Ok(()) };
        let failed = |error| cannot_write(path, &error);
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => {
                let real = resolved(path);
                let folder = real.ancestors().find(|folder| folder.is_dir()).unwrap_or(&real);
                self.spool.insert(tempfile::tempfile_in(folder).map_err(failed)?)
            }
        };
        let start = spool.stream_position().map_err(failed)?;
        spool.write_all(bytes).map_err(failed)?;
        *content =
            NewContent::Spooled { start, length: bytes.len() as u64, fingerprint: xxh3_64(bytes) };
        Ok(())
    }

    /// Makes every change, or none if one fails.
    pub fn commit(mut self) -> Result<(), FileError> {
        self.commit_files()?;
        for (path, bytes) in &self.streams {
            streams::append(path, bytes)?;
        }
        Ok(())
    }

    fn commit_files(&mut self) -> Result<(), FileError> {
        let _running = COMMITS.read().unwrap_or_else(PoisonError::into_inner);
        let mut made = BTreeSet::new();
        let mut result = self.make_folders(&mut made);
        if result.is_ok() {
            result = self.replace_or_roll_back();
        }
        if result.is_err() {
            for folder in made.iter().rev() {
                // Another command may have put something into the folder by now.
                let _ = fs::remove_dir(folder);
            }
        }
        result
    }

    /// Adds each folder that did not exist to `made`, even if a later one fails.
    fn make_folders(&self, made: &mut BTreeSet<PathBuf>) -> Result<(), FileError> {
        for folder in &self.folders {
            made.extend(folder.ancestors().filter(|above| !above.exists()).map(Path::to_owned));
            fs::create_dir_all(folder)
                .map_err(|error| FileError::io(folder, "Cannot be made", &error))?;
        }
        Ok(())
    }

    fn replace_or_roll_back(&mut self) -> Result<(), FileError> {
        let mut journals = Vec::new();
        let mut result = self.lock_folders(&mut journals);
        if result.is_ok() {
            result = self.replace(&mut journals);
        }
        if let Err(cause) = &result {
            for (_, journal) in &journals {
                if let Err(error) = journal.roll_back() {
                    // The journals stay, so that the next reader or writer tries again.
                    let both = format!("{}, and not all is put back yet: {error}", cause.cause());
                    return Err(FileError::new(cause.path(), both));
                }
            }
        }
        for (_, journal) in journals.into_iter().rev() {
            // What cannot be deleted now is deleted by the next reader or writer.
            let _ = journal.close();
        }
        result
    }

    /// Locks the real folder of each file, in the order of their paths.
    fn lock_folders(&self, journals: &mut Vec<(PathBuf, Journal)>) -> Result<(), FileError> {
        let changed = self.changes.iter().map(|change| &change.path);
        let mut folders = BTreeMap::new();
        for path in changed.chain(self.updates.iter().map(|(path, _)| path)) {
            refuse_unwritable(path)?;
            folders.entry(real_folder_of(path)).or_insert(path);
        }
        for (folder, path) in folders {
            let journal = Journal::begin(&folder).map_err(|error| cannot_write(path, &error))?;
            journals.push((folder, journal));
        }
        Ok(())
    }

    fn replace(&mut self, journals: &mut [(PathBuf, Journal)]) -> Result<(), FileError> {
        for step in self.stage_all(journals)? {
            step.take()?;
        }
        match journals.first_mut() {
            Some((folder, primary)) => {
                primary.mark_final().map_err(|error| cannot_write(folder, &error))
            }
            None => Ok(()),
        }
    }

    /// Does all that can fail for want of room or rights, and returns the renames that are left.
    fn stage_all(
        &mut self,
        journals: &mut [(PathBuf, Journal)],
    ) -> Result<Vec<LastStep>, FileError> {
        for (path, is_unchanged) in &self.preconditions {
            if !is_unchanged(path) {
                let cause = "It was changed in the meantime, so nothing was written; try again";
                return Err(FileError::new(path, cause));
            }
        }
        for (path, update) in std::mem::take(&mut self.updates) {
            let content = NewContent::Bytes(update(&path)?.into());
            self.changes.push(FileChange { path, content });
        }
        let mut by_folder: BTreeMap<PathBuf, Vec<&FileChange>> = BTreeMap::new();
        for change in &self.changes {
            by_folder.entry(real_folder_of(&change.path)).or_default().push(change);
        }
        let folders: Vec<PathBuf> = journals.iter().map(|(folder, _)| folder.clone()).collect();
        let save = Uuid::new_v4();
        let mut steps = Vec::new();

        for (folder, journal) in journals.iter_mut() {
            let changes = &by_folder[folder];
            let plan = plan_for(save, folder, &folders, changes);
            journal.record(plan).map_err(|error| cannot_write(&changes[0].path, &error))?;
            for (index, change) in changes.iter().enumerate() {
                self.stage(change, journal, index)
                    .map_err(|error| cannot_write(&change.path, &error))?;
                let staged = match change.content {
                    NewContent::Deleted => None,
                    _ => Some(journal.staged(index)),
                };
                steps.push(LastStep { staged, path: change.path.clone() });
            }
        }
        Ok(steps)
    }

    /// Puts the new content and a backup of the old beside the file.
    fn stage(&self, change: &FileChange, journal: &Journal, index: usize) -> io::Result<()> {
        let target = resolved(&change.path);
        if target.exists() && fs::hard_link(&target, journal.backup(index)).is_err() {
            // FAT and some network drives have no hard links.
            fs::copy(&target, journal.backup(index))?;
        }
        if matches!(change.content, NewContent::Deleted) {
            return Ok(());
        }
        let mut staged = File::create_new(journal.staged(index))?;
        if let Ok(old) = fs::metadata(&target) {
            #[cfg(unix)]
            keep_owner_and_group(&old, &staged)?;
            staged.set_permissions(old.permissions())?;
        }
        match (&change.content, self.spool.as_ref()) {
            (NewContent::Bytes(bytes), _) => staged.write_all(bytes)?,
            (&NewContent::Spooled { start, length, .. }, Some(mut spool)) => {
                spool.seek(SeekFrom::Start(start))?;
                io::copy(&mut spool.take(length), &mut staged)?;
            }
            _ => {}
        }
        staged.sync_all()
    }
}

/// The plan for the journal in `folder`. `folders` are all the folders of the save, the primary one
/// first.
fn plan_for(
    save: Uuid,
    folder: &Path,
    folders: &[PathBuf],
    changes: &[&FileChange],
) -> JournalPlan {
    // Relative paths still lead to the right journals after the project has been moved or copied.
    let from_here = |other: &PathBuf| {
        pathdiff::diff_paths(other, folder).unwrap_or(other.clone()).into_os_string()
    };
    let entry = |change: &&FileChange| {
        let target = resolved(&change.path);
        JournalEntry {
            name: target.file_name().unwrap_or_default().to_owned(),
            before: fingerprint_of_file(&target),
            after: match &change.content {
                NewContent::Bytes(bytes) => Some(xxh3_64(bytes)),
                NewContent::Spooled { fingerprint, .. } => Some(*fingerprint),
                NewContent::Deleted => None,
            },
        }
    };
    let entries = changes.iter().map(entry).collect();
    if folder == folders[0] {
        let secondaries = folders[1..].iter().map(from_here).collect();
        JournalPlan { save, primary: None, secondaries, entries }
    } else {
        JournalPlan {
            save,
            primary: Some(from_here(&folders[0])),
            secondaries: Vec::new(),
            entries,
        }
    }
}

fn real_folder_of(path: &Path) -> PathBuf {
    let mut folder = resolved(path);
    folder.pop();
    folder
}

fn cannot_write(path: &Path, error: &io::Error) -> FileError {
    FileError::io(path, "Cannot be written", error)
}

/// Gives `new` the old file's owner and group. Only root may give a file away, so the owner is kept
/// only where possible. The group must be kept if it has rights of its own, or a team that shares
/// the file through it would be locked out.
#[cfg(unix)]
fn keep_owner_and_group(old: &fs::Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(new, Some(old.uid()), Some(old.gid())).is_ok() {
        return Ok(());
    }
    let group_has_own_rights = (old.mode() >> 3) & 0o7 != old.mode() & 0o7;
    match fchown(new, None, Some(old.gid())) {
        Err(error) if group_has_own_rights => Err(error),
        _ => Ok(()),
    }
}
