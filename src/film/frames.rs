//! Saves a clip as a folder of numbered PNG frames.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{SealPlace, Transaction, undo_interrupted_save},
    project::{OutputGuard, OutputKind},
};

use super::FilmError;
use crate::render::Image;

/// The files that Windows puts into a folder of pictures. Those of other systems begin with a dot.
const SYSTEM_FILES: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// Reserves the frames that the folder holds now. Any other file in it needs the user's permission,
/// and is left alone even then.
pub(super) fn reserve(folder: &Path, guard: &mut OutputGuard) -> Result<(), FileError> {
    undo_interrupted_save(folder);
    if !folder.exists() {
        let has_a_parent = std::path::absolute(folder)
            .is_ok_and(|folder| folder.parent().is_some_and(Path::is_dir));
        if !has_a_parent {
            return Err(FileError::new(folder, "Cannot be written: no such file or folder"));
        }
        return Ok(());
    }

    for path in files_in(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_system_file = name.starts_with('.') || SYSTEM_FILES.contains(&name.as_str());
        if is_a_frame(&path) {
            guard.reserve(&path, OutputKind::Report)?;
        } else if !is_system_file && !guard.permission.replaces_anything() {
            let remedy = guard.permission.remedy();
            let cause =
                format!("The folder holds other things than frames that Blastlab drew; {remedy}");
            return Err(FileError::new(folder, cause));
        }
    }
    Ok(())
}

/// Adds the frames to the transaction. Frames that are left over from a longer clip are deleted.
pub(super) fn put(
    frames: impl Iterator<Item = Result<Image, FilmError>>,
    folder: &Path,
    guard: &OutputGuard,
    transaction: &mut Transaction,
) -> Result<(), FilmError> {
    let mut left_over = if folder.exists() { files_in(folder)? } else { BTreeSet::new() };
    transaction.make_folder(folder);
    for (number, image) in frames.enumerate() {
        let path = folder.join(frame_name(number));
        guard.put(transaction, &path, image?.to_png()?, SealPlace::Png);
        // A long clip would not fit in memory.
        transaction.spool_last()?;
        left_over.remove(&path);
    }

    for path in left_over.iter().filter(|path| is_a_frame(path)) {
        guard.expect_as_found(transaction, path);
        transaction.delete(path);
    }
    Ok(())
}

fn files_in(folder: &Path) -> Result<BTreeSet<PathBuf>, FileError> {
    let failed = |error| FileError::io(folder, "Cannot be written as a folder", &error);
    let entries = fs::read_dir(folder).map_err(failed)?;
    entries.map(|entry| Ok(entry.map_err(failed)?.path())).collect()
}

fn frame_name(number: usize) -> String {
    format!("frame_{number:05}.png")
}

/// Whether the file has a name that [`frame_name`] gives.
fn is_a_frame(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let number = name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse();
    number.is_ok_and(|number| frame_name(number) == name)
}
