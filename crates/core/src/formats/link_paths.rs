//! Converts the paths of linked files, which are absolute in memory and relative in a document's file.

use std::path::{Component, Path, PathBuf};

use super::native::migration;
use crate::disk::{in_real_folder, resolved};

/// Turns a path that was read from the file `document` into an absolute one.
pub(super) fn make_absolute(linked: &mut PathBuf, document: &Path) {
    let from_real_file = seen_from(resolved(document), linked);
    let from_symlink = seen_from(in_real_folder(document), linked);
    *linked = migration::choose_path(from_real_file, from_symlink);
}

/// Makes a path relative to the file `document`. A file on another drive keeps its absolute path.
pub(super) fn make_relative(linked: &mut PathBuf, document: &Path) {
    if let Some(folder) = resolved(document).parent()
        && let Some(relative) = pathdiff::diff_paths(&linked, folder)
    {
        *linked = relative;
    }
}

/// Where `relative` leads from the folder of `file`. The result has no `..` in it.
fn seen_from(file: PathBuf, relative: &Path) -> PathBuf {
    let mut path = file;
    path.pop();
    for step in relative.components() {
        match step {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            step => path.push(step),
        }
    }
    path
}
