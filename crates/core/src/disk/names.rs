//! The names and extensions by which files are known.

use std::path::Path;

use super::paths::has_extension;

/// The file that makes a folder a project.
pub const CONFIGURATION_FILE: &str = "blastlab.ron";
/// The file that makes a folder an O3DE project, unless [`CONFIGURATION_FILE`] is there too.
pub const O3DE_CONFIGURATION_FILE: &str = "default.blastconfiguration";
/// The file beside an O3DE project's configuration that holds Blastlab's own settings.
pub(crate) const SETTINGS_FILE: &str = ".blastlab.ron";
pub const MATERIAL_EXTENSION: &str = "blastmaterial";
pub(crate) const CONFIGURATION_EXTENSION: &str = "blastconfiguration";

/// Whether `path` has the extension of a file that people author.
pub(crate) fn has_document_extension(path: &Path) -> bool {
    let extensions = ["ron", MATERIAL_EXTENSION, CONFIGURATION_EXTENSION];
    extensions.iter().any(|extension| has_extension(path, extension))
}
