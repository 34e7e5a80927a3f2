//! Reads the meshes and assets that documents refer to, and keeps them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::opened::open_file;
use crate::{
    diagnostic::FileError,
    disk::{self, Sources, Stamp, has_extension, in_real_folder},
    document::{AssetFile, Link, LinkedContent, Loaded, LocatedTextures, Scenario},
    formats::{jbeam, mesh, o3de::blast},
};

/// Whether `path` names a mesh, an engine's asset or a JBeam vehicle.
pub fn is_geometry(path: &Path) -> bool {
    mesh::is_mesh(path) || has_extension(path, blast::EXTENSION) || jbeam::is_jbeam(path)
}

/// Reads a mesh or an asset.
pub fn open_geometry(path: &Path) -> Result<Link, FileError> {
    let mut sources = Sources::default();
    let target = Ok(GeometryStore::default().read(path, &LocatedTextures::new(), &mut sources)?);
    Ok(Link {
        path: in_real_folder(path),
        textures: LocatedTextures::new(),
        loaded: Some(Arc::new(Loaded { target, files: sources.files })),
    })
}

/// Whether the link's file has been read, and none of the files behind it has changed since.
pub fn is_fresh(link: &Link) -> bool {
    let is_same = |(path, stamp): &(PathBuf, Stamp)| disk::stamp(path) == *stamp;
    link.loaded.as_ref().is_some_and(|loaded| loaded.files.iter().all(is_same))
}

/// The latest reading of each linked file, by its path. A reading serves only links that have the
/// same located textures.
#[derive(Debug, Default)]
pub struct GeometryStore {
    latest: HashMap<PathBuf, Link>,
}

impl GeometryStore {
    /// Gives the link what its file holds now, or why that cannot be read. The file is read only if
    /// it is new here or its stamp has changed.
    pub fn load(&mut self, link: &mut Link) {
        self.restore(link);
        if !is_fresh(link) {
            let mut sources = Sources::default();
            let target = self.read(&link.path, &link.textures, &mut sources);
            link.loaded = Some(Arc::new(Loaded { target, files: sources.files }));
            self.keep(link.clone());
        }
    }

    /// Reads the scenario's assets, and has each family follow what its file says now: its front and
    /// the names of its parts. Returns a remark for each difference.
    pub fn load_assets_of(&mut self, scenario: &mut Scenario) -> Vec<String> {
        let mut remarks = Vec::new();
        for family in scenario.families_mut() {
            if let Some(link) = family.asset.link_mut() {
                self.load(link);
            }
            family.take_front_from_asset();
            for remark in family.warnings() {
                // Copies would each say the same.
                if !remarks.contains(&remark) {
                    remarks.push(remark);
                }
            }
            family.follow_renames();
        }
        remarks
    }

    /// Remembers the link's reading of its file, if it has one.
    pub fn keep(&mut self, link: Link) {
        if link.loaded.is_some() {
            self.latest.insert(link.path.clone(), link);
        }
    }

    /// Gives the link the latest reading of its file, if there is one.
    pub fn restore(&self, link: &mut Link) {
        link.loaded = self
            .latest
            .get(&link.path)
            .filter(|known| *known == link)
            .and_then(|known| known.loaded.clone());
    }

    fn read(
        &mut self,
        path: &Path,
        textures: &LocatedTextures,
        sources: &mut Sources,
    ) -> Result<LinkedContent, FileError> {
        if mesh::is_mesh(path) {
            return mesh::read(path, textures, sources);
        } else if jbeam::is_jbeam(path) {
            return jbeam::read(path, sources);
        } else if has_extension(path, blast::EXTENSION) {
            let asset = blast::parse(path, &sources.read(path)?)?;
            return Ok(LinkedContent::Fractured(asset, vec!["Asset".to_owned()]));
        }
        sources.note(path);
        let mut asset: AssetFile = open_file(path)?.narrow()?.content;
        // Checked here, or an asset that names itself would be read for ever.
        if !mesh::is_mesh(&asset.mesh.file.path) {
            let cause = format!("{} is of no mesh format that is read", asset.mesh.file.name());
            return Err(FileError::new(path, cause));
        }
        self.load(&mut asset.mesh.file);
        sources.files.extend(asset.mesh.file.loaded.iter().flat_map(|loaded| loaded.files.clone()));
        Ok(LinkedContent::Asset(Box::new(asset)))
    }
}
