//! Reads the triangles of glTF, FBX, OBJ and STL files.

mod fbx;
mod gltf;
mod stl;

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use glam::{DAffine3, DVec3};

use super::{FileError, has_extension, links::Sources};
use crate::asset::{Axis, Bounds, Mesh, PartId, Triangle};

pub(crate) const MESH_EXTENSIONS: [&str; 5] = ["gltf", "glb", "fbx", "obj", "stl"];
const MOST_TRIANGLES: usize = 2_000_000;
const MOST_PARTS: usize = 10_000;

pub(crate) fn is_mesh(path: &Path) -> bool {
    MESH_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub(super) fn read(path: &Path, sources: &mut Sources) -> Result<Mesh, FileError> {
    let bytes = sources.read(path)?;
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
    let mut soup = Soup { path, parts: Vec::new(), ids: HashMap::new(), triangles: Vec::new() };
    let read =
        || match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gltf" | "glb" => gltf::read(bytes, &mut soup, sources),
            "stl" => stl::read(bytes, &mut soup),
            _ => fbx::read(bytes, &mut soup),
        };
    // The parsers are other people's, and some trust a file's own numbers.
    let damaged =
        |_| Err(FileError::new(path, "The file is damaged: its contents contradict each other"));
    let Conventions { metres_per_unit, up } =
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(damaged)?;

    let size = Bounds::around(soup.triangles.iter().flat_map(|it| it.corners)).size();
    if soup.triangles.iter().all(|it| it.area_vector() == DVec3::ZERO) {
        return Err(soup.error("The file has no triangles; export the object's faces too"));
    } else if !(1e-30..1e30).contains(&size.max_element()) {
        return Err(soup.error(format!(
            "The mesh is {:e} units long, which cannot be worked with",
            size.max_element()
        )));
    }
    Ok(Mesh::new(soup.parts, soup.triangles, metres_per_unit, up))
}

/// What a file or its format says of units and axes.
struct Conventions {
    metres_per_unit: Option<f64>,
    up: Axis,
}

/// The triangles read so far.
struct Soup<'a> {
    path: &'a Path,
    parts: Vec<String>,
    ids: HashMap<String, PartId>,
    triangles: Vec<Triangle>,
}

impl Soup<'_> {
    fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause)
    }

    /// Refuses a count that is too high before any memory is taken for it.
    fn expect(&self, triangles: usize) -> Result<(), FileError> {
        match self.triangles.len().saturating_add(triangles) {
            ..=MOST_TRIANGLES => Ok(()),
            _ => Err(self.error(format!(
                "The mesh has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
            ))),
        }
    }

    /// Things with the same name become one part, and so do those with none.
    fn add(
        &mut self,
        name: &str,
        transform: DAffine3,
        corners: impl IntoIterator<Item = [DVec3; 3]>,
    ) -> Result<(), FileError> {
        let name = match name.trim() {
            "" => "Mesh",
            name => name,
        };
        let part = self.ids.get(name).copied().unwrap_or(PartId::at(self.parts.len()));
        let (before, is_mirrored) = (self.triangles.len(), transform.matrix3.determinant() < 0.0);
        for [a, b, c] in corners {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let corners = corners.map(|corner| transform.transform_point3(corner));
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(self.error(format!("A coordinate of {name:?} is not a finite number")));
            }
            self.expect(1)?;
            self.triangles.push(Triangle { corners, part });
        }
        if self.triangles.len() > before && self.ids.insert(name.to_owned(), part).is_none() {
            self.parts.push(name.to_owned());
        }
        if self.parts.len() > MOST_PARTS {
            return Err(self.error(format!(
                "The mesh has more than the limit of {MOST_PARTS} parts; join some"
            )));
        }
        Ok(())
    }
}
