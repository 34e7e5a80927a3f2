//! A link's path is absolute in memory, and relative in a document's file.

use std::path::{Component, Path, PathBuf};

use super::paths::{in_real_folder, resolved};
use crate::project::Link;

/// From the form that a path has in the file of `document` to the one that it has in memory.
pub(super) fn resolve_from(link: &mut Link, document: &Path) {
    let from = |mut path: PathBuf| {
        path.pop();
        for step in link.path.components() {
            match step {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                step => path.push(step),
            }
        }
        path
    };
    // It counts from the file itlink. Release 0.1 counted from a link to it, and saved it so.
    let [own, beside_link] = [resolved(document), in_real_folder(document)].map(from);
    link.path = if !own.exists() && beside_link.exists() { beside_link } else { own };
}

/// The other way from [`resolve_from`]. A file on another drive keeps its absolute path.
pub(super) fn store_for(link: &mut Link, document: &Path) {
    let relative = resolved(document).parent().and_then(|it| pathdiff::diff_paths(&link.path, it));
    link.path = relative.unwrap_or_else(|| link.path.clone());
}
