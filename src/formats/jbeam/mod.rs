//! BeamNG's vehicles: a folder of `.jbeam` files, put together as a `.pc` file says.

mod catalogue;
mod expression;
mod slots;
mod structure;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use walkdir::WalkDir;

use self::{
    catalogue::{Catalogue, Part},
    slots::{Assembly, Fitted},
    table::Tables,
    value::Value,
};
use super::{
    FileError, has_extension,
    names::{CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE},
    paths::{in_real_folder, resolved},
    sources::Sources,
};
use crate::{asset::Asset, project::Target};

pub(crate) const JBEAM_EXTENSIONS: [&str; 2] = ["pc", "jbeam"];

/// Sections that would change a crash or its picture, and what to call them.
const LEFT_OUT: [(&[&str], &str); 5] = [
    (&["pressureWheels", "hubWheels", "wheels"], "wheels and tyres"),
    (&["torsionbars", "torsionHydros"], "torsion bars"),
    (&["slidenodes"], "slide nodes"),
    (&["ropes"], "ropes"),
    (
        &["flexbodies", "props"],
        "the visible meshes, in whose place the collision triangles are drawn",
    ),
];

/// Whether it is one of a vehicle's files, or a folder with some that is no project.
pub(super) fn is_jbeam(path: &Path) -> bool {
    const LOOKED_AT: usize = 2000;
    if !path.is_dir() {
        return JBEAM_EXTENSIONS.iter().any(|it| has_extension(path, it));
    }
    let mut entries = WalkDir::new(path).max_depth(3).into_iter().take(LOOKED_AT).flatten();
    ![CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE].iter().any(|it| path.join(it).exists())
        && entries.any(|it| has_extension(it.path(), "jbeam"))
}

pub(super) fn read(path: &Path, sources: &mut Sources) -> Result<Target, FileError> {
    sources.note(path);
    std::fs::metadata(path).map_err(|error| FileError::io(path, "Cannot be read", &error))?;
    let folder =
        if path.is_dir() { resolved(path) } else { in_real_folder(path).with_file_name("") };
    let mut catalogue = Catalogue::of(&folder, sources)?;
    let file = if has_extension(path, "pc") {
        Some(path.to_owned())
    } else {
        usual_configuration(&folder, &mut catalogue)
    };
    let configuration = file.map(|it| catalogue.read(&it)).transpose()?.unwrap_or_default();
    // The oldest are nothing but the list of parts.
    let chosen = Some(configuration.get("parts"))
        .filter(|it| it.object().is_some())
        .unwrap_or(&configuration);

    let (mut assembly, part) = (Assembly::default(), main_part(path, &configuration, &catalogue)?);
    assembly.add(
        Fitted { part, options: Rc::default(), path: "/".to_owned() },
        chosen,
        &mut catalogue,
        0,
    )?;
    let tables = Tables::new(&assembly.parts, configuration.get("vars"))?;
    let mut authored = structure::read(path, &tables)?;

    let present = LEFT_OUT.iter().filter(|(sections, _)| sections.iter().any(|it| tables.has(it)));
    let left_out = Vec::from_iter(
        present
            .map(|it| it.1)
            .chain(["precompression, bounds, break groups and collision with itself"]),
    );
    let choices = configuration.get("parts").object().into_iter().flat_map(|it| it.keys());
    let remarks = [
        Some(format!("Left out: {}", left_out.join("; "))),
        authored.triangles.is_empty().then(|| {
            "It has no triangles, so only its nodes collide; the bond graph shows its beams"
                .to_owned()
        }),
        listed(
            "Parts that are in none of its files, or do not fit their slots",
            assembly.missing.iter(),
        ),
        listed(
            "Slots that the configuration fills and no part has",
            choices.filter(|it| !assembly.slots.contains(*it)),
        ),
        tables.failed.take().map(|(first, count)| format!("{first} ({count} in all)")),
    ];
    authored.remarks.extend(remarks.into_iter().flatten().chain(catalogue.remarks));
    authored.parts = assembly.parts.iter().map(|it| it.part.name.clone()).collect();
    Ok(Target::Fractured(Asset::of_nodes_and_beams(authored), vec!["Body".to_owned()]))
}

/// The one that `info.json` names, or else `default.pc`. Without either, every slot has its default.
fn usual_configuration(folder: &Path, catalogue: &mut Catalogue<'_>) -> Option<PathBuf> {
    let own = |catalogue: &Catalogue<'_>, name: &str| {
        catalogue.files.iter().find(|it| **it == folder.join(name)).cloned()
    };
    let info = own(catalogue, "info.json").map(|it| catalogue.read(&it));
    let info =
        info.and_then(|it| it.inspect_err(|error| catalogue.remarks.push(error.to_string())).ok());
    let named = info.and_then(|it| own(catalogue, &format!("{}.pc", it.get("default_pc").text()?)));
    named.or_else(|| own(catalogue, "default.pc"))
}

fn main_part(
    path: &Path,
    configuration: &Value,
    catalogue: &Catalogue<'_>,
) -> Result<Rc<Part>, FileError> {
    let named = configuration.get("mainPartName").text().and_then(|it| catalogue.parts.get(it));
    let mains = catalogue
        .parts
        .values()
        .filter(|it| it.sections.get("slotType").texts().any(|it| it == "main"));
    match (named, Vec::from_iter(mains).as_slice()) {
        (Some(part), _) | (None, &[part]) => Ok(part.clone()),
        (None, []) => Err(FileError::new(
            path,
            "No part in the folder has the `slotType` \"main\", so this is not a whole vehicle",
        )),
        (None, [first, second, ..]) => Err(FileError::new(
            path,
            format!(
                "Both {:?} and {:?} are main parts; open one vehicle's folder, or a .pc file that names one",
                first.name, second.name
            ),
        )),
    }
}

/// `None` if there are no names.
fn listed<'a>(what: &str, mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    const MOST: usize = 8;
    let shown = Vec::from_iter(names.by_ref().take(MOST).map(|it| format!("{it:?}"))).join(", ");
    let more = Some(names.count()).filter(|&it| it > 0).map(|it| format!(" and {it} more"));
    (!shown.is_empty()).then(|| format!("{what}: {shown}{}", more.unwrap_or_default()))
}
