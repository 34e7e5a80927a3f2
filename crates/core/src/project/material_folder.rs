//! A library as O3DE has it from 22.10 on: a folder with one file for each material.
//!
//! The engine knows such a material by its file. The id in that file is left over from a library,
//! and is often missing or copied. Where it does not tell the material from the others, an id made
//! from the file's path stands in for it everywhere but in that file.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::{
    diagnostic::FileError,
    disk::{
        Encoded, Listing, MATERIAL_EXTENSION, ProjectFolder, has_extension, in_real_folder, stamp,
    },
    formats::o3de::materials::{self, is_single},
    material::{Library, Material, MaterialId},
    project::opened::{Opened, open_file},
};

/// Windows, where the engine runs, allows no file with one of these names before its first dot. It
/// reserves `com` and `lpt` with a digit after them.
const RESERVED_STEMS: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
/// In bytes.
const LONGEST_STEM: usize = 120;

/// A file with one material.
struct SingleFile {
    opened: Opened<Library>,
    /// The id that tells the material from the others in its folder.
    id: MaterialId,
}

impl SingleFile {
    /// Gives each of the files in `folder` an id of its own.
    fn identify(folder: &Path, files: Vec<Opened<Library>>) -> Vec<Self> {
        let uses = count_uses(files.iter().map(|file| &file.content.materials[0]));
        // A path counts from the project or from the top, so that any opened folder gives the same.
        let project = ProjectFolder::containing(folder);
        let id_from_path = |file: &Path| match &project {
            Some(project) => MaterialId::from_name(&project.store(file)),
            None => MaterialId::from_name(&in_real_folder(file).display().to_string()),
        };
        let identified = |opened: Opened<Library>| {
            let own = opened.content.materials[0].id;
            Self { id: if uses[&own] == 1 { own } else { id_from_path(&opened.path) }, opened }
        };
        files.into_iter().map(identified).collect()
    }

    fn material(&self) -> &Material {
        &self.opened.content.materials[0]
    }
}

/// How many of `materials` have each id.
fn count_uses<'a>(materials: impl Iterator<Item = &'a Material>) -> HashMap<MaterialId, usize> {
    let mut uses = HashMap::new();
    for material in materials {
        *uses.entry(material.id).or_default() += 1;
    }
    uses
}

/// The single materials in and under `folder`, in order of their paths, and the warnings about them.
pub(crate) fn read(folder: &Path) -> Result<(Library, Vec<FileError>), FileError> {
    let Listing { files, unreadable: mut warnings } = Listing::of_materials(folder);
    let mut singles = Vec::new();
    for path in files {
        let opened = open_materials(&path)?;
        if is_single(&opened.content) {
            warnings.extend(opened.diagnostics.iter().map(|diagnostic| diagnostic.finding.clone()));
            singles.push(opened);
        } else {
            let cause = "This is a library, not a single material, so it is passed over";
            warnings.push(FileError::new(&path, cause));
        }
    }
    let material_of = |single: SingleFile| {
        let file = std::path::absolute(&single.opened.path).ok().map(Into::into);
        Material { id: single.id, file, ..single.material().clone() }
    };
    let materials = SingleFile::identify(folder, singles).into_iter().map(material_of).collect();
    Ok((Library::new(materials), warnings))
}

