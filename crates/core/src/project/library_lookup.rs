//! Matches the library that an O3DE configuration names with the files in its project.

use std::path::Path;

use crate::{
    disk::{Encoded, Listing, ProjectFolder, o3de_ignored},
    document::{Configuration, Flaw},
    formats::o3de::configuration::{self, LibraryReference, LibraryTarget},
};

/// The reference by which the engine finds `library`, which is relative to the project's `root`.
/// The path of a gem's file counts from that gem's Assets folder.
fn reference_to(library: &str, root: &Path) -> LibraryReference {
    let library = library.replace('\\', "/");
    let is_assets_of_gem = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets"))
            && root.join(folder).with_file_name("gem.json").is_file()
    };
    let assets = Path::new(&library).ancestors().skip(1).find(is_assets_of_gem);
    let start = assets.map_or(0, |assets| assets.as_os_str().len() + 1);
    LibraryReference::to(library.get(start..).unwrap_or(&library))
}

/// Points a project's configuration at the file that the engine would load. The hint is in lower
/// case, and may be stale. Returns why the engine would load no library although the file is there.
pub(crate) fn find_library(
    configuration: &mut Configuration,
    project: &ProjectFolder,
    holds_single_material: fn(&Path) -> bool,
) -> Option<Flaw> {
    let reference = LibraryReference::of(configuration)?;
    let has_guid = |stored: &str| reference_to(stored, project.root()).guid == reference.guid;
    if !has_guid(&configuration.library) || !project.resolve(&configuration.library).is_file() {
        let files = Listing::of_materials(project.root()).files;
        let stored = Vec::from_iter(files.iter().map(|path| project.store(path)));
        let by_guid = stored.iter().find(|path| has_guid(path));
        let by_hint = stored.iter().find(|path| path.eq_ignore_ascii_case(&configuration.library));
        if let Some(found) = by_guid.or(by_hint) {
            configuration.library = found.clone();
        }
    }

    let library = &configuration.library;
    let file = project.resolve(library);
    if !file.is_file() {
        return None;
    }
    let cause = if !has_guid(library) {
        format!("No file has the library's GUID; {library} is only its hint")
    } else if !reference.is_first_product {
        "The number after the library's GUID is not 0".to_owned()
    } else if o3de_ignored::is_ignored(library.as_ref()) {
        format!("{library} is in a folder that O3DE ignores")
    } else if holds_single_material(&file) {
        format!("{library} is a single material, not a library")
    } else {
        return None;
    };
    let cause = format!("{cause}, so the engine loads none and everything has Health 1");
    Some(Flaw::at("library", cause))
}

/// Encodes the engine's configuration file, for the project in the folder of `path`.
pub(crate) fn encode(configuration: &Configuration, path: &Path) -> Encoded {
    let library = match path.parent() {
        Some(root) => LibraryTarget {
            reference: reference_to(&configuration.library, root),
            exists: root.join(&configuration.library).is_file(),
        },
        None => LibraryTarget::unseen(configuration),
    };
    Encoded {
        files: vec![(path.to_owned(), configuration::file_bytes(configuration, &library))],
        losses: Vec::from_iter(configuration::library_loss(configuration)),
        makes_folders: false,
    }
}
