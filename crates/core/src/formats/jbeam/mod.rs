//! BeamNG's vehicles: a folder or a zip of `.jbeam` files, put together as a `.pc` file says.

mod catalogue;
mod components;
mod configuration;
mod expression;
mod files;
mod layout;
mod left_out;
mod options;
mod placement;
mod remarks;
mod slots;
mod structure;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;
mod variables;

use std::path::Path;

use blastlab_geometry::Asset;

use self::{
    catalogue::Catalogue,
    configuration::ConfigurationReader,
    files::{File, Files, find_in_any_case, zip_around},
    remarks::Remarks,
    table::Tables,
    variables::Variables,
};
use crate::{
    diagnostic::FileError,
    disk::{CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE, Sources, has_extension},
    document::Target,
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

pub(crate) fn read(path: &Path, sources: &mut Sources) -> Result<Target, FileError> {
    sources.note(path);
    let real_path = layout::real_path(path)?;
    let mut root = layout::root_of(&real_path);
    let is_configuration = root != real_path && has_extension(path, "pc");
    let remarks = Remarks::new(root);
    let mut files = Files::new(sources, &remarks);
    let mut listing = files.list(root)?;
    let has_parts =
        |listing: &[File]| listing.iter().any(|file| has_extension(&file.path, "jbeam"));
    // A vehicle may keep its configurations in a folder of their own.
    if is_configuration
        && !has_parts(&listing)
        && let Some(model) = root.ancestors().find(|folder| layout::is_model_folder(folder))
    {
        root = model;
        listing = files.list(root)?;
    }
    if !has_parts(&listing) {
        let cause = if is_configuration {
            "There is no .jbeam file beside this configuration; copy it into its vehicle's folder"
        } else {
            "There is no .jbeam file in it, so it is no BeamNG vehicle; unpack any other zip first"
        };
        return Err(FileError::new(path, cause));
    }

    let mut catalogue = Catalogue::new(files, &remarks, root, &listing)?;
    let mut reader = ConfigurationReader {
        files: &mut catalogue.files,
        remarks: &remarks,
        listing: &listing,
        folder: &catalogue.folder,
    };
    let configuration = if !is_configuration {
        reader.read_default()?
    } else if zip_around(path).is_none() {
        reader.read(&File::on_disk(path.to_owned()))?
    } else {
        let file = find_in_any_case(&listing, &real_path);
        reader.read(file.ok_or_else(|| FileError::new(path, "The zip has no such file"))?)?
    };
    let main = catalogue.main_part(path, configuration.main_part.text())?;
    let parts = slots::assemble(main, &configuration, &mut catalogue, &remarks)?;
    drop(catalogue);

    let tables = Tables::new(&parts, Variables::new(&parts, &configuration.variables, &remarks)?)?;
    let mut vehicle = structure::read(path, &tables, &remarks)?;
    drop(tables);
    vehicle.parts = parts.iter().map(|fitted| fitted.part.name.to_string()).collect();
    vehicle.remarks = remarks.into_lines();
    Ok(Target::Fractured(Asset::of_nodes_and_beams(vehicle), vec!["Body".to_owned()]))
}
