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

use super::{Document, Workspace};

/// What a draft is made from. It is cheap to take, and can go to another thread.
#[derive(Clone)]
pub(crate) struct Documents(
    Option<PathBuf>,
    Document<Configuration>,
    Document<Library>,
    Document<Scenario>,
);

#[derive(Serialize, Deserialize)]
pub(crate) struct Draft {
    project: Option<PathBuf>,
    configuration: Sheet,
    library: Sheet,
    scenario: Sheet,
}

#[derive(Serialize, Deserialize)]
struct Sheet {
    name: String,
    path: Option<PathBuf>,
    /// The hash of the file that the edits were made to, so that a later change is still noticed.
    fingerprint: Option<u64>,
    is_edited: bool,
    ron: String,
    /// What a folder of materials held before the edits, to tell them from later changes to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
}

impl Documents {
    pub fn are_those_of(&self, workspace: &Workspace) -> bool {
        let Self(_, configuration, library, scenario) = self;
        configuration.is_as(&workspace.configuration)
            && library.is_as(&workspace.library)
            && scenario.is_as(&workspace.scenario)
    }

    /// Paths in it count from `file`.
    pub fn draft(&self, file: &Path) -> Result<Draft, ron::Error> {
        let Self(project, configuration, library, scenario) = self;
        Ok(Draft {
            project: project.clone(),
            configuration: configuration.sheet(file)?,
            library: library.sheet(file)?,
            scenario: scenario.sheet(file)?,
        })
    }
}

impl Draft {
    /// The names of the edited documents.
    pub fn names(&self) -> Vec<String> {
        let edited = [&self.library, &self.scenario, &self.configuration]
            .into_iter()
            .filter(|it| it.is_edited);
        edited
            .map(|it| it.path.as_ref().map_or(it.name.clone(), |path| path.display().to_string()))
            .collect()
    }
}

impl<T: Savable + PartialEq> Document<T> {
    fn is_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content) && self.fingerprint == other.fingerprint
    }

    fn sheet(&self, file: &Path) -> Result<Sheet, ron::Error> {
        let (name, path) = (self.name.clone(), self.path.clone());
        let base = self.saved.as_ref().filter(|_| path.as_deref().is_some_and(Path::is_dir));
        Ok(Sheet {
            base: base.map(|it| it.to_ron(file)).transpose()?,
            name,
            path,
            fingerprint: self.fingerprint,
            is_edited: self.has_edits(),
            ron: self.content.to_ron(file)?,
        })
    }

    fn restored(
        Sheet { name, path, fingerprint, is_edited, ron, base }: &Sheet,
        file: &Path,
    ) -> Result<Self, FileError> {
        let on_disk = path.as_deref().and_then(|path| open_as::<T>(path).ok()).map(Self::from_file);
        match on_disk {
            Some(document) if !is_edited => Ok(document),
            _ => {
                let parse = |ron: &String| -> Result<T, FileError> {
                    Ok(Opened::parse(&file.with_extension("ron"), ron.clone())?.narrow()?.content)
                };
                let mut document = Self::unfiled(name, parse(ron)?);
                (document.path, document.fingerprint) = (path.clone(), *fingerprint);
                if *is_edited {
                    let unchanged =
                        on_disk.filter(|it| it.fingerprint == *fingerprint).and_then(|it| it.saved);
                    document.saved =
                        unchanged.or(base.as_ref().map(parse).transpose()?.map(Arc::new));
                }
                Ok(document)
            }
        }
    }
}

impl Workspace {
    pub(in crate::editor) fn documents(&self) -> Documents {
        let project = self.project.as_ref().map(|it| it.root().to_owned());
        Documents(project, self.configuration.clone(), self.library.clone(), self.scenario.clone())
    }

    /// `file` is where the draft was kept.
    pub(in crate::editor) fn restored(draft: &Draft, file: &Path) -> Result<Self, FileError> {
        let project = draft.project.as_deref().map(ProjectFolder::at);
        let configuration = Document::restored(&draft.configuration, file)?;
        let mut library: Document<Library> = Document::restored(&draft.library, file)?;
        // A draft does not say which file each material of a folder is in.
        if let Some(Ok(folder)) =
            library.path.as_deref().filter(|it| it.is_dir()).map(open_as::<Library>)
        {
            for material in &mut Arc::make_mut(&mut library.content).materials {
                material.file = folder.content.by_id(material.id).and_then(|it| it.file.clone());
            }
        }
        Ok(Self::new(
            project,
            configuration,
            Ok(library),
            Document::restored(&draft.scenario, file)?,
        ))
    }
}
