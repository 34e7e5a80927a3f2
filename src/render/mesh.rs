//! The vertices of an asset. They are made once; frames only move and colour them.

use std::collections::BTreeMap;

use blastlab_geometry::{
    Asset, BondId, Bounds, Chunk, ChunkId, Corner, MaterialSlot, PartId, Plane, Polygon, Surface,
};
use glam::DVec3;
use three_d::{Vec3, Vec4, vec3, vec4};

/// In place of a bond's number, for an edge that is no seam.
const NO_BOND: f32 = -1.0;

/// Triangles for the `solid` shaders.
#[derive(Default)]
pub(super) struct Triangles {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// The chunk; the bond behind the triangle's outer edge; the distance to that edge; and 0. Where
    /// it lies against another chunk: the chunk; the bond to the other; the other; and 1.
    pub details: Vec<Vec4>,
    /// U and V; the tint's red, green and blue as the bytes of one number; and its alpha.
    pub paints: Vec<Vec4>,
}

#[derive(Clone, Copy)]
struct Vertex {
    point: DVec3,
    normal: DVec3,
    uv: glam::Vec2,
    tint: glam::Vec4,
}

impl Triangles {
    fn push(&mut self, Vertex { point, normal, uv, tint }: Vertex, detail: Vec4) {
        let shade = |channel: usize| (tint[channel].sqrt() * 255.0).round();
        self.positions.push(vector(point));
        self.normals.push(vector(normal));
        self.details.push(detail);
        self.paints.push(vec4(
            uv.x,
            uv.y,
            (shade(0) * 256.0 + shade(1)) * 256.0 + shade(2),
            tint.w,
        ));
    }

    /// A vertex of something that is not a chunk.
    pub fn push_plain(&mut self, point: DVec3, normal: DVec3) {
        let vertex = Vertex { point, normal, uv: glam::Vec2::ZERO, tint: glam::Vec4::ONE };
        self.push(vertex, vec4(0.0, NO_BOND, 1.0, 0.0));
    }
}

/// What is drawn together: a slot, and whether the chunks are bricks.
pub(super) type Batch = (MaterialSlot, bool);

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
pub(super) struct ChunkBounds {
    pub part: PartId,
    /// The centre and radius of a sphere that holds the chunk.
    pub center: DVec3,
    pub radius: f64,
}

impl ChunkBounds {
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
    pub(super) chunks: BTreeMap<Batch, Triangles>,
    pub(super) bonds: Lines,
    pub(super) bounds: Bounds,
    pub(super) chunk_width: f32,
    /// By chunk.
    pub(super) floating: Vec<bool>,
    /// By chunk.
    pub(super) chunk_bounds: Vec<ChunkBounds>,
}

impl Meshes {
    pub fn new(asset: &Asset, crumples: bool) -> Self {
        let mut chunks = BTreeMap::new();
        for id in asset.chunk_ids() {
            let supple = (crumples && asset.chunk(id).is_support).then(|| asset.supple_surface(id));
            add_chunk(&mut chunks, asset, id, supple.as_ref().unwrap_or(&asset.chunk(id).surface));
        }
        let chunk_width = asset.chunk_width() as f32;
        let mut floating = vec![false; asset.chunk_ids().len()];
        asset
            .floating_pieces()
            .into_iter()
            .flatten()
            .for_each(|chunk| floating[chunk.index()] = true);
        Self {
            chunk_bounds: asset.chunk_ids().map(|it| ChunkBounds::of(asset.chunk(it))).collect(),
            chunks,
            bonds: bond_lines(asset),
            bounds: asset.bounds(),
            chunk_width,
            floating,
        }
    }
}

/// A flat stretch of a chunk's cuts, along whose edge the shader draws the crack of a bond.
struct Seam {
    bond: BondId,
    plane: Plane,
    bounds: Bounds,
}

