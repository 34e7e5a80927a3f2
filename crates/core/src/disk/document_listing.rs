//! Finds the documents under a folder, without those that O3DE ignores in its projects.

use std::path::Path;

use crate::{
    disk::o3de_ignored,
    disk::{
        Listing, MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE, as_named, has_document_extension,
        has_extension,
    },
};

impl Listing {
    /// Every document in or under `folder`.
    pub fn of(folder: &Path) -> Self {
        Self::picked_by(folder, has_document_extension)
    }

    /// O3DE's material files in or under `folder`.
    pub(crate) fn of_materials(folder: &Path) -> Self {
        Self::of(folder).with_extension(MATERIAL_EXTENSION)
    }

    /// The files in or under `folder` that `picks`.
    pub(crate) fn picked_by(folder: &Path, picks: fn(&Path) -> bool) -> Self {
        let is_ignored = |file: &Path| {
            let inside = file.strip_prefix(folder).unwrap_or(file);
            !has_extension(file, "ron")
                && o3de_ignored::is_source_only(inside)
                && is_in_o3de_project(file)
        };
        Self::walk(folder, o3de_ignored::is_generated, |file| picks(file) && !is_ignored(file))
    }
}

fn is_in_o3de_project(file: &Path) -> bool {
    as_named(file).ancestors().any(|folder| folder.join(O3DE_CONFIGURATION_FILE).is_file())
}
