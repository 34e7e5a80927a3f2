//! A `.pc` file, which chooses a vehicle's parts and sets its variables.

use std::path::{Path, PathBuf};

use super::{
    files::{INFO_FILE, VehicleFile, VehicleFiles, find_in_any_case},
    layout::is_model_folder,
    value::{JbeamObject, Value},
    warnings::{VehicleWarnings, WarningKind},
};
use crate::diagnostic::FileError;

/// The longest chain of configurations in which each links to the next.
const MOST_LINKS: usize = 8;

#[derive(Default)]
pub(super) struct PartConfiguration {
    /// The name of the main part, or nil.
    pub main_part: Value,
    /// The names of parts, by the names or the paths of their slots.
    pub parts: Value,
    /// The newer form of `parts`: each slot has a `chosenPartName`, and its `children` by name.
    pub parts_tree: Value,
    /// Values for variables, keyed by names such as `$width`.
    pub variables: Value,
}

/// Finds and reads the configurations of the vehicle in `folder`.
pub(super) struct ConfigurationReader<'a, 'b> {
    pub files: &'a mut VehicleFiles<'b>,
    pub warnings: &'a VehicleWarnings,
    pub listing: &'a [VehicleFile],
    pub folder: &'a Path,
}

impl<'a> ConfigurationReader<'a, '_> {
    fn find(&self, name: &str) -> Option<&'a VehicleFile> {
        find_in_any_case(self.listing, &self.folder.join(name))
    }

    /// The configuration that `info.json` names, or else `default.pc`. Without either, every slot
    /// has its default part.
    pub fn read_default(&mut self) -> Result<PartConfiguration, FileError> {
        let default = self.find("default.pc");
        let instead =
            if default.is_some() { "default.pc is used" } else { "each slot has its default" };
        match self.named_in_info(instead).or(default) {
            Some(file) => self.read(file),
            None => Ok(PartConfiguration::default()),
        }
    }

    /// The file that `info.json` names as its `default_pc`. If that cannot be had, a warning says
    /// what happens `instead`.
    fn named_in_info(&mut self, instead: &str) -> Option<&'a VehicleFile> {
        let info = match self.files.read_value(self.find(INFO_FILE)?) {
            Ok(info) => info,
            Err(fault) => {
                let cause = format!("{}; so {instead}", fault.cause());
                let warning = FileError::new(fault.path(), cause).on_line(fault.line());
                self.warnings.add_at(WarningKind::BrokenFiles, &warning);
                return None;
            }
        };
        let name = info.get("default_pc").text().filter(|name| !name.is_empty())?;
        let named = self.find(&format!("{name}.pc")).or_else(|| self.find(name));
        if named.is_none() {
            self.warnings.add(format!(
                "{INFO_FILE} names the configuration {name:?}, but there is no {name}.pc, so {instead}"
            ));
        }
        named
    }

    pub fn read(&mut self, file: &VehicleFile) -> Result<PartConfiguration, FileError> {
        let content = Value::Object(self.read_vehicle(file, 0)?.into(), 1);
        let mut configuration = PartConfiguration {
            main_part: content.get("mainPartName").clone(),
            variables: content.get("vars").clone(),
            ..PartConfiguration::default()
        };
        let is_modern = ["format", "model", "mainPartName", "vars", "parts"]
            .iter()
            .any(|key| !content.get(key).is_nil());
        if content.get("parts").object().is_some() {
            configuration.parts = content.get("parts").clone();
        } else if content.get("partsTree").object().is_some() {
            configuration.parts_tree = content.get("partsTree").clone();
            if configuration.main_part.is_nil() {
                configuration.main_part = configuration.parts_tree.get("chosenPartName").clone();
            }
        } else if !is_modern && content.entries().next().is_some() {
            // The oldest files are nothing but the list of parts.
            configuration.parts = content;
        } else if content.get("parts").is_nil() {
            self.warnings.add(format!(
                "{} has no `parts` or `partsTree`, so each slot has its default",
                self.warnings.name_of(&file.path)
            ));
        }
        Ok(configuration)
    }

    /// The settings of one vehicle. A file of format 4 lists several, such as a car and its
    /// trailer, and each may take its settings from another file.
    fn read_vehicle(
        &mut self,
        file: &VehicleFile,
        links_followed: usize,
    ) -> Result<JbeamObject, FileError> {
        let content = self.files.read_value(file)?;
        let vehicles = content.get("vehicles");
        if !vehicles.is_table() {
            return Ok(content.object().cloned().unwrap_or_default());
        }
        let error = |cause: String| FileError::new(&file.path, cause).on_line(vehicles.line());
        let Some((first @ Value::Object(..), others)) = vehicles.items().split_first() else {
            return Err(error("`vehicles` must be a list with at least one vehicle".to_owned()));
        };
        self.warnings.add_list(
            &format!(
                "Only the first vehicle of {} is read, without",
                self.warnings.name_of(&file.path)
            ),
            others.iter().map(|other| {
                other.get("model").text().or(other.get("linkedPCFile").text()).unwrap_or("another")
            }),
        );
        let mut vehicle = first.object().cloned().unwrap_or_default();
        if let Some(link) = first.get("linkedPCFile").text().filter(|link| !link.is_empty()) {
            if links_followed >= MOST_LINKS {
                return Err(error(format!(
                    "More than {MOST_LINKS} configurations link to one another; does {link:?} \
                     lead back here?"
                )));
            }
            let Some(linked) = self.find_linked(link) else {
                return Err(error(format!(
                    "`linkedPCFile` names {link:?}, which is not among this vehicle's files"
                )));
            };
            vehicle.extend(self.read_vehicle(linked, links_followed + 1)?);
        }
        Ok(vehicle)
    }

    /// `link` is a path in the game, such as `/vehicles/cart/long.pc`.
    fn find_linked(&self, link: &str) -> Option<&'a VehicleFile> {
        let steps: Vec<&str> = link.split(['/', '\\']).filter(|step| !step.is_empty()).collect();
        let (folder, inside) = match steps.as_slice() {
            [vehicles, model, inside @ ..] if vehicles.eq_ignore_ascii_case("vehicles") => {
                // A folder that has been taken out of `vehicles` may have been renamed too.
                if is_model_folder(self.folder) {
                    (self.folder.with_file_name(model), inside)
                } else {
                    (self.folder.to_owned(), inside)
                }
            }
            inside => (self.folder.to_owned(), inside),
        };
        let file = find_in_any_case(self.listing, &folder.join(PathBuf::from_iter(inside)))?;
        file.path.starts_with(self.folder).then_some(file)
    }
}
