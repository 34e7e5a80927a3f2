//! The vertices of an asset. They are made once; frames only move and colour them.

use glam::DVec3;
use three_d::{Vec3, Vec4, vec3, vec4};

use crate::asset::{Asset, Bounds, ChunkId, Face, Locator, Surface};

/// In place of a bond's number, for an edge that is no seam.
const NO_BOND: f32 = -1.0;

/// Triangles for the `solid` shaders.
#[derive(Default)]
pub(super) struct Triangles {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// The chunk; the bond behind the triangle's outer edge; the distance to that edge; and 1 on
    /// a cut face.
    pub details: Vec<Vec4>,
}

impl Triangles {
    pub fn push(&mut self, position: DVec3, normal: DVec3, detail: Vec4) {
        self.positions.push(vector(position));
        self.normals.push(vector(normal));
        self.details.push(detail);
    }

    /// A vertex of something that is not a chunk.
    pub fn push_plain(&mut self, position: DVec3, normal: DVec3) {
        self.push(position, normal, vec4(0.0, NO_BOND, 1.0, 0.0));
    }
}

/// Two triangles for each bond, which the `bond` shader spreads into a line.
#[derive(Default)]
pub(super) struct Lines {
    /// A point, and the chunk that it moves with.
    pub starts: Vec<Vec4>,
    pub ends: Vec<Vec3>,
    /// The bond; 0 at the start and 1 at the end; the side; and the width as a factor.
    pub corners: Vec<Vec4>,
}

/// All that the renderer needs of an asset. It takes a while to make, but needs no GL context.
pub(crate) struct Meshes {
    pub(super) chunks: Triangles,
    pub(super) bonds: Lines,
    pub(super) bounds: Bounds,
    pub(super) chunk_width: f32,
}

impl Meshes {
    pub fn new(asset: &Asset) -> Self {
        let locator = Locator::new(asset);
        let mut chunks = Triangles::default();
        for chunk in asset.chunk_ids() {
            for face in asset.chunk(chunk).solids.iter().flat_map(|solid| &solid.faces) {
                match face.surface {
                    Surface::Outer => add_outer_face(&mut chunks, asset, &locator, chunk, face),
                    Surface::Cut => {
                        let detail = vec4(chunk.index() as f32, NO_BOND, 1.0, 1.0);
                        face.triangles()
                            .flatten()
                            .for_each(|it| chunks.push(it, face.plane.normal, detail));
                    }
                    Surface::Buried => {}
                }
            }
        }
        let chunk_width = asset.chunk_width() as f32;
        Self { chunks, bonds: bond_lines(asset), bounds: asset.bounds(), chunk_width }
    }
}

/// A fan from the face's middle, so that each triangle has one edge of the face, along which the
/// shader can draw the crack of the bond that is there.
fn add_outer_face(
    triangles: &mut Triangles,
    asset: &Asset,
    locator: &Locator<'_>,
    chunk: ChunkId,
    face: &Face,
) {
    let normal = face.plane.normal;
    let middle = face.corners.iter().sum::<DVec3>() / face.corners.len() as f64;
    let nudge = asset.chunk(chunk).width() * 1e-3;
    for [start, end] in face.edges() {
        let outward = (end - start).cross(normal).normalize_or_zero();
        // Off the edge's middle, where running bond has a joint of its own.
        let beyond = start.lerp(end, 0.4) + outward * nudge - normal * (nudge / 10.0);
        let bond = locator.chunk_at(beyond).and_then(|neighbour| {
            let mut bonds = asset.bonds_of(chunk).iter();
            bonds.find(|&&bond| asset.bond(bond).across_from(chunk) == Some(neighbour))
        });
        let bond = bond.map_or(NO_BOND, |bond| bond.index() as f32);
        for (corner, inset) in [(start, 0.0), (end, 0.0), (middle, (start - middle).dot(outward))] {
            triangles.push(corner, normal, vec4(chunk.index() as f32, bond, inset as f32, 0.0));
        }
    }
}

fn bond_lines(asset: &Asset) -> Lines {
    const QUAD: [(f32, f32); 6] =
        [(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, -1.0), (1.0, 1.0), (0.0, 1.0)];
    let mut lines = Lines::default();
    for (index, bond) in asset.bonds().iter().enumerate() {
        let [start, end] = asset.span(bond).map(vector);
        let width = if bond.other.is_some() { 1.0 } else { 2.6 };
        for (along, side) in QUAD {
            lines.starts.push(start.extend(bond.chunk.index() as f32));
            lines.ends.push(end);
            lines.corners.push(vec4(index as f32, along, side, width));
        }
    }
    lines
}

pub(super) fn vector(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}
