//! Writes a run's inputs as a project of their own, which gives the same numbers anywhere.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Savable, outside_images_of};
use crate::{
    diagnostic::FileError,
    disk::{self, ProjectFolder, Transaction, has_extension, in_real_folder},
    document::{AssetSource, Configuration, Link},
    formats::load_texture,
    material::{ImagePath, Library},
    study::Case,
};

/// Adds the files of a new project in `folder` to the transaction. `origin` is the case's own
/// project.
///
/// Images that lie outside both `origin` and the mesh's folders are left out. They change no
/// number, and the user has not been asked about them.
pub fn write_reproduction(
    transaction: &mut Transaction,
    folder: &Path,
    case: &Case,
    origin: Option<&ProjectFolder>,
) -> Result<(), FileError> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(FileError::new(folder, "The folder is not empty; choose a new one"));
    }
    let home = fs::canonicalize(folder).unwrap_or_else(|_| in_real_folder(folder));
    let project = ProjectFolder::at(&home);
    transaction.make_folder(&project.scenario_folder());

    let mut scenario = case.scenario.with_own_fracture();
    let left_out = outside_images_of(case, origin);
    // Each file that has been copied, with the link to its copy.
    let mut copies: Vec<(Link, Link)> = Vec::new();
    for family in scenario.families_mut() {
        // The materials of parts that the mesh has lost are not passed on.
        family.parts = family.parts_by_id();
        let Some(link) = family.asset.link_mut() else { continue };
        if let Some((_, copy)) = copies.iter().find(|(original, _)| original == link) {
            *link = copy.clone();
            continue;
        }
        let original = link.clone();
        let folder = match copies.len() {
            0 => "asset".to_owned(),
            count => format!("asset-{}", count + 1),
        };
        copy_asset(&mut family.asset, &home.join(folder), &left_out, transaction)?;
        copies.extend(family.asset.link().map(|copy| (original, copy.clone())));
    }
    let scenario_path = project.scenario_path(&case.name);
    transaction.make_folder(scenario_path.parent().unwrap_or(&home));
    scenario.encode(&scenario_path)?.add_to(transaction)?;

    let used = case
        .scenario
        .materials_in(&case.library)
        .into_iter()
        .map(|position| case.library.materials[position].clone());
    let configuration = Configuration {
        library: "materials.ron".to_owned(),
        origin: None,
        // The targets are about materials and scenarios that do not go along.
        targets: Default::default(),
        ..case.configuration.clone()
    };
    let mut library = Library::new(used.collect());
    for (number, material) in library.materials.iter_mut().enumerate() {
        material
            .interior
            .image
            .take_if(|ImagePath(image)| left_out.contains(image) || !image.is_file());
        if let Some(image) = material.image_mut() {
            let copy = home
                .join(format!("interior-{number}"))
                .with_extension(image.extension().unwrap_or_default());
            copy_file(image, &copy, transaction)?;
            *image = copy;
        }
    }
    library.encode(&project.resolve(&configuration.library))?.add_to(transaction)?;
    configuration.encode(&project.configuration_path())?.add_to(transaction)
}

/// Copies the asset's files into `folder`, and points `source` at the copies.
fn copy_asset(
    source: &mut AssetSource,
    folder: &Path,
    left_out: &[PathBuf],
    transaction: &mut Transaction,
) -> Result<(), FileError> {
    let Some(link) = source.link_mut() else { return Ok(()) };
    let mut files: Vec<PathBuf> = link.files().map(Path::to_owned).collect();
    files.retain(|file| file.is_file() && !left_out.contains(file));
    files.sort();
    files.dedup();
    link.textures.retain(|_, ImagePath(image)| files.contains(image));
    // A glTF names its buffers by relative paths, so the files keep their places under the nearest
    // folder that holds them all.
    let base = link
        .path
        .ancestors()
        .skip(1)
        // A JBeam vehicle finds `common` only beside it in a folder called `vehicles`.
        .filter(|above| above.is_dir() && !above.ends_with("vehicles"))
        .find(|above| files.iter().all(|file| file.starts_with(above)))
        .unwrap_or(&link.path)
        .to_owned();
    let copy_of = |file: &Path| folder.join(file.strip_prefix(&base).unwrap_or(file));
    for file in files.iter().filter(|file| file.starts_with(&base)) {
        copy_file(file, &copy_of(file), transaction)?;
    }
    for path in link.paths_mut() {
        *path = copy_of(path);
    }
    Ok(())
}

/// An image is copied without its metadata, or not at all if it cannot be read.
fn copy_file(file: &Path, copy: &Path, transaction: &mut Transaction) -> Result<(), FileError> {
    let may_have_metadata =
        ["png", "jpg", "jpeg", "webp"].iter().any(|extension| has_extension(file, extension));
    let bytes = if may_have_metadata {
        let Ok(texture) = load_texture(file) else { return Ok(()) };
        let (_, bytes) =
            texture.encoded().map_err(|error| FileError::new(file, error.to_string()))?;
        bytes.to_vec()
    } else {
        disk::read_bytes(file, disk::LARGEST_GEOMETRY)?
    };
    transaction.make_folder(copy.parent().unwrap_or(copy));
    transaction.write(copy, bytes);
    Ok(())
}
