//! Splits an OBJ's polygons into triangles, in the same way as an FBX's.
//!
//! The choice of diagonals shapes the chunks, so a change here moves the figures of stored scenarios.

use std::fmt::Write;

use glam::DVec3;

use super::statements::{ObjCorner, ObjFace, ObjFile};
use crate::{
    diagnostic::FileError,
    formats::{fbx, mesh::MeshBuilder},
};

/// A triangle, as the positions of its corners within its polygon.
type CornerNumbers = [usize; 3];

pub(super) struct Triangulator<'a> {
    file: &'a ObjFile,
    /// The triangles of the remaining polygons with more than four corners, in the file's order.
    large_polygons: std::vec::IntoIter<Vec<CornerNumbers>>,
    /// The triangles of the latest face, kept so that small faces allocate nothing.
    latest: Vec<CornerNumbers>,
}

impl<'a> Triangulator<'a> {
    pub fn new(file: &'a ObjFile, builder: &MeshBuilder<'_>) -> Result<Self, FileError> {
        let large_polygons = triangulate_large_polygons(file, builder)?.into_iter();
        Ok(Self { file, large_polygons, latest: Vec::new() })
    }

    /// Must be called once for each face, in the file's order.
    pub fn triangles_of(&mut self, face: &ObjFace) -> impl Iterator<Item = [ObjCorner; 3]> {
        let corners = &self.file.corners[face.corners.clone()];
        self.latest.clear();
        match *corners {
            [_, _, _] => self.latest.push([0, 1, 2]),
            [a, b, c, d] => {
                let points = [a, b, c, d].map(|corner| self.file.position_of(corner));
                self.latest.extend(split_quad(points));
            }
            _ => self.latest = self.large_polygons.next().unwrap_or_default(),
        }
        self.latest.iter().map(|triangle| triangle.map(|number| corners[number]))
    }
}

/// Splits along the shorter diagonal, unless a diagonal would fold one triangle over the other.
fn split_quad([a, b, c, d]: [DVec3; 4]) -> [CornerNumbers; 2] {
    // The cosine between the normals of the two triangles at a diagonal. Below 0 they are folded.
    let flatness = |diagonal: DVec3, edges: [DVec3; 2]| {
        let [first, second] = edges.map(|edge| diagonal.cross(edge).normalize_or_zero());
        first.dot(second)
    };
    let flatness_ac = flatness(c - a, [b - a, a - d]);
    let flatness_bd = flatness(d - b, [b - a, c - b]);
    let splits_at_ac = if flatness_ac < 0.0 || flatness_bd < 0.0 {
        flatness_ac >= flatness_bd
    } else {
        a.distance_squared(c) <= b.distance_squared(d)
    };
    if splits_at_ac { [[0, 1, 2], [2, 3, 0]] } else { [[1, 2, 3], [3, 0, 1]] }
}

/// Polygons with more than four corners may be concave anywhere, and go to ufbx's ear clipper. That
/// only takes polygons which ufbx has loaded, so they are handed over as a bare OBJ.
fn triangulate_large_polygons(
    file: &ObjFile,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<Vec<CornerNumbers>>, FileError> {
    let mut outlines = String::new();
    let faces = file.objects.iter().flat_map(|object| &object.faces);
    for face in faces.filter(|face| face.corners.len() > 4) {
        // Writing to a string cannot fail.
        for &corner in &file.corners[face.corners.clone()] {
            let DVec3 { x, y, z } = file.position_of(corner);
            let _ = writeln!(outlines, "v {x:e} {y:e} {z:e}");
        }
        outlines.push('f');
        for steps_back in (1..=face.corners.len()).rev() {
            let _ = write!(outlines, " -{steps_back}");
        }
        outlines.push('\n');
    }
    if outlines.is_empty() {
        return Ok(Vec::new());
    }

    let scene = fbx::load_obj(&outlines, "", builder)?;
    let mut polygons = Vec::new();
    for mesh in &scene.meshes {
        for &face in mesh.faces.iter() {
            let number = |corner: u32| (corner - face.index_begin) as usize;
            let triangles = fbx::triangulate(mesh, face);
            polygons.push(triangles.iter().map(|triangle| triangle.map(number)).collect());
        }
    }
    Ok(polygons)
}
