//! Writes a run's inputs as a project of their own, which gives the same numbers anywhere.

use std::{fs, path::Path};

use super::{FileError, ProjectFolder, Savable, Transaction, disk, paths::in_real_folder};
use crate::{
    material::{Library, Material},
    project::Configuration,
    study::Case,
};

/// Adds the project's files to the transaction.
pub(crate) fn write_reproduction(
    transaction: &mut Transaction,
    folder: &Path,
    case: &Case,
) -> Result<(), FileError> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(FileError::new(folder, "The folder is not empty; choose a new one"));
    }
    let home = fs::canonicalize(folder).unwrap_or_else(|_| in_real_folder(folder));
    let project = ProjectFolder::at(&home);
    transaction.make_folder(&project.scenario_folder());

    let mut scenario = case.scenario.with_own_fracture();
    // The materials of parts that the mesh has lost are not passed on.
    scenario.family.parts = scenario.family.parts_by_id();
    if let Some(link) = scenario.family.asset.link_mut() {
        // A glTF names its buffers from where it is, so they keep their places beside it.
        let files: Vec<&Path> = link.files().filter(|it| it.is_file()).collect();
        let base = link
            .path
            .ancestors()
            .skip(1)
            // A JBeam vehicle finds `common` only beside it in a folder called `vehicles`.
            .filter(|folder| folder.is_dir() && !folder.ends_with("vehicles"))
            .find(|folder| files.iter().all(|it| it.starts_with(folder)))
            .unwrap_or(&link.path);
        let copy_of =
            |file: &Path| home.join("asset").join(file.strip_prefix(base).unwrap_or(file));
        for file in files.iter().filter(|file| file.starts_with(base)) {
            transaction.make_folder(copy_of(file).parent().unwrap_or(&home));
            transaction.write(&copy_of(file), disk::read_bytes(file, disk::LARGEST_GEOMETRY)?);
        }
        link.path = copy_of(&link.path);
    }
    let scenario_path = project.scenario_path(&case.name);
    transaction.make_folder(scenario_path.parent().unwrap_or(&home));
    scenario.encode(&scenario_path)?.add_to(transaction)?;

    let used = case
        .scenario
        .materials_in(&case.library)
        .into_iter()
        .map(|it| case.library.materials[it].clone());
    let configuration = Configuration {
        library: "materials.ron".to_owned(),
        origin: None,
        ..case.configuration.clone()
    };
    let mut library = Library::new(used.collect());
    let images =
        library.materials.iter_mut().filter_map(Material::image_mut).filter(|it| it.is_file());
    for (number, image) in images.enumerate() {
        let copy = home
            .join(format!("interior-{number}"))
            .with_extension(image.extension().unwrap_or_default());
        transaction.write(&copy, disk::read_bytes(image, disk::LARGEST_GEOMETRY)?);
        *image = copy;
    }
    library.encode(&project.resolve(&configuration.library))?.add_to(transaction)?;
    configuration.encode(&project.configuration_path())?.add_to(transaction)
}
