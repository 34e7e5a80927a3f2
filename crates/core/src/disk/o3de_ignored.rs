//! The places in a project where O3DE looks for no assets, as its `AssetProcessorPlatformConfig.setreg`
//! has them.

use std::path::Path;

use crate::disk::O3DE_CONFIGURATION_FILE;

/// Folders at the top of a project that the engine fills. The cache has a copy of every material.
const GENERATED: [&str; 7] = ["Cache", "build", "Build", "user", "User", "install", "Install"];
/// Folders, at any depth, for work that is not meant for the game.
const SOURCE_ONLY: [&str; 5] = ["WIP", "ArtSource", "CONTENT_SOURCE", "_savebackup", "_autobackup"];
/// Folders under `Gem` that hold no assets.
const IN_A_GEM: [&str; 2] = ["Code", "Resources"];

/// True for a folder of an O3DE project that the engine fills, such as its cache.
pub(crate) fn is_generated(folder: &Path) -> bool {
    GENERATED.iter().any(|name| folder.ends_with(name))
        && folder.with_file_name(O3DE_CONFIGURATION_FILE).is_file()
}

/// True if `file` is in a folder of work files. It is relative to the project, or to a folder in it.
pub(crate) fn is_source_only(file: &Path) -> bool {
    file.ancestors().skip(1).any(|folder| {
        SOURCE_ONLY.iter().any(|name| folder.ends_with(name))
            || IN_A_GEM.iter().any(|name| folder.ends_with(Path::new("Gem").join(name)))
    })
}

/// True if the engine skips `file`, which is relative to the project.
pub(crate) fn is_ignored(file: &Path) -> bool {
    GENERATED.iter().any(|name| file.starts_with(name)) || is_source_only(file)
}
