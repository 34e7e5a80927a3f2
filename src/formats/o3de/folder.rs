//! A library as O3DE has it from 22.10 on: a folder with one file for each material.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{MATERIAL_EXTENSION, bytes_of, materials};
use crate::{
    formats::{Encoded, FileError, Listing, Opened, ProjectFolder, open_as},
    material::{Form, Library, Material, Origin},
};

/// Windows, where the engine runs, allows no file of these names, whatever its extension.
const RESERVED: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
const LONGEST_STEM: usize = 120;

pub(in crate::formats) fn files_in(folder: &Path) -> Listing {
    Listing::of(folder).with_extension(MATERIAL_EXTENSION)
}

fn is_single(library: &Library) -> bool {
    library.origin.as_ref().is_some_and(|it| it.form == Form::Single)
}

/// The single materials in and under `folder`, in order of their paths, and the doubts about them.
pub(in crate::formats) fn read(folder: &Path) -> Result<(Library, Vec<FileError>), FileError> {
    let (mut materials, Listing { files, unreadable: mut doubts }) = (Vec::new(), files_in(folder));
    for path in files {
        let opened: Opened<Library> = open_as(&path)?;
        if is_single(&opened.content) {
            let file = Some(std::path::absolute(&path).unwrap_or(path).into());
            materials.push(Material { file, ..opened.content.materials[0].clone() });
            doubts.extend(opened.doubts.into_iter().chain(opened.remarks));
        } else {
            doubts.push(FileError::new(
                &path,
                "This is a library, not a single material, so it is passed over",
            ));
        }
    }
    Ok((Library::new(materials), doubts))
}

/// A material goes to the file in `folder` that it came from, or that has its id, as entities refer
/// to that file. No other file is replaced or removed.
pub(crate) fn encode(library: &Library, folder: &Path) -> Encoded {
    let folder = &std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let existing = files_in(folder).files;
    let mut taken: HashSet<String> =
        existing.iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
    let opened = existing.iter().filter_map(|path| open_as::<Library>(path).ok());
    let mut singles: Vec<Opened<Library>> = opened.filter(|it| is_single(&it.content)).collect();
    let home = singles.first().and_then(|it| it.path.parent()).unwrap_or(folder).to_owned();

    let mut encoded = Encoded { files: Vec::new(), losses: materials::value_losses(library) };
    for material in &library.materials {
        let own = singles.iter().position(|it| material.file.as_deref() == Some(&it.path));
        let own =
            own.or_else(|| singles.iter().position(|it| it.content.materials[0].id == material.id));
        let (path, origin): (_, Option<Origin>) = match own.map(|index| singles.swap_remove(index))
        {
            Some(single) => (single.path, single.content.origin),
            None => (unused_path(&home, &material.name, &mut taken), None),
        };
        encoded.losses.extend(materials::name_loss(material, &path));
        encoded.files.push((path, bytes_of(&materials::single_of(material), origin.as_ref())));
    }
    let is_in_place = library
        .materials
        .iter()
        .any(|it| it.file.as_ref().is_some_and(|file| file.starts_with(folder)));
    let left = singles.iter().filter(|_| is_in_place);
    encoded.losses.extend(
        left.map(|it| {
            format!("{} stays; delete the file to remove its material", it.path.display())
        }),
    );
    encoded
}

/// With `_1`, `_2` and so on after a name that is taken, as the engine's own converter did.
fn unused_path(folder: &Path, name: &str, taken: &mut HashSet<String>) -> PathBuf {
    let safe = |letter: char| {
        if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter }
    };
    let stem: String = name[..name.floor_char_boundary(LONGEST_STEM)].chars().map(safe).collect();
    let mut stem = stem.trim_matches(['.', ' ']).to_owned();
    if stem.is_empty()
        || RESERVED.contains(&stem.to_lowercase().trim_end_matches(|it: char| it.is_ascii_digit()))
    {
        stem += "_material";
    }
    let mut path = folder.join(format!("{stem}.{MATERIAL_EXTENSION}"));
    for number in 1.. {
        if taken.insert(path.to_string_lossy().to_lowercase()) {
            break;
        }
        path = folder.join(format!("{stem}_{number}.{MATERIAL_EXTENSION}"));
    }
    path
}
