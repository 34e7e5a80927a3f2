//! Finds the files that a mesh names: its images, and an OBJ's materials.
//!
//! Exporters write the path that a file had on the artist's machine, so a file is also looked for
//! where people put it when they pass a mesh on.

use std::{
    cell::OnceCell,
    fs,
    path::{Component, Path, PathBuf},
};

use crate::{
    diagnostic::FileError,
    disk::{Sources, find_in_any_spelling, folded, in_real_folder},
    document::LocatedTextures,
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
    let mesh = in_real_folder(mesh);
    let Ok(image) = fs::canonicalize(image) else { return false };
    let Some(folder) = mesh.parent() else { return false };
    if image.starts_with(folder) {
        return true;
    }
    let from_above = folder.parent().and_then(|above| image.parent()?.strip_prefix(above).ok());
    let neighbour = from_above.and_then(|path| path.iter().next());
    neighbour.is_some_and(|name| TEXTURE_FOLDERS.contains(&folded(name).as_str()))
}

/// A file that a mesh names.
pub(in crate::formats) struct SideFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Why a file that a mesh names cannot be had, as a clause that follows "as".
#[derive(Debug, thiserror::Error)]
pub(in crate::formats) enum SideFileError {
    #[error("it is missing")]
    Missing,
    #[error("it cannot be read ({})", .0.cause())]
    Unreadable(FileError),
}

/// The places where one mesh's files may be.
#[derive(Clone)]
pub(in crate::formats) struct Search {
    mesh: PathBuf,
    located: LocatedTextures,
    /// The folders that a relative path may count from: the mesh's, and those of its MTL files.
    bases: Vec<PathBuf>,
    /// The texture folders that exist. Most meshes never need them.
    texture_folders: OnceCell<Vec<PathBuf>>,
}

impl Search {
    pub fn new(mesh: &Path, located: &LocatedTextures) -> Self {
        let mesh = in_real_folder(mesh);
        let bases = vec![mesh.with_file_name("")];
        Self { mesh, located: located.clone(), bases, texture_folders: OnceCell::new() }
    }

    /// Lets relative paths count from the folder of `file` too.
    pub fn add_base(&mut self, file: &Path) {
        let folder = file.with_file_name("");
        if !self.bases.contains(&folder) {
            self.bases.push(folder);
        }
    }

    /// Finds and reads the file that the mesh calls `name`.
    pub fn read(&self, name: &str, sources: &mut Sources) -> Result<SideFile, SideFileError> {
        let path = self.find(name, sources).ok_or(SideFileError::Missing)?;
        let bytes = sources.read(&path).map_err(SideFileError::Unreadable)?;
        Ok(SideFile { path, bytes })
    }

    /// Finds the file that the mesh calls `name`. If there is none, `sources` notes the likeliest
    /// places, so that the mesh is read again once the file is put there.
    fn find(&self, name: &str, sources: &mut Sources) -> Option<PathBuf> {
        let file_at = |place: &Path| find_in_any_spelling(place).filter(|found| found.is_file());
        if let Some(chosen) = self.located.get(name) {
            if let Some(found) = file_at(&chosen.0) {
                return Some(found);
            }
            sources.note(&chosen.0);
        }
        let path = PathBuf::from(name.trim_matches('"').replace('\\', "/"));
        let as_written = self.bases.iter().find_map(|base| file_at(&base.join(&path)));
        let found =
            as_written.or_else(|| self.other_places(&path).iter().find_map(|place| file_at(place)));
        if found.is_none() {
            sources.note(&self.mesh.with_file_name(path.file_name().unwrap_or_default()));
        }
        found
    }

    /// Where else the file may be, the likeliest place first. `C:\art\maps\wall.png` is tried as
    /// `art/maps/wall.png`, `maps/wall.png` and `wall.png` in each folder, because a longer match
    /// tells namesakes apart.
    fn other_places(&self, path: &Path) -> Vec<PathBuf> {
        let steps = path.components().rev().take_while(|step| matches!(step, Component::Normal(_)));
        let mut steps: Vec<Component<'_>> = steps.take(LONGEST_TAIL).collect();
        steps.reverse();
        let texture_folders = self.texture_folders.get_or_init(|| self.list_texture_folders());
        let mut places = Vec::new();
        for first in 0..steps.len() {
            let tail: PathBuf = steps[first..].iter().collect();
            places.extend(self.bases.iter().chain(texture_folders).map(|base| base.join(&tail)));
        }
        places
    }

    fn list_texture_folders(&self) -> Vec<PathBuf> {
        // The FBX SDK unpacks a file's images into a folder with this extension.
        let mut folders = vec![self.mesh.with_extension("fbm")];
        for base in self.mesh.ancestors().skip(1).take(2) {
            folders.extend(TEXTURE_FOLDERS.map(|folder| base.join(folder)));
        }
        // Once the user has located one image, the others are usually beside it.
        folders.extend(self.located.values().map(|image| image.0.with_file_name("")));
        folders.iter().filter_map(|folder| find_in_any_spelling(folder)).collect()
    }
}
