//! The vertices of an asset. They are made once; frames only move and colour them.

use glam::DVec3;
use three_d::{Vec3, Vec4, vec3, vec4};

use crate::asset::{Asset, BondId, Bounds, Chunk, ChunkId, Face, Locator, PartId, Plane, Surface};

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
    /// Each is a point, and the chunk that it moves with.
    pub starts: Vec<Vec4>,
    pub ends: Vec<Vec4>,
    /// The bond; 0 at the start and 1 at the end; the side; and the width as a factor.
    pub corners: Vec<Vec4>,
}

/// What each frame asks of every chunk. Whole chunks are too large to go through that often.
pub(super) struct Sketch {
    pub part: PartId,
    /// Of a sphere that holds the chunk.
    pub center: DVec3,
    pub radius: f64,
}

impl Sketch {
    fn of(chunk: &Chunk) -> Self {
        Self {
            part: chunk.part,
            center: chunk.bounds.center(),
            radius: chunk.bounds.size().length() / 2.0,
        }
    }
}

/// All that the renderer needs of an asset. It takes a while to make, but needs no GL context.
pub(crate) struct Meshes {
    pub(super) chunks: Triangles,
    pub(super) bonds: Lines,
    pub(super) bounds: Bounds,
    pub(super) chunk_width: f32,
    /// By chunk.
    pub(super) floating: Vec<bool>,
    /// By chunk.
    pub(super) sketches: Vec<Sketch>,
}

impl Meshes {
    pub fn new(asset: &Asset) -> Self {
        let locator = Locator::new(asset);
        let mut chunks = Triangles::default();
        for chunk in asset.chunk_ids() {
            let joints = asset.chunk(chunk).has_skin().then(|| joints_of(asset, chunk));
            for face in asset.chunk(chunk).faces() {
                match face.surface {
                    Surface::Outer => match &joints {
                        Some(joints) => add_skin_face(&mut chunks, asset, chunk, face, joints),
                        None => add_outer_face(&mut chunks, asset, &locator, chunk, face),
                    },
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
        let mut floating = vec![false; asset.chunk_ids().len()];
        asset
            .floating_pieces()
            .into_iter()
            .flatten()
            .for_each(|chunk| floating[chunk.index()] = true);
        Self {
            sketches: asset.chunk_ids().map(|it| Sketch::of(asset.chunk(it))).collect(),
            chunks,
            bonds: bond_lines(asset),
            bounds: asset.bounds(),
            chunk_width,
            floating,
        }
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
    let middle = face.middle();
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

/// The bonds of a chunk that lie in a plane with all of the chunk behind it.
fn joints_of(asset: &Asset, id: ChunkId) -> Vec<(BondId, Plane)> {
    let chunk = asset.chunk(id);
    let joint = |&bond_id: &BondId| {
        let bond = asset.bond(bond_id);
        let plane = Plane::through(
            bond.centroid,
            if bond.chunk == id { bond.normal } else { -bond.normal },
        );
        let mut corners = chunk.faces().flat_map(|face| &face.corners);
        let is_behind = corners.all(|&corner| plane.height_of(corner) < 0.25 * chunk.width());
        (is_behind && bond.other.is_some()).then_some((bond_id, plane))
    };
    asset.bonds_of(id).iter().filter_map(joint).collect()
}

/// A mesh's faces can be narrower than a crack, so each triangle is given its distance from the
/// nearest joint, whether or not it has an edge there.
fn add_skin_face(
    triangles: &mut Triangles,
    asset: &Asset,
    chunk: ChunkId,
    face: &Face,
    joints: &[(BondId, Plane)],
) {
    let normal = face.plane.normal;
    // Along the face, which a joint may meet at a shallow angle.
    let distance = |plane: &Plane, point: DVec3| {
        -plane.height_of(point) / plane.normal.cross(normal).length().max(0.3)
    };
    let mut add = |corners: [DVec3; 3], probe: DVec3| {
        let gap = |joint: &&(BondId, Plane)| distance(&joint.1, probe).abs();
        let nearest = joints.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let nearest = nearest.filter(|(_, plane)| {
            corners.iter().all(|&it| distance(plane, it) > -1e-3 * asset.chunk(chunk).width())
        });
        for corner in corners {
            let (bond, inset) = nearest.map_or((NO_BOND, 1.0), |(bond, plane)| {
                (bond.index() as f32, distance(plane, corner) as f32)
            });
            triangles.push(corner, normal, vec4(chunk.index() as f32, bond, inset, 0.0));
        }
    };
    let middle = face.middle();
    if face.corners.iter().all(|corner| corner.distance(middle) < 0.1 * asset.chunk(chunk).width())
    {
        face.triangles().for_each(|corners| add(corners, middle));
    } else {
        face.edges().for_each(|[start, end]| add([start, end, middle], start.midpoint(end)));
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
            lines.ends.push(end.extend(bond.other.unwrap_or(bond.chunk).index() as f32));
            lines.corners.push(vec4(index as f32, along, side, width));
        }
    }
    lines
}

pub(super) fn vector(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}
