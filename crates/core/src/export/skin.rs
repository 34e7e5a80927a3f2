//! Turns a crumpling body into one mesh, and picks the shapes that it goes through.

use std::collections::{BTreeMap, HashMap};

use blastlab_geometry::BoxGrid;
use blastlab_runtime::ChunkId;
use glam::{IVec2, IVec3, Vec3A};

use super::{
    animation::{Rotations, main_piece_track, ticks_of},
    dent_history::DentHistory,
    dent_targets::add_targets,
};
use crate::{
    document::AssetSource,
    formats::scene::{ExportScene, MorphSkin, SkinPrimitive, SkinVertex},
    sim::{Dents, Recording},
};

/// Engines slow down with many more morph targets.
const MOST_SHAPES: usize = 48;
/// With fewer shapes, a crash would not be seen to happen.
const FEWEST_SHAPES: usize = 4;
/// The most that the morph targets may take. They are in memory up to three times while the file is made.
const MOST_SHAPE_BYTES: usize = 384 << 20;
/// At worst a shape has a move and a change of normal for each vertex, as six floats.
const SHAPE_BYTES_PER_VERTEX: usize = 24;
const MOST_VERTICES: usize = MOST_SHAPE_BYTES / (SHAPE_BYTES_PER_VERTEX * FEWEST_SHAPES);
/// With more triangles, the asset and the skin's own vertices leave no room for the shapes in 4 GiB.
const MOST_TRIANGLES: usize = 1_000_000;
/// The most that the history of the dents may take while the shapes are chosen from it.
const MOST_HISTORY_BYTES: usize = 256 << 20;

/// Why a vehicle is too detailed for morph targets.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SkinTooDetailed {
    #[error(
        "{file} has {count} triangles, and the limit for an animation with dents is \
         {MOST_TRIANGLES}; use a simpler mesh"
    )]
    Triangles { file: String, count: usize },
    #[error(
        "The vehicle's skin has {count} vertices, and the limit for an animation with dents is \
         {MOST_VERTICES}; use a simpler mesh"
    )]
    Vertices { count: usize },
}

/// Refuses a mesh that is too detailed for morph targets, before it is fractured and run.
pub(super) fn check_source(source: &AssetSource) -> Result<(), SkinTooDetailed> {
    let Some(mesh_asset) = source.mesh_asset() else { return Ok(()) };
    // A mesh that cannot be read is reported when the asset is built.
    let Ok(mesh) = mesh_asset.mesh() else { return Ok(()) };
    let is_kept = Vec::from_iter(mesh.parts.iter().map(|part| mesh_asset.import.keeps(part)));
    let count = mesh.triangles.iter().filter(|triangle| is_kept[triangle.part.index()]).count();
    if count > MOST_TRIANGLES {
        return Err(SkinTooDetailed::Triangles { file: mesh_asset.file.name(), count });
    }
    Ok(())
}

/// The skin of the chunks that still bend at the end of the run. `None` if there are none.
pub(super) fn skin_of(
    run: &Recording,
    scene: &ExportScene<'_>,
    rotations: Rotations,
) -> Result<Option<MorphSkin>, SkinTooDetailed> {
    let mut primitives = primitives_of(run, scene);
    if primitives.is_empty() {
        return Ok(None);
    }
    let dents: Option<Vec<&Dents>> =
        ticks_of(run).map(|tick| run.frame(tick).dents.as_deref()).collect();
    let Some(dents) = dents else { return Ok(None) };

    let vertex_count = primitives.values().map(|primitive| primitive.vertices.len()).sum();
    let most_shapes = most_shapes(vertex_count)?;
    let corners = carrying_corners(&primitives, &run.asset.skeleton().skin_grid);
    let history = DentHistory::new(&dents, &corners, MOST_HISTORY_BYTES);
    let (keys, error) = history.keyframes(most_shapes);

    let weights = add_targets(&mut primitives, &history, &keys, error - history.slack);
    Ok(Some(MorphSkin { primitives, weights, track: main_piece_track(run, rotations), error }))
}