/// A material goes to the file in `folder` that it came from, or that has its id, as entities refer
/// to that file. No other file is replaced or removed.
pub fn encode(library: &Library, folder: &Path) -> Result<Encoded, FileError> {
    let folder = &std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let existing = Listing::of_materials(folder).files;
    let mut taken: HashSet<String> =
        existing.iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
    let opened = existing.iter().filter_map(|path| open_materials(path).ok());
    let singles =
        SingleFile::identify(folder, opened.filter(|file| is_single(&file.content)).collect());
    let matches = match_files(library, &singles, folder)?;

    // A library that is edited in place grows beside its first material.
    let sources = library.materials.iter().filter_map(|material| material.file.as_deref());
    let sources = Vec::from_iter(sources.filter(|file| file.starts_with(folder)));
    let mut source_folders = sources.iter().filter_map(|file| file.parent());
    let for_new_files = source_folders.find(|parent| parent.is_dir()).unwrap_or(folder);

    let mut files = Vec::new();
    let mut losses = materials::value_losses(library);
    for (material, matched) in library.materials.iter().zip(&matches) {
        let (path, bytes) = match matched.map(|index| &singles[index].opened) {
            Some(file) => {
                (file.path.clone(), materials::updated_single_bytes(&file.content, material))
            }
            None => {
                let path = unused_path(for_new_files, &material.name, &mut taken);
                let bytes = materials::new_single_bytes(material, &path);
                (path, bytes)
            }
        };
        losses.extend(materials::name_loss(material, &path));
        files.push((path, bytes));
    }
    if !sources.is_empty() {
        let matched: HashSet<usize> = matches.into_iter().flatten().collect();
        for (index, single) in singles.iter().enumerate() {
            if !matched.contains(&index) {
                let path = single.opened.path.display();
                losses.push(format!("{path} stays; delete the file to remove its material"));
            }
        }
    }
    Ok(Encoded { files, losses, makes_folders: true })
}

/// For each material, the index of its file in `singles`, or `None` if it needs a new one.
fn match_files(
    library: &Library,
    singles: &[SingleFile],
    folder: &Path,
) -> Result<Vec<Option<usize>>, FileError> {
    let mut by_id: HashMap<MaterialId, Vec<usize>> = HashMap::new();
    let mut by_path: HashMap<&Path, usize> = HashMap::new();
    for (index, single) in singles.iter().enumerate() {
        by_path.insert(&single.opened.path, index);
        for id in HashSet::from([single.id, single.material().id]) {
            by_id.entry(id).or_default().push(index);
        }
    }
    let source_of = |material: &Material| by_path.get(material.file.as_deref()?).copied();
    let mut matches = Vec::from_iter(library.materials.iter().map(source_of));
    let mut claimed: HashSet<usize> = matches.iter().flatten().copied().collect();

    // The other materials go by their ids, and by their names too where an id is not unique.
    let uses = count_uses(library.materials.iter());
    for (material, matched) in library.materials.iter().zip(&mut matches) {
        if matched.is_some() {
            continue;
        }
        let mut candidates = by_id.get(&material.id).cloned().unwrap_or_default();
        if candidates.len() > 1 || uses[&material.id] > 1 {
            candidates.retain(|&index| singles[index].material().name == material.name);
        }
        match *candidates {
            [] => {}
            [only] if claimed.insert(only) => *matched = Some(only),
            [first, ..] => {
                let cause = format!(
                    "Several materials have the name and the id of {:?}, so it is not known which \
                     belongs in {}; convert the folder afresh",
                    material.name,
                    singles[first].opened.path.display()
                );
                return Err(FileError::new(folder, cause));
            }
        }
    }
    Ok(matches)
}

/// A path for a new material's file. A name that is taken gets `_1`, `_2` and so on, as in the
/// engine's own converter. `taken` has paths in lower case.
fn unused_path(folder: &Path, name: &str, taken: &mut HashSet<String>) -> PathBuf {
    let safe = |letter: char| {
        if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter }
    };
    let stem: String = name[..name.floor_char_boundary(LONGEST_STEM)].chars().map(safe).collect();
    let mut stem = stem.trim_matches(['.', ' ']).to_owned();
    let first = stem.split('.').next().unwrap_or_default().trim_end();
    if first.is_empty()
        || RESERVED_STEMS.contains(&first.to_lowercase().trim_end_matches(char::is_numeric))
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

/// True for the file of a single material.
///
/// A library can be large, so only what is small enough to be a single material is parsed.
pub(crate) fn holds_single_material(file: &Path) -> bool {
    const LARGEST_SINGLE: u64 = 1 << 16;
    stamp(file).is_some_and(|(_, length)| length < LARGEST_SINGLE)
        && has_extension(file, MATERIAL_EXTENSION)
        && open_materials(file).is_ok_and(|opened| is_single(&opened.content))
}

pub(crate) fn open_materials(file: &Path) -> Result<Opened<Library>, FileError> {
    open_file(file)?.narrow()
}
