//! Opens whatever is at a path: a file, a folder of materials, or geometry.

use std::path::Path;

use super::{
    Content, FileError, FileKind, Opened, ProjectFolder, fingerprint,
    geometry::{GeometryStore, is_geometry, open_geometry},
    native, o3de,
    opened::{SourceText, open_file},
    settings_beside,
    text::read_text,
};
use crate::{
    material::Library,
    project::{Configuration, Flaw},
};

/// Reads anything that the product knows, but not the files that it refers to.
pub(crate) fn open(path: &Path) -> Result<Opened<Content>, FileError> {
    if is_geometry(path) {
        return Opened::new(path, open_geometry(path)?.into(), SourceText::Other);
    }
    let fingerprint = fingerprint(path);
    let mut opened = if path.is_dir() {
        let (library, doubts) = o3de::folder::read(path)?;
        Opened { doubts, ..Opened::new(path, library.into(), SourceText::Other)? }
    } else {
        open_file(path)?
    };
    if let (Content::Configuration(configuration), Some(beside)) =
        (&mut opened.content, settings_beside(path))
    {
        let flaw = o3de::configuration::find_library(
            configuration,
            &ProjectFolder::of_configuration(path),
            o3de::folder::holds_a_single,
        );
        if beside.exists() {
            native::read_settings(&beside, &read_text(&beside)?, configuration)?;
        }
        opened.doubts.extend(opened.locate(flaw.into_iter().collect()));
    }
    Ok(Opened { fingerprint, ..opened })
}

/// Reads a file that must be of one kind.
pub(crate) fn open_as<T: FileKind>(path: &Path) -> Result<Opened<T>, FileError> {
    open(path)?.narrow()
}

impl Opened<Content> {
    /// Reads the mesh or the asset that it refers to.
    pub fn with_links(mut self, geometry: &mut GeometryStore) -> Self {
        match &mut self.content {
            Content::Scenario(scenario) => {
                scenario.family.asset.link_mut().into_iter().for_each(|it| geometry.load(it));
                scenario.family.take_front_from_asset();
                self.remarks.extend(
                    scenario.family.remarks().into_iter().map(|it| FileError::new(&self.path, it)),
                );
            }
            Content::AssetFile(asset) => geometry.load(&mut asset.mesh.file),
            _ => {}
        }
        self
    }
}

impl Opened<Configuration> {
    /// Opens the library that it names. If it is not there, the error points at the
    /// configuration, since that is where the remedy is.
    pub fn open_library(&self, project: &ProjectFolder) -> Result<Opened<Library>, FileError> {
        let (stored, path) = (&self.content.library, project.resolve(&self.content.library));
        if stored.is_empty() && !o3de::configuration::has_single_materials(&self.content) {
            let cause = "The configuration names no library, so O3DE gives everything the default values; choose one";
            self.refuse(vec![Flaw::at("library", cause)])?;
        } else if !path.exists() {
            let by_guid = if project.is_o3de() {
                ", and no file of the project has the GUID that is given"
            } else {
                ""
            };
            let cause =
                format!("There is no library at {}{by_guid}; correct the path", path.display());
            self.refuse(vec![Flaw::at("library", cause)])?;
        }
        open_as(&path)
    }
}
