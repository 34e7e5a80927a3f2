use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::formats::{FileError, Native, Opened, has_extension, open_as};

/// Something that is edited and saved.
#[derive(Clone, Debug)]
pub(crate) struct Document<T> {
    pub content: Arc<T>,
    /// The content as it was last read or written.
    saved: Arc<T>,
    /// `None` for a sample, and for a new document until it is saved.
    pub path: Option<PathBuf>,
    /// The file's name without its extension, or what stands in for one.
    pub name: String,
}

impl<T: Native + PartialEq> Document<T> {
    pub fn unfiled(name: &str, content: T) -> Self {
        let content = Arc::new(content);
        Self { saved: content.clone(), content, path: None, name: name.to_owned() }
    }

    pub fn from_file(Opened { path, content, .. }: Opened<T>) -> Self {
        let mut document = Self::unfiled("", content);
        document.file_at(&path);
        document
    }

    pub fn has_edits(&self) -> bool {
        !Arc::ptr_eq(&self.content, &self.saved) && self.content != self.saved
    }

    /// Its file, unless it has none or that is in a format which is only read.
    pub fn writable_path(&self) -> Option<PathBuf> {
        self.path.clone().filter(|path| has_extension(path, "ron"))
    }

    /// Whether its file now says something else than it did when it was last read or written here.
    pub fn has_changed_on_disk(&self) -> bool {
        let differs = |path: &PathBuf| {
            open_as::<T>(path).map_or(path.is_file(), |it| it.content != *self.saved)
        };
        self.path.as_ref().is_some_and(differs)
    }

    pub fn save_as(&mut self, path: &Path) -> Result<(), FileError> {
        self.content.save(path)?;
        self.saved = self.content.clone();
        self.file_at(path);
        Ok(())
    }

    fn file_at(&mut self, path: &Path) {
        self.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.path = Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    }

    /// For a prompt: "the library starter".
    pub fn description_if_edited(&self) -> Option<String> {
        self.has_edits().then(|| format!("the {} “{}”", T::KIND, self.name))
    }
}
