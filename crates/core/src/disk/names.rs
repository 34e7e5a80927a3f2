//! The names and extensions by which files are known.

/// The file that makes a folder a project.
pub const CONFIGURATION_FILE: &str = "blastlab.ron";
/// So does this one, if the other is not there.
pub const O3DE_CONFIGURATION_FILE: &str = "default.blastconfiguration";
/// Beside an O3DE project's configuration, for what that has no place for.
pub(crate) const SETTINGS_FILE: &str = ".blastlab.ron";
pub const MATERIAL_EXTENSION: &str = "blastmaterial";
pub(crate) const CONFIGURATION_EXTENSION: &str = "blastconfiguration";
