//! BeamNG's vehicles: a folder or a zip of `.jbeam` files, put together as a `.pc` file says.

mod catalogue;
mod components;
mod configuration;
mod expression;
mod files;
mod flexbodies;
mod layout;
mod left_out;
mod linkages;
mod materials;
mod nodes;
mod options;
mod placement;
mod skin;
mod slots;
mod stand_ins;
mod structure;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;
mod variables;
mod warnings;
mod wheel_rings;
mod wheels;

use std::path::Path;

use blastlab_geometry::Asset;

use self::{
    catalogue::Catalogue,
    configuration::ConfigurationReader,
    files::{VehicleFile, VehicleFiles, find_in_any_case, zip_around},
    table::SectionTables,
    variables::Variables,
    warnings::VehicleWarnings,
};
use crate::{
    diagnostic::FileError,
    disk::{CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE, Sources, has_extension},
    document::LinkedContent,
};

pub const JBEAM_EXTENSIONS: [&str; 3] = ["pc", "jbeam", "zip"];

/// Whether `path` is one of a vehicle's files, a zip or a place in one, or a folder with parts that
/// is no project.
pub(crate) fn is_jbeam(path: &Path) -> bool {
    if !path.is_dir() {
        return JBEAM_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
            || zip_around(path).is_some();
    }
    let is_project =
        [CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE].iter().any(|name| path.join(name).exists());
    !is_project && layout::holds_parts(path)
}

/// Reads the vehicle at `path`, which may be its folder or zip, or one of its `.pc` or `.jbeam` files.
pub(crate) fn read(path: &Path, sources: &mut Sources) -> Result<LinkedContent, FileError> {
    sources.note(path);
    let real_path = layout::real_path(path)?;
    let root = layout::root_of(&real_path);
    let is_configuration = root != real_path && has_extension(path, "pc");
    let warnings = VehicleWarnings::new(root);
    let mut files = VehicleFiles::new(sources, &warnings);
    let (root, listing) = list_vehicle(&mut files, path, root, is_configuration)?;

    let mut catalogue = Catalogue::new(files, &warnings, root, &listing)?;
    let mut reader = ConfigurationReader {
        files: &mut catalogue.files,
        warnings: &warnings,
        listing: &listing,
        folder: &catalogue.folder,
    };
    let configuration = if !is_configuration {
        reader.read_default()?
    } else if zip_around(path).is_none() {
        reader.read(&VehicleFile::on_disk(path.to_owned()))?
    } else {
        let file = find_in_any_case(&listing, &real_path);
        reader.read(file.ok_or_else(|| FileError::new(path, "The zip has no such file"))?)?
    };
    let main = catalogue.main_part(path, configuration.main_part.text())?;
    let parts = slots::assemble(main, &configuration, &mut catalogue, &warnings)?;
    let folder = catalogue.folder.clone();
    let files = catalogue.into_files();

    let variables = Variables::new(&parts, &configuration.variables, &warnings)?;
    let tables = SectionTables::new(&parts, variables)?;
    let structure = structure::read(path, &tables, &configuration, &warnings)?;
    let flexbodies = flexbodies::read(&tables, &structure, &warnings);
    let skin = skin::read(&flexbodies, files, &listing, &folder, &warnings);

    let mut vehicle = structure.vehicle;
    vehicle.parts = parts.iter().map(|fitted| fitted.part.name.to_string()).collect();
    vehicle.remarks = warnings.into_lines();
    let (asset, part_names) = Asset::of_nodes_and_beams(vehicle, skin);
    Ok(LinkedContent::Fractured(asset, part_names))
}

/// Returns the folder that has the vehicle's parts, which is `root` or one above it, and the files in
/// that folder. `opened` is the path that the user gave.
fn list_vehicle<'a>(
    files: &mut VehicleFiles<'_>,
    opened: &Path,
    mut root: &'a Path,
    is_configuration: bool,
) -> Result<(&'a Path, Vec<VehicleFile>), FileError> {
    let has_parts =
        |listing: &[VehicleFile]| listing.iter().any(|file| has_extension(&file.path, "jbeam"));
    let mut listing = files.list(root)?;
    // A vehicle may keep its configurations in a folder of their own.
    if is_configuration
        && !has_parts(&listing)
        && let Some(model) = root.ancestors().find(|folder| layout::is_model_folder(folder))
    {
        root = model;
        listing = files.list(root)?;
    }
    if has_parts(&listing) {
        return Ok((root, listing));
    }
    let cause = if is_configuration {
        "There is no .jbeam file beside this configuration; copy it into its vehicle's folder"
    } else {
        "There is no .jbeam file in it, so it is no BeamNG vehicle; unpack any other zip first"
    };
    Err(FileError::new(opened, cause))
}
