//! A library as O3DE has it from 22.10 on: a folder with one file for each material.
//!
//! The engine knows such a material by its file. The id in that file is left over from a library,
//! and is often missing or copied. Where it does not tell the material from the others, an id made
//! from the file's path stands in for it everywhere but in that file.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::materials::{self, is_single};
use crate::{
    diagnostic::FileError,
    disk::{Encoded, Listing, MATERIAL_EXTENSION, ProjectFolder, in_real_folder},
    material::{Library, Material, MaterialId},
    project::{Opened, open_file},
};

/// Windows, where the engine runs, allows no file with one of these before its first dot, nor
/// with a digit after the last two.
const RESERVED: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
const LONGEST_STEM: usize = 120;

/// A file with one material.
struct Single {
    file: Opened<Library>,
    /// What the folder knows it by.
    id: MaterialId,
}

impl Single {
    fn all(folder: &Path, files: Vec<Opened<Library>>) -> Vec<Self> {
        let mut uses: HashMap<MaterialId, usize> = HashMap::new();
        files.iter().for_each(|it| *uses.entry(it.content.materials[0].id).or_default() += 1);
        // From the project or from the top, so that it is the same whichever folder is opened.
        let project = ProjectFolder::containing(folder);
        let place = |file: &Path| match &project {
            Some(project) => project.store(file),
            None => in_real_folder(file).display().to_string(),
        };
        let single = |file: Opened<Library>| {
            let own = file.content.materials[0].id;
            Self {
                id: if uses[&own] == 1 { own } else { MaterialId::from_name(&place(&file.path)) },
                file,
            }
        };
        files.into_iter().map(single).collect()
    }

    fn material(&self) -> &Material {
        &self.file.content.materials[0]
    }
}

/// The single materials in and under `folder`, in order of their paths, and the doubts about them.
pub(crate) fn read(folder: &Path) -> Result<(Library, Vec<FileError>), FileError> {
    let (mut singles, Listing { files, unreadable: mut doubts }) =
        (Vec::new(), Listing::of_materials(folder));
    for path in files {
        let opened = open_materials(&path)?;
        if is_single(&opened.content) {
            doubts.extend(opened.diagnostics.iter().map(|found| found.finding.clone()));
            singles.push(opened);
        } else {
            doubts.push(FileError::new(
                &path,
                "This is a library, not a single material, so it is passed over",
            ));
        }
    }
    let material = |single: Single| {
        let file = std::path::absolute(&single.file.path).ok().map(Into::into);
        Material { id: single.id, file, ..single.material().clone() }
    };
    Ok((Library::new(Single::all(folder, singles).into_iter().map(material).collect()), doubts))
}

/// A material goes to the file in `folder` that it came from, or that has its id, as entities refer
/// to that file. No other file is replaced or removed.
pub fn encode(library: &Library, folder: &Path) -> Result<Encoded, FileError> {
    let folder = &std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let existing = Listing::of_materials(folder).files;
    let mut taken: HashSet<String> =
        existing.iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
    let opened = existing.iter().filter_map(|path| open_materials(path).ok());
    let singles = Single::all(folder, opened.filter(|it| is_single(&it.content)).collect());
    let places = places_for(library, &singles).map_err(|cause| FileError::new(folder, cause))?;
    // A library that is edited in place grows beside its first material.
    let own_files = || {
        library
            .materials
            .iter()
            .filter_map(|it| it.file.as_deref().filter(|it| it.starts_with(folder)))
    };
    let home = own_files().find_map(|it| it.parent().filter(|it| it.is_dir()));

    let mut encoded = Encoded {
        files: Vec::new(),
        losses: materials::value_losses(library),
        makes_folders: true,
    };
    for (material, place) in library.materials.iter().zip(&places) {
        let (path, bytes) = match place.map(|index| &singles[index].file) {
            Some(file) => (file.path.clone(), materials::single_over(&file.content, material)),
            None => {
                let path = unused_path(home.unwrap_or(folder), &material.name, &mut taken);
                let bytes = materials::single_bytes(material, &path);
                (path, bytes)
            }
        };
        encoded.losses.extend(materials::name_loss(material, &path));
        encoded.files.push((path, bytes));
    }
    if own_files().next().is_some() {
        let used: HashSet<usize> = places.into_iter().flatten().collect();
        let left = singles.iter().enumerate().filter(|(index, _)| !used.contains(index));
        encoded.losses.extend(left.map(|(_, it)| {
            format!("{} stays; delete the file to remove its material", it.file.path.display())
        }));
    }
    Ok(encoded)
}

/// For each material, which of the `singles` it is. An error says which cannot be told.
fn places_for(library: &Library, singles: &[Single]) -> Result<Vec<Option<usize>>, String> {
    let mut by_id: HashMap<MaterialId, Vec<usize>> = HashMap::new();
    let mut by_path: HashMap<&Path, usize> = HashMap::new();
    for (index, single) in singles.iter().enumerate() {
        by_path.insert(&single.file.path, index);
        for id in HashSet::from([single.id, single.material().id]) {
            by_id.entry(id).or_default().push(index);
        }
    }
    let mut places: Vec<Option<usize>> =
        library.materials.iter().map(|it| by_path.get(it.file.as_deref()?).copied()).collect();
    let mut claimed: HashSet<usize> = places.iter().flatten().copied().collect();
    let mut uses: HashMap<MaterialId, usize> = HashMap::new();
    library.materials.iter().for_each(|it| *uses.entry(it.id).or_default() += 1);

    for (material, place) in library.materials.iter().zip(&mut places).filter(|it| it.1.is_none()) {
        let mut found = by_id.get(&material.id).cloned().unwrap_or_default();
        let is_shared = found.len() > 1 || uses[&material.id] > 1;
        found.retain(|&index| !is_shared || singles[index].material().name == material.name);
        *place = match *found {
            [] => None,
            [only] if claimed.insert(only) => Some(only),
            _ => {
                return Err(format!(
                    "Several materials have the name and the id of {:?}, so it is not known which belongs in {}; convert the folder afresh",
                    material.name,
                    singles[found[0]].file.path.display()
                ));
            }
        };
    }
    Ok(places)
}

/// With `_1`, `_2` and so on after a name that is taken, as the engine's own converter did.
fn unused_path(folder: &Path, name: &str, taken: &mut HashSet<String>) -> PathBuf {
    let safe = |letter: char| {
        if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter }
    };
    let stem: String = name[..name.floor_char_boundary(LONGEST_STEM)].chars().map(safe).collect();
    let mut stem = stem.trim_matches(['.', ' ']).to_owned();
    let first = stem.split('.').next().unwrap_or_default().trim_end();
    if first.is_empty()
        || RESERVED.contains(&first.to_lowercase().trim_end_matches(char::is_numeric))
    {
        stem.insert_str(first.len(), "_material");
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

/// A library can be large, so only what is small enough to be a single material is parsed.
pub(crate) fn holds_a_single(file: &Path) -> bool {
    const LARGEST_SINGLE: u64 = 1 << 16;
    crate::disk::stamp(file).is_some_and(|(_, length)| length < LARGEST_SINGLE)
        && crate::disk::has_extension(file, MATERIAL_EXTENSION)
        && open_materials(file).is_ok_and(|it| is_single(&it.content))
}

pub(crate) fn open_materials(file: &Path) -> Result<Opened<Library>, FileError> {
    open_file(file)?.narrow()
}
