//! Where a vehicle's files lie. The game and its mods keep each vehicle in `vehicles/<model>`, and
//! the parts that all share in `vehicles/common`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    files::{INFO_FILE, VehicleFile, is_macos_metadata, is_named, zip_around},
    warnings::listed,
};
use crate::{
    diagnostic::FileError,
    disk::{has_extension, in_real_folder, resolved},
};

const VEHICLES: &str = "vehicles";

/// Whether there is a `.jbeam` file near the top of `folder`, or in a `vehicles` folder there.
/// Only a few entries are looked at, as this is asked of any folder that is opened.
pub(super) fn holds_parts(folder: &Path) -> bool {
    const MOST_ENTRIES: usize = 2000;
    let entries = |folder: &Path, depth: usize| {
        let entries =
            WalkDir::new(folder).max_depth(depth).into_iter().take(MOST_ENTRIES).flatten();
        entries.filter(|entry| !is_macos_metadata(entry.file_name()))
    };
    let has_parts =
        |folder: &Path| entries(folder, 3).any(|entry| has_extension(entry.path(), "jbeam"));
    has_parts(folder)
        || has_parts(&folder.join(VEHICLES))
        || entries(folder, 2)
            .any(|entry| is_named(entry.path(), VEHICLES) && has_parts(entry.path()))
}

/// The absolute form of a path that the user has named, which may lead into a zip.
pub(super) fn real_path(path: &Path) -> Result<PathBuf, FileError> {
    if let Some(zip) = zip_around(path) {
        let mut real = in_real_folder(zip);
        real.extend(path.iter().skip(zip.iter().count()));
        return Ok(real);
    }
    match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(resolved(path)),
        Ok(_) => Ok(in_real_folder(path)),
        Err(error) => Err(FileError::io(path, "Cannot be read", &error)),
    }
}

/// The folder whose files are read when `path` is opened.
pub(super) fn root_of(path: &Path) -> &Path {
    let is_file = has_extension(path, "pc") || has_extension(path, "jbeam");
    match path.parent() {
        Some(folder) if is_file && !path.is_dir() => folder,
        _ => path,
    }
}

/// Whether `folder` lies directly in a `vehicles` folder, so that its name is a model's.
pub(super) fn is_model_folder(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| is_named(parent, VEHICLES))
        && !has_extension(folder, "zip")
}

/// The folder of the one vehicle under `root`, which has its configurations. `main_files` are the
/// files with a main part.
pub(super) fn vehicle_folder<'a>(
    root: &'a Path,
    files: &[VehicleFile],
    main_files: impl Iterator<Item = &'a Path>,
) -> Result<PathBuf, FileError> {
    let configured: BTreeSet<&Path> = files
        .iter()
        .filter(|file| has_extension(&file.path, "pc") || is_named(&file.path, INFO_FILE))
        .filter_map(|file| file.path.parent())
        .collect();
    let mut folders = BTreeSet::new();
    for file in main_files {
        let around = || file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
        // The best sign of a vehicle's folder is to be in `vehicles` and to have configurations.
        let of_model = around().find(|folder| is_model_folder(folder));
        let with_configuration = around().filter(|folder| configured.contains(folder)).last();
        // A mod may have an `info.json` of its own above its vehicle's.
        let of_both = of_model.filter(|folder| configured.contains(folder));
        folders.insert(of_both.or(with_configuration).or(of_model).unwrap_or(root));
    }
    // The root sorts first. If it has a main part itself, any other is a copy or a draft.
    if folders.len() > 1 && !folders.contains(root) {
        let parent = root.parent().unwrap_or(root);
        let names = folders.iter().filter_map(|folder| folder.strip_prefix(parent).ok());
        let unpack = if zip_around(root).is_some() { ", or unpack it" } else { "" };
        let cause = format!("It holds several vehicles; open one of {}{unpack}", listed(names));
        return Err(FileError::new(root, cause));
    }
    Ok(folders.first().unwrap_or(&root).to_path_buf())
}

/// The folders and zips in which the shared parts may be, for a vehicle in `folder`.
pub(super) fn common_folders(folder: &Path) -> Vec<PathBuf> {
    let mut places = Vec::new();
    if is_model_folder(folder) {
        places.push(folder.with_file_name("common"));
    }
    match zip_around(folder) {
        Some(zip) => places.push(zip.with_file_name("common.zip")),
        None if is_model_folder(folder) => places.push(folder.with_file_name("common.zip")),
        None => {}
    }
    places
}
