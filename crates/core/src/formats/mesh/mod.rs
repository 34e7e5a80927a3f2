//! Picks the reader for a mesh file, and holds what the glTF, FBX, OBJ and STL readers share.

mod builder;
mod conventions;
pub(super) mod images;
pub(super) mod side_files;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

pub(super) use builder::{MOST_TRIANGLES, MeshBuilder, part_in};
pub(super) use conventions::Conventions;
pub(crate) use side_files::is_in_folders_of_mesh;

use super::{fbx, gltf, obj, stl};
use crate::{
    diagnostic::FileError,
    disk::{Sources, has_extension},
    document::{LinkedContent, LocatedTextures},
};

pub const MESH_EXTENSIONS: [&str; 5] = ["gltf", "glb", "fbx", "obj", "stl"];

pub fn is_mesh(path: &Path) -> bool {
    MESH_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Reads a mesh, or the fractured asset in a GLB that Blastlab exported. `located` has the textures
/// that the user has pointed out by hand.
pub(crate) fn read(
    path: &Path,
    located: &LocatedTextures,
    sources: &mut Sources,
) -> Result<LinkedContent, FileError> {
    let bytes = sources.read(path)?;
    let mut builder = MeshBuilder::new(path, located);
    if gltf::extras::is_an_export(&bytes) {
        return gltf::read_fractured(&bytes, &mut builder, sources);
    }

    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let read = || match extension.as_str() {
        "gltf" | "glb" => gltf::read(&bytes, &mut builder, sources),
        "stl" => stl::read(&bytes, &mut builder),
        "obj" => obj::read(&bytes, &mut builder, sources),
        _ => fbx::read(&bytes, &mut builder, sources),
    };
    // Some of the parsing crates trust a file's own counts and indices, and panic on wrong ones.
    let Ok(conventions) = catch_unwind(AssertUnwindSafe(read)) else {
        let cause = "The file is damaged: its contents contradict each other";
        return Err(FileError::new(path, cause));
    };
    builder.into_mesh(conventions?).map(LinkedContent::Mesh)
}