fn seams_of(asset: &Asset, chunk: ChunkId) -> Vec<Seam> {
    let (surface, mut seams) = (&asset.chunk(chunk).surface, Vec::<Seam>::new());
    for polygon @ Polygon { plane, neighbour, .. } in &surface.polygons {
        let bond = asset.neighbours_of(chunk).find(|&(_, other)| Some(other) == *neighbour);
        let Some((bond, _)) = bond else { continue };
        let is_same = |it: &&mut Seam| {
            it.bond == bond
                && it.plane.normal.dot(plane.normal) > 0.9999
                && (it.plane.offset - plane.offset).abs() < 1e-3 * asset.chunk(chunk).width()
        };
        let points = surface.points_of(polygon);
        match seams.iter_mut().find(is_same) {
            Some(seam) => seam.bounds = points.fold(seam.bounds, Bounds::with),
            None => seams.push(Seam { bond, plane: *plane, bounds: Bounds::around(points) }),
        }
    }
    seams
}

/// A mesh's polygons can be narrower than a crack, so each triangle is given its distance from the
/// nearest seam, whether or not it has an edge there.
fn add_chunk(
    batches: &mut BTreeMap<Batch, Triangles>,
    asset: &Asset,
    chunk: ChunkId,
    surface: &Surface,
) {
    let (width, seams) = (asset.chunk(chunk).width(), seams_of(asset, chunk));
    for polygon in &surface.polygons {
        let facing = polygon.plane.normal;
        let is_a_brick = polygon.slot == MaterialSlot::Bare && asset.chunk(chunk).is_a_brick();
        let triangles = batches.entry((polygon.slot, is_a_brick)).or_default();
        let vertex = |corner: &Corner| Vertex {
            point: surface.positions[corner.position as usize],
            normal: corner.normal.as_dvec3(),
            uv: corner.uv,
            tint: corner.tint.color(),
        };
        let vertices = Vec::from_iter(surface.corners_of(polygon).iter().map(vertex));
        let fan = || vertices[1..].array_windows().map(|&[b, c]| [vertices[0], b, c]);
        if let Some(other) = polygon.neighbour {
            let bond = asset
                .neighbours_of(chunk)
                .find(|it| it.1 == other)
                .map_or(NO_BOND, |it| it.0.index() as f32);
            let detail = vec4(chunk.index() as f32, bond, other.index() as f32, 1.0);
            fan().flatten().for_each(|it| triangles.push(it, detail));
            continue;
        }
        // Along the polygon, which a seam may meet at a shallow angle.
        let inset = |seam: &Seam, point: DVec3| {
            -seam.plane.height_of(point) / seam.plane.normal.cross(facing).length().max(0.3)
        };
        let mut add = |vertices: [Vertex; 3], probe: DVec3| {
            let gap = |seam: &&Seam| inset(seam, probe).abs().max(seam.bounds.distance_to(probe));
            let crossing = seams.iter().filter(|it| it.plane.normal.dot(facing).abs() < 0.999);
            let nearest = crossing.min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|seam| {
                gap(seam) < inset(seam, probe).abs() + 0.05 * width
                    && vertices.iter().all(|it| inset(seam, it.point) > -1e-3 * width)
            });
            for vertex in vertices {
                let (bond, inset) = nearest.map_or((NO_BOND, 1.0), |it| {
                    (it.bond.index() as f32, inset(it, vertex.point) as f32)
                });
                triangles.push(vertex, vec4(chunk.index() as f32, bond, inset, 0.0));
            }
        };
        let count = vertices.len() as f32;
        let middle = Vertex {
            point: vertices.iter().map(|it| it.point).sum::<DVec3>() / f64::from(count),
            normal: vertices.iter().map(|it| it.normal).sum::<DVec3>().normalize_or(facing),
            uv: vertices.iter().map(|it| it.uv).sum::<glam::Vec2>() / count,
            tint: vertices.iter().map(|it| it.tint).sum::<glam::Vec4>() / count,
        };
        if vertices.iter().all(|it| it.point.distance(middle.point) < 0.1 * width) {
            fan().for_each(|it| add(it, middle.point));
        } else {
            // A fan from the middle, so that each edge can have a seam of its own.
            for (&start, &end) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
                add([start, end, middle], start.point.midpoint(end.point));
            }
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
            lines.ends.push(end.extend(bond.other.unwrap_or(bond.chunk).index() as f32));
            lines.corners.push(vec4(index as f32, along, side, width));
        }
    }
    lines
}

pub(super) fn vector(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}
