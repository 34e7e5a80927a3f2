//! Brings what earlier releases have saved up to date, as it is read.
//!
//! Most older files need nothing, as later versions only added optional fields. A migration never
//! reads the mesh, so a scenario whose mesh is missing can be saved without losing anything.

use std::path::PathBuf;

use blastlab_geometry::{Import, PartsFrom};

/// Format version 1 took every mesh literally, and later files could ask for that with `plain_mesh`.
/// Both become the import settings that give the same asset.
pub(super) fn update_import(import: &mut Import, version: u32, plain_mesh: bool) {
    // Neither had any effect on a mesh whose parts come from its material slots.
    if (version == 1 || plain_mesh) && import.parts_from == PartsFrom::Objects {
        import.take_literally();
    }
}

/// Chooses between two readings of a relative path in a document that is opened through a symbolic
/// link. Paths count from the document's real file, but release 0.1 counted them from the link.
pub(in crate::formats) fn choose_path(from_real_file: PathBuf, from_symlink: PathBuf) -> PathBuf {
    if !from_real_file.exists() && from_symlink.exists() { from_symlink } else { from_real_file }
}
