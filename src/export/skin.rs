//! A crumpling body as one mesh, with the shapes that it goes through.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec2, Vec3A};
use rayon::prelude::*;

use super::{
    Scene,
    animation::{METRES, thinned},
};
use crate::{
    asset::{ChunkId, Tint},
    sim::{Dents, Folds, Recording, Tick},
};

/// Engines slow down with many more.
const MOST_SHAPES: usize = 48;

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
    /// It has the chunks that still bend at the end of the run. `None` if there are none.
    pub fn of(run: &Recording, scene: &Scene<'_>) -> Option<Self> {
        let sheets = sheets_of(run, scene);
        let points = Vec::from_iter(sheets.values().flat_map(|it| &it.vertices).map(|it| it.point));
        points.first()?;
        let (mut moments, mut by_tick): (Vec<&Dents>, Vec<usize>) = Default::default();
        for tick in 0..=run.latest_tick().0 {
            let dents = run.frame(Tick(tick)).dents.as_deref()?;
            moments.extend(
                Some(dents)
                    .filter(|&it| moments.last().is_none_or(|&last| !std::ptr::eq(last, it))),
            );
            by_tick.push(moments.len() - 1);
        }
        // The skin lies between the corners round it, so it is never further off than they are.
        let grid = run.asset.skeleton().skin_grid;
        let mut corners = Vec::from_iter(
            points
                .iter()
                .flat_map(|&it| grid.blend(grid.box_at(it), it))
                .map(|it| grid.of_corners().index(it.0)),
        );
        corners.sort_unstable();
        corners.dedup();
        let moves_in = |dents: &&Dents| {
            let folds = Folds::of(dents);
            Vec::from_iter(corners.iter().map(|&it| Vec3A::from_vec4(folds.corners[it])))
        };
        let moves: Vec<Vec<Vec3A>> = moments.par_iter().map(moves_in).collect();

        let mut error = METRES;
        let kept = loop {
            let off_course = |[from, to, real]: [usize; 3], share: f32| {
                let blends =
                    moves[from].iter().zip(&moves[to]).map(|(from, to)| from.lerp(*to, share));
                let distances =
                    blends.zip(&moves[real]).map(|(blend, real)| blend.distance_squared(*real));
                if (from, to) == (real, real) {
                    0.0
                } else {
                    distances.fold(0.0, f32::max).sqrt() / error
                }
            };
            let kept = thinned(&by_tick, 0, off_course);
            if kept.len() <= MOST_SHAPES {
                break kept;
            }
            error *= 1.5;
        };
        let mut shown = Vec::from_iter(kept.iter().map(|it| it.1).filter(|&it| it > 0));
        shown.dedup();
        let keys = kept
            .into_iter()
            .map(|(tick, moment)| (tick, shown.binary_search(&moment).ok()))
            .collect();
        Some(Self {
            sheets,
            shapes: shown.into_iter().map(|it| Folds::of(moments[it])).collect(),
            keys,
            error,
        })
    }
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
