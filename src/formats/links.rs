//! Finds and reads the files that documents refer to.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use super::{
    FileError, disk, has_extension, mesh,
    o3de::blast,
    open_as,
    paths::{in_real_folder, resolved},
};
use crate::project::{AssetFile, Link, Loaded, Scenario, Stamp, Target};

/// Whether the extension is that of a mesh or of an engine's asset.
pub(crate) fn is_geometry(path: &Path) -> bool {
    mesh::is_mesh(path) || has_extension(path, blast::EXTENSION)
}

/// Notes every file that is read for a link, so that a change to any of them is seen.
#[derive(Default)]
pub(super) struct Sources(Vec<(PathBuf, Stamp)>);

impl Sources {
    /// Before the file is read, so that a change while it is being read shows as a newer stamp.
    fn note(&mut self, path: &Path) {
        self.0.push((in_real_folder(path), disk::stamp(path)));
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.note(path);
        let bytes = disk::read_bytes(path, disk::LARGEST_GEOMETRY)?;
        match bytes.as_slice() {
            [] => Err(FileError::new(path, "The file is empty")),
            _ if bytes.starts_with(b"version https://git-lfs") => Err(FileError::new(
                path,
                "This is a Git LFS pointer, not the file itself; run `git lfs pull`",
            )),
            _ => Ok(bytes),
        }
    }

    fn target(&mut self, path: &Path) -> Result<Target, FileError> {
        if mesh::is_mesh(path) {
            return mesh::read(path, self).map(Target::Mesh);
        } else if has_extension(path, blast::EXTENSION) {
            return blast::parse(path, &self.read(path)?).map(Target::Blast);
        }
        self.note(path);
        let mut asset: AssetFile = open_as(path)?.content;
        // Checked here, or an asset that names itself would be read for ever.
        if !mesh::is_mesh(&asset.mesh.file.path) {
            return Err(FileError::new(
                path,
                format!("{} is of no mesh format that is read", asset.mesh.file.name()),
            ));
        }
        asset.mesh.file.load();
        self.0.extend(asset.mesh.file.loaded.iter().flat_map(|it| it.files.clone()));
        Ok(Target::Asset(Box::new(asset)))
    }
}

impl Link {
    /// Reads a mesh or an asset.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut sources = Sources::default();
        let target = Ok(sources.target(path)?);
        Ok(Self {
            path: in_real_folder(path),
            loaded: Some(Arc::new(Loaded { target, files: sources.0 })),
        })
    }

    /// Reads the file afresh. If that fails, the link says why.
    pub fn load(&mut self) {
        let mut sources = Sources::default();
        let target = sources.target(&self.path).map_err(|error| error.to_string());
        self.loaded = Some(Arc::new(Loaded { target, files: sources.0 }));
    }

    /// Whether it has been read, and none of its files has changed since.
    pub fn is_fresh(&self) -> bool {
        let is_same = |(path, stamp): &(PathBuf, Stamp)| disk::stamp(path) == *stamp;
        self.loaded.as_ref().is_some_and(|loaded| loaded.files.iter().all(is_same))
    }

    /// From the form that it has in the file of `document` to the one that it has in memory.
    pub(super) fn resolve_from(&mut self, document: &Path) {
        let from = |mut path: PathBuf| {
            path.pop();
            for step in self.path.components() {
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
        self.path = if !own.exists() && beside_link.exists() { beside_link } else { own };
    }

    /// The other way. A file on another drive keeps its absolute path.
    pub(super) fn store_for(&mut self, document: &Path) {
        let relative =
            resolved(document).parent().and_then(|it| pathdiff::diff_paths(&self.path, it));
        self.path = relative.unwrap_or_else(|| self.path.clone());
    }
}

impl Scenario {
    /// Reads the file that its asset comes from, if any.
    pub(crate) fn load_asset(&mut self) {
        self.family.asset.link_mut().into_iter().for_each(Link::load);
    }
}
