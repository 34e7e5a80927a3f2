use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::AssetFile;
use crate::asset::{Asset, Mesh};

/// What tells one state of a file from the next: when it was written, and its length. `None`
/// while there is no such file.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

/// What a linked file holds.
#[derive(Debug)]
pub(crate) enum Target {
    Mesh(Mesh),
    Asset(Box<AssetFile>),
    /// A `.blast` or an exported `.glb`, with the names of its parts by id.
    Fractured(Asset, Vec<String>),
}

/// The outcome of reading a linked file.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub target: Result<Target, String>,
    /// Every file that was looked at, as it was then.
    pub files: Vec<(PathBuf, Stamp)>,
}

/// A file that a document refers to. Only the path is saved and compared, so a file that is
/// exported again is no edit to the document.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// Absolute in memory; in a document's file it is relative to that file.
    pub path: PathBuf,
    /// `None` until the file has been read.
    pub loaded: Option<Arc<Loaded>>,
}

impl Link {
    pub fn target(&self) -> Result<&Target, String> {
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

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.path.to_string_lossy().replace('\\', "/"))
    }
}

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            path: String::deserialize(deserializer)?.replace('\\', "/").into(),
            loaded: None,
        })
    }
}
