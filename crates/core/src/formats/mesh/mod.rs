//! Reads the triangles and the looks of glTF, FBX, OBJ and STL files.

mod fbx;
mod fbx_looks;
mod gltf;
mod images;
mod mtl;
mod obj;
mod search;
mod soup;
mod stl;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use self::soup::Soup;

use blastlab_geometry::Axis;
pub(crate) use gltf::extras;
pub(crate) use search::is_in_folders_of_mesh;

use crate::{
    diagnostic::FileError,
    disk::{Sources, has_extension},
    document::{LocatedTextures, Target},
};

pub const MESH_EXTENSIONS: [&str; 5] = ["gltf", "glb", "fbx", "obj", "stl"];

pub fn is_mesh(path: &Path) -> bool {
    MESH_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn read(
    path: &Path,
    located: &LocatedTextures,
    sources: &mut Sources,
) -> Result<Target, FileError> {
    let (bytes, mut soup) = (sources.read(path)?, Soup::new(path, located));
    if extras::is_an_export(&bytes) {
        return gltf::fractured::read(&bytes, &mut soup, sources);
    }
    let read =
        || match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gltf" | "glb" => gltf::read(&bytes, &mut soup, sources),
            "stl" => stl::read(&bytes, &mut soup),
            "obj" => obj::read(&bytes, &mut soup, sources),
            _ => fbx::read(&bytes, &mut soup, sources),
        };
    // The parsers are other people's, and some trust a file's own numbers.
    let damaged =
        |_| Err(FileError::new(path, "The file is damaged: its contents contradict each other"));
    let conventions = catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(damaged)?;
    soup.into_mesh(conventions).map(Target::Mesh)
}

/// What a file or its format says of units and axes.
struct Conventions {
    metres_per_unit: Option<f64>,
    up: Axis,
    front: Option<Axis>,
}
