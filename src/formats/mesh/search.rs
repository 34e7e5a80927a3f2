//! Finds the files that a mesh names: its images, and an OBJ's materials.
//!
//! Exporters write the path that a file had on the artist's machine, so a file is also looked for
//! where people put it when they pass a mesh on.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use crate::formats::{
    paths::in_real_folder,
    sources::Sources,
    spelling::{find_in_any_spelling, folded},
};

/// Searched both in the mesh's folder and beside it. Gazebo has `materials/textures`, 3ds Max
/// `maps`, Cinema 4D `tex` and Maya `sourceimages`. Names such as `images` are left out, because
/// people keep their photographs there.
const TEXTURE_FOLDERS: [&str; 7] =
    ["textures", "texture", "tex", "maps", "materials", "materials/textures", "sourceimages"];

/// How many of the last steps of a path are tried below each folder.
const LONGEST_TAIL: usize = 4;

/// True if `image` lies in the mesh's own folder or below it, or in a texture folder beside that
/// folder. Symbolic links are resolved, so a link in one of these folders counts as its target does.
pub(crate) fn is_in_folders_of_mesh(mesh: &Path, image: &Path) -> bool {
    let (mesh, Ok(image)) = (in_real_folder(mesh), fs::canonicalize(image)) else { return false };
    let Some(folder) = mesh.parent() else { return false };
    if image.starts_with(folder) {
        return true;
    }
    let from_above = folder.parent().and_then(|above| image.parent()?.strip_prefix(above).ok());
    let neighbour = from_above.and_then(|path| path.iter().next());
    neighbour.is_some_and(|name| TEXTURE_FOLDERS.contains(&folded(name).as_str()))
}

/// The path that a mesh file spells as `name`, perhaps on another system.
pub(super) fn path_of(name: &str) -> PathBuf {
    name.trim_matches('"').replace('\\', "/").into()
}

/// Finds the file that the mesh calls `name`. If there is none, `sources` notes the likeliest place,
/// so that the mesh is read again once the file is put there.
pub(super) fn find(mesh: &Path, name: &str, sources: &mut Sources) -> Option<PathBuf> {
    let name = path_of(name);
    let places = places_for(&in_real_folder(mesh), &name);
    let found = places.iter().find_map(|place| find_in_any_spelling(place));
    if found.is_none() {
        sources.note(&mesh.with_file_name(name.file_name().unwrap_or_default()));
    }
    found
}

/// The likeliest first. `C:\art\maps\wall.png` is tried as `art/maps/wall.png`, `maps/wall.png` and
/// `wall.png` in each folder, because a longer match tells namesakes apart.
fn places_for(mesh: &Path, name: &Path) -> Vec<PathBuf> {
    let own = mesh.with_file_name("");
    let mut folders = vec![own.clone(), mesh.with_extension("fbm")];
    for base in [Some(own.as_path()), own.parent()].into_iter().flatten() {
        folders.extend(TEXTURE_FOLDERS.map(|folder| base.join(folder)));
    }

    let mut places = vec![own.join(name)];
    let steps = name.components().rev().take_while(|step| matches!(step, Component::Normal(_)));
    let mut tail: Vec<Component<'_>> = steps.take(LONGEST_TAIL).collect();
    tail.reverse();
    for first in 0..tail.len() {
        let tail: PathBuf = tail[first..].iter().collect();
        places.extend(folders.iter().map(|folder| folder.join(&tail)));
    }
    places
}
