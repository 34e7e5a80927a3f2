//! Searches for the resolution that gives the wanted number of chunks.
//!
//! Holes, parts and separate islands make the count of chunks differ from that of the cells, so
//! finer or coarser patterns are tried until it is right.

use rayon::prelude::*;

use super::{
    FractureError,
    fragments::{Fragments, ZoneCell},
    hulls::HullBudget,
    patterns::{CellPattern, Resolution},
};
use crate::{Pattern, Progress, mesh::SolidMesh};

/// A count that is within this share of the wanted one is not improved on.
const CLOSE_ENOUGH: f64 = 0.08;
/// A count that is off by more than this share is too far off. If it is too high, the smallest
/// chunks are merged with their neighbours.
const FAR_OFF: f64 = 0.15;
const MAX_ATTEMPTS: usize = 7;

pub(super) struct CountSearch<'a> {
    pub mesh: &'a SolidMesh,
    /// The wanted number of chunks in the whole mesh.
    pub chunks: f64,
    pub budget: HullBudget,
    pub progress: &'a Progress,
}

/// The result of cutting at one resolution.
struct CutAttempt {
    resolution: Resolution,
    fragments: Fragments,
    /// See [`count_error`].
    error: f64,
}

impl CutAttempt {
    /// The better of two attempts, or `self` if they are equally good.
    fn or_better(self, other: Self) -> Self {
        std::cmp::min_by(self, other, |a, b| a.cost().total_cmp(&b.cost()))
    }

    /// Far too many chunks can be mended by merging, and far too few cannot, so those cost more.
    fn cost(&self) -> f64 {
        if self.error < -FAR_OFF { 1e9 - self.error } else { self.error.abs() }
    }
}

impl CountSearch<'_> {
    /// Cuts with one resolution for all patterns.
    pub fn together(&self, patterns: &[CellPattern<'_>]) -> Result<Fragments, FractureError> {
        Ok(self.best_attempt(patterns, self.chunks)?.fragments)
    }

    /// Cuts with a resolution for each pattern, so that each comes to its own share of the chunks.
    pub fn each_alone(&self, patterns: &[CellPattern<'_>]) -> Result<Fragments, FractureError> {
        let mut resolutions = Vec::new();
        for pattern in patterns {
            let wanted = self.chunks * pattern.zone.share;
            resolutions.push(if wanted <= 1.0 {
                Resolution::new(self.chunks)
            } else {
                self.best_attempt(std::slice::from_ref(pattern), wanted)?.resolution
            });
        }
        let mut fragments = self.cut(patterns, |index| resolutions[index])?;
        fragments.measure_cells_by_part();
        Ok(fragments)
    }

    pub fn is_too_many(&self, fragments: &Fragments) -> bool {
        count_error(fragments, self.chunks) > FAR_OFF
    }

    /// `resolution_of` takes an index into `patterns`.
    fn cut(
        &self,
        patterns: &[CellPattern<'_>],
        resolution_of: impl Fn(usize) -> Resolution + Sync,
    ) -> Result<Fragments, FractureError> {
        let cells = patterns.par_iter().enumerate().flat_map_iter(|(index, pattern)| {
            let solids = pattern.cells(resolution_of(index));
            solids.into_iter().map(|solid| ZoneCell { solid, part: pattern.zone.part })
        });
        Fragments::cut(self.mesh, cells.collect(), self.budget, self.progress)
    }

    /// The attempt whose count of chunks comes nearest to `wanted`.
    fn best_attempt(
        &self,
        patterns: &[CellPattern<'_>],
        wanted: f64,
    ) -> Result<CutAttempt, FractureError> {
        let attempt = |resolution: Resolution| -> Result<CutAttempt, FractureError> {
            let fragments = self.cut(patterns, |_| resolution)?;
            Ok(CutAttempt { resolution, error: count_error(&fragments, wanted), fragments })
        };

        // Each part gives at least one chunk, so with too many parts one cell is the best there is.
        let has_too_many_parts = matches!(patterns, [only] if only.zone.part.is_none())
            && self.mesh.volumes.len() as f64 > wanted * (1.0 + FAR_OFF);
        let mut cell_count = if has_too_many_parts { 1.0 } else { self.chunks };
        let mut best = attempt(Resolution::new(cell_count))?;

        // The resolution does nothing to a pattern whose sites are given.
        let is_adjustable =
            |pattern: &CellPattern<'_>| pattern.zone.sites.is_empty() && pattern.zone.share != 0.0;
        if !patterns.iter().any(is_adjustable) {
            return Ok(best);
        }

        let mut error = best.error;
        let mut too_coarse = 0.0;
        let mut too_fine = f64::INFINITY;
        for _ in 1..MAX_ATTEMPTS {
            if error.abs() <= CLOSE_ENOUGH || (error > 0.0 && cell_count <= 1.0) {
                break;
            }
            if error < 0.0 {
                too_coarse = cell_count;
            } else {
                too_fine = cell_count;
            }
            // In thin things the count of chunks grows more slowly than that of the cells.
            cell_count /= libm::pow((error + 1.0).max(0.2), 1.2);
            if cell_count <= too_coarse || cell_count >= too_fine {
                cell_count = (too_coarse * too_fine).sqrt();
            }
            let next = attempt(Resolution::new(cell_count))?;
            error = next.error;
            best = best.or_better(next);
        }

        // One more course of bricks, or one more leaf in a wall's depth, makes the count jump.
        // Changing the bricks' length does not.
        let has_bricks = patterns.iter().any(|pattern| pattern.zone.pattern == Pattern::Bricks);
        if has_bricks && best.error.abs() > FAR_OFF {
            let brick_stretch = (1.0 + best.error).clamp(0.5, 2.0);
            let stretched = attempt(Resolution { brick_stretch, ..best.resolution })?;
            best = best.or_better(stretched);
        }
        Ok(best)
    }
}

/// How far the count of chunks is above the wanted one, as a share of that. Negative for too few.
fn count_error(fragments: &Fragments, wanted: f64) -> f64 {
    fragments.chunk_count() as f64 / wanted - 1.0
}
