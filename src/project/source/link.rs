use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What tells one state of a file from the next: when it was written, and its length. `None`
/// while there is no such file.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

/// The outcome of reading a linked file.
#[derive(Debug)]
pub(crate) struct Loaded<T> {
    pub target: Result<T, String>,
    /// Every file that was looked at, as it was then.
    pub files: Vec<(PathBuf, Stamp)>,
}

/// A file that a document refers to. Only the path is saved and compared, so a file that is
/// exported again is no edit to the document.
#[derive(Debug)]
pub(crate) struct Link<T> {
    /// Absolute in memory; in a document's file it is relative to that file.
    pub path: PathBuf,
    /// `None` until the file has been read.
    pub loaded: Option<Arc<Loaded<T>>>,
}

impl<T> Link<T> {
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
        Self { path: self.path.clone(), loaded: self.loaded.clone() }
    }
}

impl<T> PartialEq for Link<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl<T> Serialize for Link<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.path.to_string_lossy().replace('\\', "/"))
    }
}

impl<'de, T> Deserialize<'de> for Link<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            path: String::deserialize(deserializer)?.replace('\\', "/").into(),
            loaded: None,
        })
    }
}