/// How many shapes there is room for, on a skin with this many vertices.
pub(super) fn most_shapes(vertex_count: usize) -> Result<usize, SkinTooDetailed> {
    if vertex_count > MOST_VERTICES {
        return Err(SkinTooDetailed::Vertices { count: vertex_count });
    }
    Ok(MOST_SHAPES.min(MOST_SHAPE_BYTES / (SHAPE_BYTES_PER_VERTEX * vertex_count)))
}

/// The indices of the grid's corners that carry the skin. The skin lies between them, so it is never
/// further from its course than they are.
fn carrying_corners(primitives: &BTreeMap<usize, SkinPrimitive>, grid: &BoxGrid) -> Vec<usize> {
    let corners = grid.corner_grid();
    let mut is_used = vec![false; corners.box_count()];
    for vertex in primitives.values().flat_map(|primitive| &primitive.vertices) {
        for (corner, _) in grid.corner_weights(grid.box_at(vertex.position), vertex.position) {
            is_used[corners.index(corner)] = true;
        }
    }
    (0..is_used.len()).filter(|&index| is_used[index]).collect()
}

/// A vertex, rounded so that the copies of it in neighbouring polygons are equal. Each shape
/// repeats every vertex, so welding them saves a lot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WeldKey {
    material: usize,
    position: IVec3,
    normal: IVec3,
    uv: IVec2,
    tint: [u16; 4],
}

impl WeldKey {
    fn new(material: usize, vertex: &SkinVertex) -> Self {
        Self {
            material,
            position: (vertex.position * 1e5).round().as_ivec3(),
            normal: (vertex.normal * 1e2).round().as_ivec3(),
            uv: (vertex.uv * 1e4).round().as_ivec2(),
            tint: vertex.tint.0,
        }
    }
}

/// See [`MorphSkin::primitives`].
fn primitives_of(run: &Recording, scene: &ExportScene<'_>) -> BTreeMap<usize, SkinPrimitive> {
    let asset = &run.asset;
    let last_frame = run.latest();
    let mut primitives: BTreeMap<usize, SkinPrimitive> = BTreeMap::new();
    let see_through = scene.see_through_chunks();
    let mut welded: HashMap<WeldKey, u32> = HashMap::new();
    for id in asset.support_ids().filter(|&id| last_frame.bends(id)) {
        let chunk = asset.chunk(id);
        let surface = asset.bendable_surface(id);
        // A cut stays closed between two chunks that both belong to the skin. Where two parts meet,
        // it can still be seen through glass.
        let covers = |other: ChunkId| {
            let is_in_sight = asset.chunk(other).part != chunk.part
                && (see_through[id.index()] || see_through[other.index()]);
            last_frame.bends(other) && !is_in_sight
        };
        for polygon in
            surface.polygons.iter().filter(|polygon| !polygon.neighbour.is_some_and(covers))
        {
            let material = scene.material_of(chunk, polygon);
            let SkinPrimitive { vertices, indices, .. } = primitives.entry(material).or_default();

            let mut outline = Vec::new();
            for (position, corner) in surface.points_of(polygon).zip(surface.corners_of(polygon)) {
                let vertex = SkinVertex {
                    position,
                    normal: Vec3A::from(corner.normal),
                    uv: corner.uv * scene.materials[material].uv_scale,
                    tint: corner.tint,
                };
                outline.push((WeldKey::new(material, &vertex), vertex));
            }
            for &[second, third] in outline[1..].array_windows() {
                let triangle = [outline[0], second, third];
                // Welding leaves nothing of a sliver.
                let [a, b, c] = triangle.map(|(key, _)| key);
                if a == b || b == c || c == a {
                    continue;
                }
                for (key, vertex) in triangle {
                    indices.push(*welded.entry(key).or_insert_with(|| {
                        vertices.push(vertex);
                        vertices.len() as u32 - 1
                    }));
                }
            }
        }
    }
    primitives.retain(|_, primitive| !primitive.indices.is_empty());
    primitives
}
