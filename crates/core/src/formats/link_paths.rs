//! The path of a file that a document refers to is absolute in memory, and relative in a document's file.

use std::path::{Component, Path, PathBuf};

use crate::disk::{in_real_folder, resolved};

/// From the form that a path has in the file of `document` to the one that it has in memory.
pub(super) fn resolve_from(link: &mut PathBuf, document: &Path) {
    let from = |mut path: PathBuf| {
        path.pop();
        for step in link.components() {
            match step {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                step => path.push(step),
            }
        }
        path
    };
    // It counts from the file itself. Release 0.1 counted from a link to it, and saved it so.
    let [own, beside_link] = [resolved(document), in_real_folder(document)].map(from);
    *link = if !own.exists() && beside_link.exists() { beside_link } else { own };
}

/// The other way from [`resolve_from`]. A file on another drive keeps its absolute path.
pub(super) fn store_for(link: &mut PathBuf, document: &Path) {
    let relative = resolved(document).parent().and_then(|it| pathdiff::diff_paths(&link, it));
    *link = relative.unwrap_or_else(|| link.clone());
}
