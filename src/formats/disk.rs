//! Reads a file within a limit, and replaces one atomically.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use super::{FileError, paths::resolved};
use crate::project::Stamp;

/// A library of 100 000 materials is about half of this.
pub(super) const LARGEST_FILE: u64 = 64 << 20;

pub(super) const LARGEST_GEOMETRY: u64 = 1 << 30;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Refuses a file of more than `limit` bytes without reading it.
pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "Cannot be read", &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(FileError::new(path, "This is not a file"));
    }
    if metadata.len() > limit {
        return Err(FileError::new(
            path,
            format!("The file is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    fs::read(path).map_err(unreadable)
}

/// Renaming over a file needs no right to that file, so its rights are looked at first.
pub(super) fn refuse_unwritable(path: &Path) -> Result<(), FileError> {
    let cause = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => "Cannot be written: this is not a file",
        Ok(existing) if existing.permissions().readonly() => {
            "The file is read-only; check it out or save under another name"
        }
        Ok(_) if fs::File::options().append(true).open(path).is_err() => {
            "You may not change this file; save under another name"
        }
        Err(_) if !resolved(path).parent().is_some_and(Path::is_dir) => {
            "Cannot be written: no such file or folder"
        }
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}

/// Replaces the file in one step, so that it holds either all of the old bytes or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_together(&[(path, bytes)])
}

/// For a few files that are of no use apart. None is replaced before all are on the disk.
pub(crate) fn write_together(files: &[(&Path, &[u8])]) -> Result<(), FileError> {
    let failed = |path: &Path, error: io::Error| FileError::io(path, "Cannot be written", &error);
    let mut staged = Vec::new();
    for &(path, bytes) in files {
        refuse_unwritable(path)?;
        let stage = || {
            // Renaming over a link would replace the link.
            let mut file = AtomicWriteFile::open(resolved(path))?;
            #[cfg(unix)]
            keep_group(path, file.as_file())?;
            file.write_all(bytes).map(|()| file)
        };
        staged.push((path, stage().map_err(|error| failed(path, error))?));
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().map_err(|it| failed(path, it)))
}

/// The crate keeps owner and group together or not at all, and only root may give a file away. A
/// team that shares a file through its group would be locked out.
#[cfg(unix)]
fn keep_group(old: &Path, new: &fs::File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let Ok(old) = fs::metadata(old) else { return Ok(()) };
    let [of_group, of_others] = [3, 0].map(|shift| (old.mode() >> shift) & 0o7);
    fchown(new, None, Some(old.gid()))
        .or_else(|error| if of_group == of_others { Ok(()) } else { Err(error) })
}

pub(crate) fn make_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileError::io(folder, "Cannot be made", &error))
}
