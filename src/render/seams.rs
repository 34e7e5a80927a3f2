//! Finds the seams of a chunk: the lines on its outside along which the shader draws its bonds' cracks.

use blastlab_geometry::{Asset, Bounds, Plane};
use blastlab_runtime::{BondId, ChunkId};
use glam::DVec3;

/// A flat patch of the cut between two bonded chunks. The crack runs where it meets the outside.
pub(super) struct Seam {
    pub bond: BondId,
    plane: Plane,
    bounds: Bounds,
}

impl Seam {
    /// How far `point` is from the seam's plane, in metres, measured along a face with this normal.
    /// It is positive on the chunk's own side.
    pub fn distance_along_face(&self, point: DVec3, face_normal: DVec3) -> f64 {
        // The limit keeps the distance finite where the seam meets the face at a shallow angle.
        let sine = self.plane.normal.cross(face_normal).length().max(0.3);
        -self.plane.height_of(point) / sine
    }
}

pub(super) struct ChunkSeams {
    seams: Vec<Seam>,
    /// The chunk's size in metres, to which all tolerances are relative.
    pub chunk_width: f64,
}

impl ChunkSeams {
    /// Merges the chunk's cuts into one seam for each bond and plane.
    pub fn of(asset: &Asset, chunk: ChunkId) -> Self {
        let surface = &asset.chunk(chunk).surface;
        let chunk_width = asset.chunk(chunk).width();
        let mut seams: Vec<Seam> = Vec::new();
        for polygon in &surface.polygons {
            let bonded =
                asset.neighbours_of(chunk).find(|&(_, other)| Some(other) == polygon.neighbour);
            let Some((bond, _)) = bonded else { continue };

            let plane = polygon.plane;
            let is_same_patch = |seam: &&mut Seam| {
                seam.bond == bond
                    && seam.plane.normal.dot(plane.normal) > 0.9999
                    && (seam.plane.offset - plane.offset).abs() < 1e-3 * chunk_width
            };
            let points = surface.points_of(polygon);
            match seams.iter_mut().find(is_same_patch) {
                Some(seam) => seam.bounds = points.fold(seam.bounds, Bounds::with),
                None => seams.push(Seam { bond, plane, bounds: Bounds::around(points) }),
            }
        }
        Self { seams, chunk_width }
    }

    /// The seam whose crack is to be drawn on a triangle: the nearest to `probe`, a point of its face.
    pub fn nearest(&self, probe: DVec3, triangle: [DVec3; 3], face_normal: DVec3) -> Option<&Seam> {
        let to_plane = |seam: &Seam| seam.distance_along_face(probe, face_normal).abs();
        let to_patch = |seam: &Seam| to_plane(seam).max(seam.bounds.distance_to(probe));
        let crossing =
            self.seams.iter().filter(|seam| seam.plane.normal.dot(face_normal).abs() < 0.999);
        let nearest = crossing.min_by(|a, b| to_patch(a).total_cmp(&to_patch(b)))?;

        // The shader knows only the plane. It would draw a false crack where the plane runs on beyond
        // the patch, or passes through the triangle.
        let is_beside_patch = to_patch(nearest) < to_plane(nearest) + 0.05 * self.chunk_width;
        let is_on_own_side = |&corner: &DVec3| {
            nearest.distance_along_face(corner, face_normal) > -1e-3 * self.chunk_width
        };
        if is_beside_patch && triangle.iter().all(is_on_own_side) { Some(nearest) } else { None }
    }
}
