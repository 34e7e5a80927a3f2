//! A document's reference to another file, together with what has been read from that file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{diagnostic::FileError, disk::Stamp, material::ImagePath};

/// The images that the user has chosen for a mesh's textures, by the names that the mesh gives
/// those textures.
pub type LocatedTextures = BTreeMap<String, ImagePath>;

/// The outcome of reading a linked file.
#[derive(Debug)]
pub struct Loaded<T> {
    pub target: Result<T, FileError>,
    /// Every file that was looked at, with the stamp that it had then.
    pub files: Vec<(PathBuf, Stamp)>,
}

/// A file that a document refers to.
///
/// A link has two halves. `path` and `textures` are the user's choice: they are saved, compared and
/// undone with the document. `loaded` is only a cache of the file's content. It rides in the link
/// so that a scenario can be run or sent to another thread on its own. Equality ignores it, so
/// reading a file, or exporting it again, is no edit to the document. [`super::AssetRecipe`] is
/// the type to compare where the content matters.
#[derive(Debug)]
pub struct Link<T> {
    /// The file's path. It is absolute in memory, and relative in a document's file.
    pub path: PathBuf,
    /// The located textures of a mesh. They change what is read, so they are part of the link.
    pub textures: LocatedTextures,
    /// What was read from the file. `None` until a `GeometryStore` has loaded the link.
    pub loaded: Option<Arc<Loaded<T>>>,
}

impl<T> Link<T> {
    /// A link that has not been read yet.
    pub fn to(path: PathBuf) -> Self {
        Self { path, textures: LocatedTextures::new(), loaded: None }
    }

    /// Every path that is saved with the link.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        std::iter::once(&mut self.path)
            .chain(self.textures.values_mut().map(|ImagePath(image)| image))
    }

    /// What the file holds, or a message that says why that is not known.
    pub fn target(&self) -> Result<&T, String> {
        let loaded =
            self.loaded.as_ref().ok_or_else(|| format!("{} has not been read yet", self.name()))?;
        loaded.target.as_ref().map_err(FileError::to_string)
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Every file that was looked at in reading the link.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.iter().flat_map(|loaded| &loaded.files).map(|(path, _)| path.as_path())
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            textures: self.textures.clone(),
            loaded: self.loaded.clone(),
        }
    }
}

/// Compares only what the document saves, and not what has been read.
impl<T> PartialEq for Link<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.textures == other.textures
    }
}

/// Writes only the path. `MeshAsset` writes the textures beside it.
impl<T> Serialize for Link<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.path.to_string_lossy().replace('\\', "/"))
    }
}

impl<'de, T> Deserialize<'de> for Link<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::to(String::deserialize(deserializer)?.replace('\\', "/").into()))
    }
}
