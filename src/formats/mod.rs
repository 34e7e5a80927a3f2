//! Reading and writing files. No reader panics on bad input, and every save is atomic.

mod disk;
mod error;
mod folder;
mod locate;
mod native;
mod o3de;
mod opened;
mod samples;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use disk::{is_same_file, write_atomically};
pub use error::FileError;
pub(crate) use error::nearest_name;
pub(crate) use folder::{CONFIGURATION_FILE, ProjectFolder};
pub(crate) use native::{Native, is_ron};
pub(crate) use opened::{Content, Opened, open, open_as};
pub(crate) use samples::Samples;

use crate::{
    material::Library,
    project::{Configuration, Scenario},
};

/// Reads a material library: Blastlab's RON, or an O3DE `.blastmaterial`. Values that the rules
/// cannot use, such as a negative Health, are kept as they are, so that they can be corrected.
pub fn load_library(path: impl AsRef<Path>) -> Result<Library, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Reads a scenario.
pub fn load_scenario(path: impl AsRef<Path>) -> Result<Scenario, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Reads a project's `blastlab.ron`.
pub fn load_configuration(path: impl AsRef<Path>) -> Result<Configuration, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Writes a material library as RON. If that fails, the file is left as it was.
pub fn save_library(path: impl AsRef<Path>, library: &Library) -> Result<(), FileError> {
    library.save(path.as_ref())
}
