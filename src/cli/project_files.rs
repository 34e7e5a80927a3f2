//! The files of a project that a command changes in place.

use std::path::{Path, PathBuf};

use super::{
    inputs::name_of,
    output::{Failure, complain},
};
use crate::{
    formats::{
        Encoded, FileError, FileKind, Guard, Opened, ProjectFolder, Savable, load_scenario, open_as,
    },
    material::Library,
    project::Configuration,
    study::Case,
};

pub(super) struct ProjectFiles {
    pub folder: ProjectFolder,
    pub library: Opened<Library>,
    configuration: Configuration,
}

impl ProjectFiles {
    pub fn containing(path: &Path) -> Result<Self, FileError> {
        let folder = ProjectFolder::containing(path).ok_or_else(|| {
            FileError::new(
                path,
                "This is in no project, so there is no library to keep variants in",
            )
        })?;
        let configuration: Opened<Configuration> = open_as(&folder.configuration_path())?;
        let library = configuration.open_library(&folder)?;
        Ok(Self { folder, library, configuration: configuration.content })
    }

    /// Each of its scenarios with its file, or why that cannot be read.
    pub fn cases(&self) -> Vec<Result<(PathBuf, Case), FileError>> {
        let library = std::sync::Arc::new(self.library.content.clone());
        let read = |path: PathBuf| {
            let (name, scenario) = (name_of(&path), load_scenario(&path)?);
            let (library, configuration) = (library.clone(), self.configuration.clone());
            Ok((path, Case { name, scenario, library, configuration }))
        };
        self.folder.scenarios().files.into_iter().map(read).collect()
    }

    /// `library` as it would be written in the place of the project's.
    pub fn encode(&self, library: &Library) -> Result<Encoded, FileError> {
        let path = &self.library.path;
        if crate::formats::fingerprint(path) != self.library.fingerprint {
            return Err(FileError::new(
                path,
                "The library was changed while the fit ran; run it again",
            ));
        }
        library.encode(path)
    }
}

/// `library` as it would be written at `path`, which must be none of the `inputs` and hold nothing
/// but a library.
pub(super) fn encode_output(
    library: &Library,
    path: &Path,
    inputs: &[PathBuf],
) -> Result<Encoded, FileError> {
    let encoded = library.encode(path)?;
    Guard { inputs: inputs.to_vec(), ..Guard::default() }.check_all(&encoded, Library::KIND)?;
    Ok(encoded)
}

/// Writes all of the documents or, if one is refused, none. It warns of what they leave out.
pub(super) fn write_together(documents: impl IntoIterator<Item = Encoded>) -> Result<(), Failure> {
    let mut all = Encoded::default();
    for Encoded { files, losses } in documents {
        losses.iter().for_each(|loss| complain("warning", loss));
        all.files.extend(files);
    }
    Ok(all.write()?)
}
