//! A crumpling body as one mesh, with the shapes that it goes through.

use std::collections::{BTreeMap, HashMap};

use blastlab_geometry::{BoxGrid, ChunkId, Tint};
use glam::{DVec3, Vec2, Vec3A};

use super::{Scene, dent_history::History};
use crate::{
    document::AssetSource,
    sim::{Dents, Folds, Recording, Tick},
};

/// Engines slow down with many more.
const MOST_SHAPES: usize = 48;
/// With fewer, a crash would not be seen to happen.
const FEWEST_SHAPES: usize = 4;
/// The most that the morph targets may take. They are in memory twice while the file is made.
const MOST_SHAPE_BYTES: usize = 384 << 20;
/// Each shape has a move and a change of normal for each vertex, as six floats.
const SHAPE_BYTES_PER_VERTEX: usize = 24;
/// With more, the asset and the skin's own vertices leave no room for the shapes in 4 GiB.
const MOST_TRIANGLES: usize = 1_000_000;
/// The most that the history of the dents may take while the shapes are chosen from it.
const MOST_HISTORY_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(super) struct SkinVertex {
    pub point: DVec3,
    pub normal: Vec3A,
    pub uv: Vec2,
    pub tint: Tint,
}

/// The triangles of one paint.
#[derive(Default)]
pub(super) struct Sheet {
    pub vertices: Vec<SkinVertex>,
    pub indices: Vec<u32>,
}

pub(super) struct Skin {
    /// By paint.
    pub sheets: BTreeMap<usize, Sheet>,
    pub shapes: Vec<Folds>,
    /// Each with the position of its shape. It begins with none.
    pub keys: Vec<(Tick, Option<usize>)>,
    /// How far it can be from the run, in metres.
    pub error: f32,
}

impl Skin {
    /// Refuses a mesh that is too detailed for morph targets, before it is fractured and run.
    pub fn check_source(source: &AssetSource) -> Result<(), String> {
        let Some(mesh_asset) = source.mesh_asset() else { return Ok(()) };
        // A mesh that cannot be read is reported when the asset is built.
        let Ok(mesh) = mesh_asset.mesh() else { return Ok(()) };
        let is_kept = Vec::from_iter(mesh.parts.iter().map(|part| mesh_asset.import.keeps(part)));
        let count = mesh.triangles.iter().filter(|triangle| is_kept[triangle.part.index()]).count();
        if count > MOST_TRIANGLES {
            return Err(format!(
                "{} has {count} triangles, and the limit for an animation with dents is {MOST_TRIANGLES}; use a simpler mesh",
                mesh_asset.file.name()
            ));
        }
        Ok(())
    }

    /// It has the chunks that still bend at the end of the run. `None` if there are none.
    pub fn of(run: &Recording, scene: &Scene<'_>) -> Result<Option<Self>, String> {
        let sheets = sheets_of(run, scene);
        let ticks = 0..=run.latest_tick().0;
        let dents: Option<Vec<&Dents>> =
            ticks.map(|tick| run.frame(Tick(tick)).dents.as_deref()).collect();
        let Some(dents) = dents.filter(|_| !sheets.is_empty()) else { return Ok(None) };

        let most_shapes = most_shapes(sheets.values().map(|sheet| sheet.vertices.len()).sum())?;
        let corners = corners_round(&sheets, &run.asset.skeleton().skin_grid);
        let history = History::of(&dents, &corners, MOST_HISTORY_BYTES);
        let (kept, error) = history.keys(most_shapes);

        // The first moment is the undented skin, which needs no shape.
        let mut shown = Vec::from_iter(kept.iter().map(|key| key.1).filter(|&moment| moment > 0));
        shown.dedup();
        let key = |(tick, moment): (Tick, usize)| (tick, shown.binary_search(&moment).ok());
        let keys = kept.into_iter().map(key).collect();
        let shapes = shown.iter().map(|&moment| Folds::of(history.dents_at(moment))).collect();
        Ok(Some(Self { sheets, shapes, keys, error }))
    }
}

/// How many shapes there is room for, on a skin with so many vertices.
pub(super) fn most_shapes(vertices: usize) -> Result<usize, String> {
    let shapes = MOST_SHAPE_BYTES / (SHAPE_BYTES_PER_VERTEX * vertices);
    if shapes < FEWEST_SHAPES {
        return Err(format!(
            "The vehicle's skin has {vertices} vertices, and the limit for an animation with dents is {}; use a simpler mesh",
            MOST_SHAPE_BYTES / (SHAPE_BYTES_PER_VERTEX * FEWEST_SHAPES)
        ));
    }
    Ok(shapes.min(MOST_SHAPES))
}

/// The indices of the grid's corners that carry the skin. The skin lies between them, so it is never
/// further from its course than they are.
fn corners_round(sheets: &BTreeMap<usize, Sheet>, grid: &BoxGrid) -> Vec<usize> {
    let corners = grid.of_corners();
    let mut is_used = vec![false; corners.box_count()];
    for vertex in sheets.values().flat_map(|sheet| &sheet.vertices) {
        for (corner, _) in grid.blend(grid.box_at(vertex.point), vertex.point) {
            is_used[corners.index(corner)] = true;
        }
    }
    (0..is_used.len()).filter(|&index| is_used[index]).collect()
}

fn sheets_of(run: &Recording, scene: &Scene<'_>) -> BTreeMap<usize, Sheet> {
    let (asset, end) = (&run.asset, run.latest());
    let (mut sheets, mut known) = (BTreeMap::<usize, Sheet>::new(), HashMap::new());
    for id in asset.support_ids().filter(|&it| end.bends(it)) {
        let (chunk, surface) = (asset.chunk(id), asset.supple_surface(id));
        let hides = |other: ChunkId| end.bends(other) && asset.chunk(other).part == chunk.part;
        for polygon in surface.polygons.iter().filter(|it| !it.neighbour.is_some_and(hides)) {
            let paint = scene.paint_of(chunk, polygon);
            let Sheet { vertices, indices } = sheets.entry(paint).or_default();
            let corners = surface.points_of(polygon).zip(surface.corners_of(polygon)).map(
                |(point, corner)| {
                    let (normal, uv) =
                        (Vec3A::from(corner.normal), corner.uv * scene.paints[paint].uv_scale);
                    // Each shape repeats every vertex, so those that polygons share are worth finding.
                    let key = (
                        paint,
                        (point * 1e5).round().as_ivec3(),
                        (normal * 1e2).round().as_ivec3(),
                        (uv * 1e4).round().as_ivec2(),
                        corner.tint.0,
                    );
                    *known.entry(key).or_insert_with(|| {
                        vertices.push(SkinVertex { point, normal, uv, tint: corner.tint });
                        vertices.len() as u32 - 1
                    })
                },
            );
            let corners = Vec::from_iter(corners);
            let fan = corners[1..].array_windows().map(|&[b, c]| [corners[0], b, c]);
            indices.extend(fan.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
        }
    }
    sheets.retain(|_, it| !it.indices.is_empty());
    sheets
}
