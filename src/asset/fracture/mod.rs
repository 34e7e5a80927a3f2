//! Cuts a mesh into chunks.
//!
//! A pattern fills space with convex cells. Each cell is split along the mesh's triangles until
//! every piece of it is wholly inside or wholly outside, so the chunks are closed whatever state
//! the mesh is in. The work is done on a copy that is 1 long, which keeps the tolerances fixed.

mod bonding;
mod bricks;
mod bsp;
mod carve;
mod fragments;
mod gather;
mod hulls;
mod outside;
mod patterns;
mod sites;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use self::sites::{SLAB_SPREAD, TRIES_PER_SITE, running_totals};
use self::{
    fragments::Fragments,
    patterns::{CellPattern, Zone},
};
use super::{
    Asset, Bounds, Import, Mesh, PartId,
    mesh::{SolidMesh, bounds_of},
};
use crate::progress::Progress;

/// How a shape is cut into chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pattern {
    #[default]
    Voronoi,
    Clustered,
    Radial,
    Splinters,
    Slices,
    Bricks,
}

impl Pattern {
    pub const ALL: [Self; 6] =
        [Self::Voronoi, Self::Clustered, Self::Radial, Self::Splinters, Self::Slices, Self::Bricks];

    pub fn label(self) -> &'static str {
        ["Voronoi", "Clustered", "Radial", "Splinters", "Slices", "Bricks"][self as usize]
    }

    pub fn has_focus(self) -> bool {
        matches!(self, Self::Clustered | Self::Radial)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FractureError {
    #[error("Fracturing was cancelled")]
    Cancelled,
    #[error("The mesh encloses nothing and has no sheets to give a thickness")]
    NothingSolid,
    #[error("The mesh's triangles cross each other too often to be cut; simplify it")]
    Tangled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fracture {
    #[serde(default)]
    pub pattern: Pattern,
    /// How many chunks to aim for.
    pub chunks: u32,
    /// What a clustered or radial pattern is centred on, as shares of the length, depth and height.
    #[serde(default = "Fracture::middle", skip_serializing_if = "Fracture::is_middle")]
    pub focus: DVec3,
}

/// For a part that has a pattern to itself, so that its chunks end where it does.
pub(super) struct PartSettings {
    /// How many chunks it gets for its volume, against the other parts.
    pub fineness: f64,
    /// Boxes that hold the part and do not overlap. Bricks run along each; without any, along the part.
    pub walls: Vec<Bounds>,
    /// The sites of its Voronoi pattern. Without any, they are scattered through it.
    pub sites: Vec<DVec3>,
}

/// A count this near to the one asked for, as a share of it, is not improved on.
const CLOSE_ENOUGH: f64 = 0.08;
/// Beyond this share over it, the smallest chunks are joined to their neighbours.
const TOO_MANY: f64 = 0.15;
const MOST_ATTEMPTS: usize = 7;

impl Fracture {
    pub fn new(pattern: Pattern, chunks: u32) -> Self {
        Self { pattern, chunks, focus: Self::middle() }
    }

    pub(super) fn middle() -> DVec3 {
        DVec3::splat(0.5)
    }

    pub(super) fn is_middle(focus: &DVec3) -> bool {
        *focus == Self::middle()
    }

    /// The asset stands on the ground, centred on the origin, and has no anchors.
    pub fn of_mesh(
        &self,
        mesh: &Mesh,
        import: &Import,
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        self.by_parts(mesh, import, &[], seed, progress)
    }

    /// `parts` is by part id. If it is empty, one pattern runs through them all.
    pub(super) fn by_parts(
        &self,
        source: &Mesh,
        import: &Import,
        parts: &[PartSettings],
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        let mut triangles = import.triangles_of(source);
        let bounds = bounds_of(&triangles);
        let length = bounds.size().max_element();
        let shrunk = |point: DVec3| (point - bounds.center()) / length;
        triangles.iter_mut().for_each(|triangle| triangle.corners = triangle.corners.map(shrunk));
        let mesh = SolidMesh::new(&triangles, import.thickness_of(source) / length);

        let weight = |(part, volume): (&PartId, &f64)| volume * parts[part.index()].fineness;
        let zone = |of_part @ (&part, _): (&PartId, &f64)| Zone {
            part: Some(part),
            share: weight(of_part) / mesh.volumes.iter().map(weight).sum::<f64>(),
            walls: (parts[part.index()].walls.iter())
                .map(|wall| Bounds::around([wall.min, wall.max].map(shrunk)))
                .collect(),
            sites: parts[part.index()].sites.iter().copied().map(shrunk).collect(),
        };
        let zones = match parts {
            [] => vec![Zone { part: None, share: 1.0, ..Zone::default() }],
            _ => mesh.volumes.iter().map(zone).collect(),
        };
        let patterns: Vec<CellPattern<'_>> = zones
            .into_par_iter()
            .filter_map(|it| CellPattern::new(&mesh, self, it, seed))
            .collect();
        if patterns.is_empty() {
            return Err(FractureError::NothingSolid);
        }
        let fragments = self.search(&patterns, &mesh, progress)?;

        let is_too_many = self.miss(fragments.chunk_count()) > TOO_MANY;
        let most = if is_too_many { self.chunks as usize } else { usize::MAX };
        let from_file = import.transform_of(source) / length;
        let from_file = DAffine3::from_mat3_translation(from_file, shrunk(DVec3::ZERO));
        let shading_of = |index: u32| source.shadings[index as usize].transformed(from_file);
        fragments.into_asset(&mesh, &shading_of, most, length).ok_or(FractureError::NothingSolid)
    }

    fn miss(&self, count: usize) -> f64 {
        count as f64 / f64::from(self.chunks) - 1.0
    }

    /// Holes, parts and separate islands make the count differ from that of the cells, so finer or
    /// coarser patterns are tried until it is right.
    fn search(
        &self,
        patterns: &[CellPattern<'_>],
        mesh: &SolidMesh,
        progress: &Progress,
    ) -> Result<Fragments, FractureError> {
        // Too many can be mended by joining chunks; too few cannot.
        let badness = |it: &Fragments| match self.miss(it.chunk_count()) {
            miss if miss < -TOO_MANY => 1e9 - miss,
            miss => miss.abs(),
        };
        let attempt = |fineness: f64, stretch: f64| {
            let cells = patterns.par_iter().flat_map_iter(|pattern| {
                pattern.cells(fineness, stretch).into_iter().map(|cell| (cell, pattern.zone.part))
            });
            Fragments::cut(mesh, cells.collect(), progress)
        };
        let mut fineness = f64::from(self.chunks);
        let (mut too_coarse, mut too_fine) = (0.0, f64::INFINITY);
        let (mut best, mut best_fineness) = (attempt(fineness, 1.0)?, fineness);
        let mut miss = self.miss(best.chunk_count());
        for _ in 1..MOST_ATTEMPTS {
            let is_given = patterns.iter().all(|it| !it.zone.sites.is_empty());
            if is_given || miss.abs() <= CLOSE_ENOUGH || (miss > 0.0 && fineness <= 1.0) {
                break;
            }
            *if miss < 0.0 { &mut too_coarse } else { &mut too_fine } = fineness;
            // In thin things the count grows more slowly than the fineness.
            fineness /= libm::pow((miss + 1.0).max(0.2), 1.2);
            if fineness <= too_coarse || fineness >= too_fine {
                fineness = (too_coarse * too_fine).sqrt();
            }
            let fragments = attempt(fineness, 1.0)?;
            miss = self.miss(fragments.chunk_count());
            if badness(&fragments) < badness(&best) {
                (best, best_fineness) = (fragments, fineness);
            }
        }
        // One more course, or one more leaf in a wall's depth, makes the count jump. Length does not.
        let miss = self.miss(best.chunk_count());
        if self.pattern == Pattern::Bricks && miss.abs() > TOO_MANY {
            let stretched = attempt(best_fineness, (1.0 + miss).clamp(0.5, 2.0))?;
            best = std::cmp::min_by(best, stretched, |a, b| badness(a).total_cmp(&badness(b)));
        }
        Ok(best)
    }
}
