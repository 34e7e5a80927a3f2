//! Builds the vertices of an asset. They are made once; each frame only moves and colours them.

use std::collections::BTreeMap;

use blastlab_geometry::{Asset, Bounds, Chunk, MaterialSlot, Polygon, PolygonCorner, Surface};
use blastlab_runtime::{BondId, ChunkId, PartId};
use glam::DVec3;
use three_d::{Vec3, Vec4, vec3, vec4};

use super::seams::ChunkSeams;

/// The CPU side of everything that the renderer needs of an asset. Building it is slow but needs no GL
/// context, so a worker thread can do it.
pub(crate) struct AssetMeshes {
    pub(super) batches: BTreeMap<BatchKey, Triangles>,
    pub(super) bond_lines: BondLines,
    pub(super) bounds: Bounds,
    /// The size of an average chunk, in metres.
    pub(super) chunk_width: f32,
    /// For each chunk, whether nothing holds it up in the intact asset.
    pub(super) is_floating: Vec<bool>,
    /// Indexed by `ChunkId`.
    pub(super) chunk_summaries: Vec<ChunkSummary>,
}

impl AssetMeshes {
    /// If the asset `crumples`, its outer faces are subdivided so that the shader can bend them.
    pub fn new(asset: &Asset, crumples: bool) -> Self {
        let mut batches = BTreeMap::new();
        for id in asset.chunk_ids() {
            let chunk = asset.chunk(id);
            if crumples && chunk.is_support {
                add_chunk(&mut batches, asset, id, &asset.bendable_surface(id));
            } else {
                add_chunk(&mut batches, asset, id, &chunk.surface);
            }
        }

        let mut is_floating = vec![false; asset.chunk_ids().len()];
        for chunk in asset.floating_pieces().into_iter().flatten() {
            is_floating[chunk.index()] = true;
        }

        Self {
            batches,
            bond_lines: BondLines::of(asset),
            bounds: asset.bounds(),
            chunk_width: asset.chunk_width() as f32,
            is_floating,
            chunk_summaries: asset
                .chunk_ids()
                .map(|id| ChunkSummary::of(asset.chunk(id)))
                .collect(),
        }
    }
}

/// The few facts about a chunk that every frame reads. A whole [`Chunk`] is too large to scan that often.
pub(super) struct ChunkSummary {
    pub part: PartId,
    /// The centre of the chunk's bounding sphere, in the asset's frame.
    pub center: DVec3,
    pub radius: f64,
}

impl ChunkSummary {
    fn of(chunk: &Chunk) -> Self {
        Self {
            part: chunk.part,
            center: chunk.bounds.center(),
            radius: chunk.bounds.size().length() / 2.0,
        }
    }
}

/// What the triangles of one vertex buffer have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchKey {
    pub slot: MaterialSlot,
    /// Whether these are the untextured outsides of chunks that are single bricks.
    pub is_a_brick: bool,
}

/// The vertex attributes of `solid.vert`, with three vertices to a triangle.
#[derive(Default)]
pub(super) struct Triangles {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Each is a packed [`FaceInfo`].
    pub face_infos: Vec<Vec4>,
    /// U and V; the tint's red, green and blue as the three bytes of one number; and the tint's alpha.
    pub uvs_and_tints: Vec<Vec4>,
}

impl Triangles {
    fn push(&mut self, vertex: MeshVertex, face: FaceInfo) {
        // The shader squares each byte again. The root spends the eight bits as sRGB roughly does.
        let [red, green, blue] =
            vertex.tint.truncate().to_array().map(|linear| (linear.sqrt() * 255.0).round());
        let packed_tint = (red * 256.0 + green) * 256.0 + blue;
        self.positions.push(gpu_vector(vertex.position));
        self.normals.push(gpu_vector(vertex.normal));
        self.face_infos.push(face.pack());
        self.uvs_and_tints.push(vec4(vertex.uv.x, vertex.uv.y, packed_tint, vertex.tint.w));
    }

    /// Adds a vertex of a prop, which has no UVs, tint or seams.
    pub fn push_plain(&mut self, position: DVec3, normal: DVec3) {
        let vertex = MeshVertex { position, normal, uv: glam::Vec2::ZERO, tint: glam::Vec4::ONE };
        self.push(vertex, FaceInfo::Seamless { chunk: ChunkId::at(0) });
    }
}

#[derive(Clone, Copy)]
struct MeshVertex {
    position: DVec3,
    normal: DVec3,
    uv: glam::Vec2,
    /// Linear RGBA.
    tint: glam::Vec4,
}

impl MeshVertex {
    fn of(corner: &PolygonCorner, surface: &Surface) -> Self {
        Self {
            position: surface.positions[corner.position as usize],
            normal: corner.normal.as_dvec3(),
            uv: corner.uv,
            tint: corner.tint.color(),
        }
    }

    /// The mean of a polygon's vertices. It gets `face_normal` if their normals cancel out.
    fn mean(vertices: &[Self], face_normal: DVec3) -> Self {
        let count = vertices.len() as f32;
        Self {
            position: vertices.iter().map(|vertex| vertex.position).sum::<DVec3>()
                / f64::from(count),
            normal: vertices
                .iter()
                .map(|vertex| vertex.normal)
                .sum::<DVec3>()
                .normalize_or(face_normal),
            uv: vertices.iter().map(|vertex| vertex.uv).sum::<glam::Vec2>() / count,
            tint: vertices.iter().map(|vertex| vertex.tint).sum::<glam::Vec4>() / count,
        }
    }
}

