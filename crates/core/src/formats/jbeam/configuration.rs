//! A `.pc` file, which chooses a vehicle's parts and sets its variables.

use std::path::{Path, PathBuf};

use super::{
    files::{File, Files, INFO_FILE, find_in_any_case},
    layout::is_model_folder,
    remarks::Remarks,
    value::{Object, Value},
};
use crate::diagnostic::FileError;

/// The longest chain of configurations in which each links to the next.
const MOST_LINKS: usize = 8;

#[derive(Default)]
pub(super) struct Configuration {
    pub main_part: Value,
    /// The names of parts, by the names or the paths of their slots.
    pub parts: Value,
    /// The newer form of `parts`: each slot has a `chosenPartName`, and its `children` by name.
    pub parts_tree: Value,
    pub variables: Value,
}

/// Finds and reads the configurations of the vehicle in `folder`.
pub(super) struct ConfigurationReader<'a, 'b> {
    pub files: &'a mut Files<'b>,
    pub remarks: &'a Remarks,
    pub listing: &'a [File],
    pub folder: &'a Path,
}

impl<'a> ConfigurationReader<'a, '_> {
    fn find(&self, name: &str) -> Option<&'a File> {
        find_in_any_case(self.listing, &self.folder.join(name))
    }

    /// The configuration that `info.json` names, or else `default.pc`. Without either, every slot
    /// has its default part.
    pub fn read_default(&mut self) -> Result<Configuration, FileError> {
        let mut file = self.find("default.pc");
        let instead =
            if file.is_some() { "default.pc is used" } else { "each slot has its default" };
        if let Some(info_file) = self.find(INFO_FILE) {
            match self.files.read_value(info_file) {
                Ok(info) => {
                    if let Some(name) =
                        info.get("default_pc").text().filter(|name| !name.is_empty())
                    {
                        match self.find(&format!("{name}.pc")).or_else(|| self.find(name)) {
                            Some(named) => file = Some(named),
                            None => self.remarks.add(format!(
                                "{INFO_FILE} names the configuration {name:?}, but there is no {name}.pc, so {instead}"
                            )),
                        }
                    }
                }
                Err(fault) => {
                    let cause = format!("{}; so {instead}", fault.cause());
                    let remark = FileError::new(fault.path(), cause).on_line(fault.line());
                    self.remarks.add_at("broken files", &remark);
                }
            }
        }
        file.map_or_else(|| Ok(Configuration::default()), |file| self.read(file))
    }

    pub fn read(&mut self, file: &File) -> Result<Configuration, FileError> {
        let content = Value::Object(self.read_vehicle(file, 0)?.into(), 1);
        let mut configuration = Configuration {
            main_part: content.get("mainPartName").clone(),
            variables: content.get("vars").clone(),
            ..Configuration::default()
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
            self.remarks.add(format!(
                "{} has no `parts` or `partsTree`, so each slot has its default",
                self.remarks.name_of(&file.path)
            ));
        }
        Ok(configuration)
    }

    /// The settings of one vehicle. A file of format 4 lists several, such as a car and its
    /// trailer, and each may take its settings from another file.
    fn read_vehicle(&mut self, file: &File, links_followed: usize) -> Result<Object, FileError> {
        let content = self.files.read_value(file)?;
        let vehicles = content.get("vehicles");
        if !vehicles.is_table() {
            return Ok(content.object().cloned().unwrap_or_default());
        }
        let error = |cause: String| FileError::new(&file.path, cause).on_line(vehicles.line());
        let Some((first @ Value::Object(..), others)) = vehicles.items().split_first() else {
            return Err(error("`vehicles` must be a list with at least one vehicle".to_owned()));
        };
        self.remarks.add_list(
            &format!(
                "Only the first vehicle of {} is read, without",
                self.remarks.name_of(&file.path)
            ),
            others.iter().map(|other| {
                other.get("model").text().or(other.get("linkedPCFile").text()).unwrap_or("another")
            }),
        );
        let mut vehicle = first.object().cloned().unwrap_or_default();
        if let Some(link) = first.get("linkedPCFile").text().filter(|link| !link.is_empty()) {
            if links_followed >= MOST_LINKS {
                return Err(error(format!(
                    "More than {MOST_LINKS} configurations link to one another; does {link:?} lead back here?"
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
    fn find_linked(&self, link: &str) -> Option<&'a File> {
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
