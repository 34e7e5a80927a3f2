use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{disk::Stamp, material::ImagePath};

/// The images that the user has chosen for a mesh's textures, by the names that the mesh has for those.
pub type LocatedTextures = BTreeMap<String, ImagePath>;

/// The outcome of reading a linked file.
#[derive(Debug)]
pub struct Loaded<T> {
    pub target: Result<T, String>,
    /// Every file that was looked at, as it was then.
    pub files: Vec<(PathBuf, Stamp)>,
}

/// A file that a document refers to. Only the paths are saved and compared, so a file that is
/// exported again is no edit to the document.
#[derive(Debug)]
pub struct Link<T> {
    /// Absolute in memory; in a document's file it is relative to that file.
    pub path: PathBuf,
    /// For a mesh. They change what is read, so they are part of the link.
    pub textures: LocatedTextures,
    /// `None` until the file has been read.
    pub loaded: Option<Arc<Loaded<T>>>,
}

impl<T> Link<T> {
    /// A link that has not been read yet.
    pub fn to(path: PathBuf) -> Self {
        Self { path, textures: LocatedTextures::new(), loaded: None }
    }

    /// Every path that is saved with it.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        std::iter::once(&mut self.path).chain(self.textures.values_mut().map(|image| &mut image.0))
    }

    pub fn target(&self) -> Result<&T, String> {
        let loaded =
            self.loaded.as_ref().ok_or_else(|| format!("{} has not been read yet", self.name()))?;
        loaded.target.as_ref().map_err(Clone::clone)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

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