/// What the shaders must know of the face that a vertex belongs to.
#[derive(Clone, Copy)]
enum FaceInfo {
    /// An outer face that is near no seam.
    Seamless { chunk: ChunkId },
    /// An outer face, whose vertex is `distance` metres from the seam of `bond`.
    NearSeam { chunk: ChunkId, bond: BondId, distance: f32 },
    /// A cut that lies against another chunk.
    Shared { chunk: ChunkId, bond: Option<BondId>, neighbour: ChunkId },
}

impl FaceInfo {
    /// The `faceInfo` attribute of `solid.vert`.
    fn pack(self) -> Vec4 {
        const NO_BOND: f32 = -1.0;
        match self {
            Self::Seamless { chunk } => vec4(chunk.index() as f32, NO_BOND, 1.0, 0.0),
            Self::NearSeam { chunk, bond, distance } => {
                vec4(chunk.index() as f32, bond.index() as f32, distance, 0.0)
            }
            Self::Shared { chunk, bond, neighbour } => {
                let bond = bond.map_or(NO_BOND, |bond| bond.index() as f32);
                vec4(chunk.index() as f32, bond, neighbour.index() as f32, 1.0)
            }
        }
    }
}

/// Triangulates `surface`, which is the chunk's own or a subdivision of it, into the right batches.
fn add_chunk(
    batches: &mut BTreeMap<BatchKey, Triangles>,
    asset: &Asset,
    chunk: ChunkId,
    surface: &Surface,
) {
    let seams = ChunkSeams::of(asset, chunk);
    for polygon in &surface.polygons {
        let is_a_brick = polygon.slot == MaterialSlot::Bare && asset.chunk(chunk).is_a_brick();
        let triangles = batches.entry(BatchKey { slot: polygon.slot, is_a_brick }).or_default();
        let vertices: Vec<MeshVertex> = surface
            .corners_of(polygon)
            .iter()
            .map(|corner| MeshVertex::of(corner, surface))
            .collect();

        if let Some(neighbour) = polygon.neighbour {
            let bond = asset
                .neighbours_of(chunk)
                .find(|&(_, other)| other == neighbour)
                .map(|(bond, _)| bond);
            for vertex in fan(&vertices).flatten() {
                triangles.push(vertex, FaceInfo::Shared { chunk, bond, neighbour });
            }
        } else {
            add_outer_polygon(triangles, chunk, polygon, &vertices, &seams);
        }
    }
}

/// Adds a polygon on which seams can show. A mesh's polygons can be narrower than a crack, so each
/// triangle gets its distance from the nearest seam, whether or not it has an edge there.
fn add_outer_polygon(
    triangles: &mut Triangles,
    chunk: ChunkId,
    polygon: &Polygon,
    vertices: &[MeshVertex],
    seams: &ChunkSeams,
) {
    let normal = polygon.plane.normal;
    let mut add_triangle = |triangle: [MeshVertex; 3], probe: DVec3| {
        let seam = seams.nearest(probe, triangle.map(|vertex| vertex.position), normal);
        for vertex in triangle {
            let face = match seam {
                Some(seam) => {
                    let distance = seam.distance_along_face(vertex.position, normal) as f32;
                    FaceInfo::NearSeam { chunk, bond: seam.bond, distance }
                }
                None => FaceInfo::Seamless { chunk },
            };
            triangles.push(vertex, face);
        }
    };

    let middle = MeshVertex::mean(vertices, normal);
    let is_small = vertices
        .iter()
        .all(|vertex| vertex.position.distance(middle.position) < 0.1 * seams.chunk_width);
    if is_small {
        for triangle in fan(vertices) {
            add_triangle(triangle, middle.position);
        }
    } else {
        // A fan from the middle lets each edge have a seam of its own.
        for (&start, &end) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            add_triangle([start, end, middle], start.position.midpoint(end.position));
        }
    }
}

/// The triangles of a convex polygon, as a fan from its first vertex.
fn fan(vertices: &[MeshVertex]) -> impl Iterator<Item = [MeshVertex; 3]> {
    vertices[1..].array_windows().map(|&[second, third]| [vertices[0], second, third])
}

/// The vertex attributes of `bond.vert`: two triangles for each bond, which the shader widens to a line.
#[derive(Default)]
pub(super) struct BondLines {
    /// The line's start, with the index of the chunk that it moves with as W.
    pub starts: Vec<Vec4>,
    /// The line's end, in the same form.
    pub ends: Vec<Vec4>,
    /// The bond's index; 0 at the start or 1 at the end; -1 or 1 for the side; and a factor on the width.
    pub corners: Vec<Vec4>,
}

impl BondLines {
    fn of(asset: &Asset) -> Self {
        const QUAD: [(f32, f32); 6] =
            [(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, -1.0), (1.0, 1.0), (0.0, 1.0)];
        const ANCHOR_WIDTH: f32 = 2.6;
        let mut lines = Self::default();
        for (index, bond) in asset.bonds().iter().enumerate() {
            let [start, end] = asset.span(bond).map(gpu_vector);
            let width = if bond.other.is_some() { 1.0 } else { ANCHOR_WIDTH };
            for (along, side) in QUAD {
                lines.starts.push(start.extend(bond.chunk.index() as f32));
                lines.ends.push(end.extend(bond.other.unwrap_or(bond.chunk).index() as f32));
                lines.corners.push(vec4(index as f32, along, side, width));
            }
        }
        lines
    }
}

/// Converts to three-d's vector of single precision.
pub(super) fn gpu_vector(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}
