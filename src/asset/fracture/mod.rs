//! Cuts a mesh into chunks.
//!
//! A pattern fills space with convex cells. Each cell is split along the mesh's triangles until
//! every piece of it is wholly inside or wholly outside, so the chunks are closed whatever state
//! the mesh is in. The work is done on a copy that is 1 long, which keeps the tolerances fixed.

mod bsp;
mod carve;
mod fragments;
mod gather;
mod hulls;
mod patterns;
mod sites;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use self::{fragments::Fragments, patterns::CellPattern};
use super::{
    Asset, Import, Mesh, Triangle,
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
        self.of_triangles(import.triangles_of(mesh), import.thickness_of(mesh), seed, progress)
    }

    pub(super) fn of_triangles(
        &self,
        mut triangles: Vec<Triangle>,
        thickness: f64,
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        let bounds = bounds_of(&triangles);
        let length = bounds.size().max_element();
        for triangle in &mut triangles {
            triangle.corners = triangle.corners.map(|it| (it - bounds.center()) / length);
        }
        let body = SolidMesh::new(&triangles, thickness / length);
        let pattern = CellPattern::new(&body, self, seed).ok_or(FractureError::NothingSolid)?;
        let wanted = self.chunks as usize;
        let fragments = self.search(&pattern, &body, progress)?;
        let most = if self.miss(fragments.chunk_count()) > TOO_MANY { wanted } else { usize::MAX };
        fragments.into_asset(&body, most, length).ok_or(FractureError::NothingSolid)
    }

    fn miss(&self, count: usize) -> f64 {
        count as f64 / f64::from(self.chunks) - 1.0
    }

    /// Holes, parts and separate islands make the count differ from that of the cells, so finer or
    /// coarser patterns are tried until it is right.
    fn search(
        &self,
        pattern: &CellPattern<'_>,
        body: &SolidMesh,
        progress: &Progress,
    ) -> Result<Fragments, FractureError> {
        // Too many can be mended by joining chunks; too few cannot.
        let badness = |it: &Fragments| match self.miss(it.chunk_count()) {
            miss if miss < -TOO_MANY => 1e9 - miss,
            miss => miss.abs(),
        };
        let attempt = |fineness: f64| {
            let start = f64::from(progress.share());
            let report = |share: f64| progress.reach(start + 0.7 * (1.0 - start) * share);
            Fragments::cut(body, pattern.cells(fineness), &report, progress)
        };
        let mut fineness = f64::from(self.chunks);
        let (mut too_coarse, mut too_fine) = (0.0, f64::INFINITY);
        let mut best = attempt(fineness)?;
        let mut miss = self.miss(best.chunk_count());
        for _ in 1..MOST_ATTEMPTS {
            if miss.abs() <= CLOSE_ENOUGH || (miss > 0.0 && fineness <= 1.0) {
                break;
            }
            *if miss < 0.0 { &mut too_coarse } else { &mut too_fine } = fineness;
            // In thin things the count grows more slowly than the fineness.
            fineness /= libm::pow((miss + 1.0).max(0.2), 1.2);
            if fineness <= too_coarse || fineness >= too_fine {
                fineness = (too_coarse * too_fine).sqrt();
            }
            let fragments = attempt(fineness)?;
            miss = self.miss(fragments.chunk_count());
            if badness(&fragments) < badness(&best) {
                best = fragments;
            }
        }
        Ok(best)
    }
}
