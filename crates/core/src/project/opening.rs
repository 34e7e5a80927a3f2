//! Opens whatever is at a path: a file, a folder of materials, or geometry.

use std::path::Path;

use super::{
    Opened, fingerprint, library_lookup, material_folder,
    opened::{SourceText, open_file},
    settings_beside,
    variants::follow_parents,
};
use crate::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, read_text, undo_interrupted_save},
    formats::{Content, FileKind, native},
    project::geometry_store::{GeometryStore, is_geometry, open_geometry},
};

/// Reads any kind of file that Blastlab knows, but not the files that it refers to.
pub fn open(path: &Path) -> Result<Opened<Content>, FileError> {
    undo_interrupted_save(path);
    if is_geometry(path) {
        return Opened::new(path, open_geometry(path)?.into(), SourceText::Other);
    }
    let fingerprint = fingerprint(path);
    let mut opened = if path.is_dir() {
        let (library, faults) = material_folder::read(path)?;
        let diagnostics = faults.into_iter().map(Diagnostic::error).collect();
        Opened { diagnostics, ..Opened::new(path, library.into(), SourceText::Other)? }
    } else {
        open_file(path)?
    };
    if let (Content::Configuration(configuration), Some(beside)) =
        (&mut opened.content, settings_beside(path))
    {
        let flaw = library_lookup::find_library(
            configuration,
            &ProjectFolder::of_configuration(path),
            material_folder::holds_single_material,
        );
        if beside.exists() {
            native::read_settings(&beside, &read_text(&beside)?, configuration)?;
        }
        if let Some(flaw) = flaw {
            opened.diagnostics.push(Diagnostic::error(opened.locate_one(flaw)));
        }
    }
    // A parent may have been edited in the file, or merged from another branch.
    if let Content::Library(library) = &mut opened.content {
        follow_parents(library);
    }
    Ok(Opened { fingerprint, ..opened })
}

/// Reads a file that must be of one kind.
pub fn open_as<T: FileKind>(path: &Path) -> Result<Opened<T>, FileError> {
    open(path)?.narrow()
}

impl Opened<Content> {
    /// Reads the meshes and the assets that the document refers to.
    pub fn with_links(mut self, geometry: &mut GeometryStore) -> Self {
        match &mut self.content {
            Content::Scenario(scenario) => {
                for remark in geometry.load_assets_of(scenario) {
                    self.diagnostics.push(Diagnostic::warning(FileError::new(&self.path, remark)));
                }
            }
            Content::AssetFile(asset) => geometry.load(&mut asset.mesh.file),
            _ => {}
        }
        self
    }
}
