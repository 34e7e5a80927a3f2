//! Clips a fragment's outside from the mesh's own triangles.
//!
//! The BSP tree knows which areas are outside, but its faces span several triangles and are cut up
//! by the planes of others.

use super::bsp::{COPLANAR, EXACT};
use crate::{Face, Plane, Solid, mesh::SolidMesh};

/// Two areas are the same if they differ by less than this share.
const SAME_AREA: f64 = 1e-4;

/// Covers the same area as `faces`, which lie in `cell`, with pieces of the mesh's triangles.
pub(super) fn clip_from_triangles(mesh: &SolidMesh, cell: &Solid, faces: Vec<Face>) -> Vec<Face> {
    let (mut pieces, unknown): (Vec<Face>, Vec<Face>) =
        faces.into_iter().partition(|face| face.triangle.is_some());
    pieces.extend(unknown.into_iter().flat_map(|face| triangles_under(mesh, face)));
    pieces.sort_by_key(|piece| piece.triangle);

    let mut clipped = Vec::new();
    for group in pieces.chunk_by(|a, b| a.triangle == b.triangle) {
        let triangle = group[0].triangle.filter(|_| group.len() > 1).and_then(|id| mesh.face(id));
        match triangle.and_then(|triangle| triangle.clipped(cell.planes(), EXACT)) {
            Some(whole) if add_up_to(group, &whole) => clipped.push(whole),
            // Some of the triangle is buried, or belongs to another fragment of the cell.
            _ => clipped.extend_from_slice(group),
        }
    }
    clipped
}

/// The pieces of the mesh's triangles that `face` consists of.
fn triangles_under(mesh: &SolidMesh, face: Face) -> Vec<Face> {
    let is_in_plane = |piece: &Face| {
        piece.corners.iter().all(|&corner| face.plane.height_of(corner).abs() < 2.0 * COPLANAR)
    };
    // The edges are moved in a little, to pass over a triangle that only shares an edge with the face.
    let edges: Vec<Plane> =
        face.edge_planes().map(|edge| Plane { offset: edge.offset - EXACT, ..edge }).collect();
    let near = mesh.faces_near(face.bounds(), &edges, None);
    let facing = near.filter(|triangle| triangle.plane.normal.dot(face.plane.normal) > 0.99);
    let mut pieces: Vec<Face> = facing.filter_map(|triangle| triangle.overlap(&face)).collect();
    pieces.retain(|piece| is_in_plane(piece) && piece.area() > 0.01 * SAME_AREA * face.area());
    if add_up_to(&pieces, &face) {
        return pieces;
    }
    // Where triangles lie on each other, one of them stands for all.
    let largest = pieces.iter().max_by(|a, b| a.area().total_cmp(&b.area()));
    vec![Face { triangle: largest.and_then(|piece| piece.triangle), ..face }]
}

fn add_up_to(pieces: &[Face], whole: &Face) -> bool {
    (pieces.iter().map(Face::area).sum::<f64>() / whole.area() - 1.0).abs() < SAME_AREA
}
