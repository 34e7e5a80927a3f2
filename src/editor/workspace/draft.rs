//! The open documents with their unsaved edits, in a form that outlives the program.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::ProjectFolder,
    document::{Configuration, Scenario},
    material::Library,
    project::{Opened, Savable, open_as},
};
use serde::{Deserialize, Serialize};

use super::{Workspace, document::Document};

/// The documents at one moment. They are cheap to copy, so a draft can be made on another thread.
#[derive(Clone)]
pub(crate) struct DraftSource {
    project: Option<PathBuf>,
    configuration: Document<Configuration>,
    library: Document<Library>,
    scenario: Document<Scenario>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Draft {
    project: Option<PathBuf>,
    configuration: DraftDocument,
    library: DraftDocument,
    scenario: DraftDocument,
}

#[derive(Serialize, Deserialize)]
struct DraftDocument {
    name: String,
    path: Option<PathBuf>,
    /// The hash of the file that the edits were made to, so that a later change is still noticed.
    fingerprint: Option<u64>,
    is_edited: bool,
    ron: String,
    /// What a folder of materials held before the edits, to tell them from later changes to the folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
}

impl DraftSource {
    /// True if no document has been edited or saved since this was taken.
    pub fn is_up_to_date(&self, workspace: &Workspace) -> bool {
        self.configuration.is_same_version(&workspace.configuration)
            && self.library.is_same_version(&workspace.library)
            && self.scenario.is_same_version(&workspace.scenario)
    }

    /// `file` is where the draft will be kept. Paths in the documents are made relative to it.
    pub fn to_draft(&self, file: &Path) -> Result<Draft, ron::Error> {
        Ok(Draft {
            project: self.project.clone(),
            configuration: self.configuration.to_draft(file)?,
            library: self.library.to_draft(file)?,
            scenario: self.scenario.to_draft(file)?,
        })
    }
}

impl Draft {
    /// The paths of the edited documents, or the names of those that have none.
    pub fn edited_names(&self) -> Vec<String> {
        let documents = [&self.library, &self.scenario, &self.configuration];
        let name = |document: &DraftDocument| match &document.path {
            Some(path) => path.display().to_string(),
            None => document.name.clone(),
        };
        documents.into_iter().filter(|document| document.is_edited).map(name).collect()
    }
}

impl<T: Savable + PartialEq> Document<T> {
    fn is_same_version(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content) && self.fingerprint == other.fingerprint
    }

    fn to_draft(&self, file: &Path) -> Result<DraftDocument, ron::Error> {
        let is_folder = self.path.as_deref().is_some_and(Path::is_dir);
        let base = match &self.saved {
            Some(saved) if is_folder => Some(saved.to_ron(file)?),
            _ => None,
        };
        Ok(DraftDocument {
            name: self.name.clone(),
            path: self.path.clone(),
            fingerprint: self.fingerprint,
            is_edited: self.has_edits(),
            ron: self.content.to_ron(file)?,
            base,
        })
    }

    /// A document without edits is read from its own file, if that can still be done.
    fn from_draft(draft: &DraftDocument, file: &Path) -> Result<Self, FileError> {
        let opened = draft.path.as_deref().and_then(|path| open_as::<T>(path).ok());
        let on_disk = match opened.map(Self::from_file) {
            Some(document) if !draft.is_edited => return Ok(document),
            on_disk => on_disk,
        };

        let parse = |ron: &String| -> Result<T, FileError> {
            Ok(Opened::parse(&file.with_extension("ron"), ron.clone())?.narrow()?.content)
        };
        let mut document = Self::without_file(&draft.name, parse(&draft.ron)?);
        document.path = draft.path.clone();
        document.fingerprint = draft.fingerprint;
        if draft.is_edited {
            let base = draft.base.as_ref().map(parse).transpose()?;
            document.saved = match on_disk {
                Some(on_disk) if on_disk.fingerprint == draft.fingerprint => on_disk.saved,
                _ => base.map(Arc::new),
            };
        }
        Ok(document)
    }
}

impl Workspace {
    pub(crate) fn draft_source(&self) -> DraftSource {
        DraftSource {
            project: self.project.as_ref().map(|project| project.root().to_owned()),
            configuration: self.configuration.clone(),
            library: self.library.clone(),
            scenario: self.scenario.clone(),
        }
    }

    /// `file` is where the draft was kept.
    pub(crate) fn from_draft(draft: &Draft, file: &Path) -> Result<Self, FileError> {
        let project = draft.project.as_deref().map(ProjectFolder::at);
        let configuration = Document::from_draft(&draft.configuration, file)?;
        let mut library: Document<Library> = Document::from_draft(&draft.library, file)?;

        // A draft does not say which file each material of a folder is in.
        if let Some(path) = &library.path
            && path.is_dir()
            && let Ok(folder) = open_as::<Library>(path)
        {
            for material in &mut Arc::make_mut(&mut library.content).materials {
                material.file =
                    folder.content.by_id(material.id).and_then(|stored| stored.file.clone());
            }
        }

        let scenario = Document::from_draft(&draft.scenario, file)?;
        Ok(Self::new(project, configuration, Ok(library), scenario))
    }
}
