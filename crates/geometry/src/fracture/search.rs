//! Holes, parts and separate islands make the count of chunks differ from that of the cells, so
//! finer or coarser patterns are tried until it is right.

use rayon::prelude::*;

use super::{FractureError, fragments::Fragments, hulls::HullBudget, patterns::CellPattern};
use crate::{Pattern, Progress, mesh::SolidMesh};

/// A count this near to the one asked for, as a share of it, is not improved on.
const CLOSE_ENOUGH: f64 = 0.08;
/// Beyond this share over it, the smallest chunks are joined to their neighbours.
const TOO_MANY: f64 = 0.15;
const MOST_ATTEMPTS: usize = 7;

/// See [`CellPattern::cells`].
#[derive(Clone, Copy)]
struct Grade {
    fineness: f64,
    stretch: f64,
}

pub(super) struct Search<'a> {
    pub mesh: &'a SolidMesh,
    pub chunks: f64,
    pub budget: HullBudget,
    pub progress: &'a Progress,
}

impl Search<'_> {
    /// All patterns get finer or coarser alike.
    pub fn together(&self, patterns: &[CellPattern<'_>]) -> Result<Fragments, FractureError> {
        Ok(self.nearest(patterns, self.chunks)?.0)
    }

    /// Each pattern comes to its own share of the chunks, whatever the others make of theirs.
    pub fn each_alone(&self, patterns: &[CellPattern<'_>]) -> Result<Fragments, FractureError> {
        let grade_of = |pattern: &CellPattern<'_>| match self.chunks * pattern.zone.share {
            wanted if wanted <= 1.0 => Ok(Grade { fineness: self.chunks, stretch: 1.0 }),
            wanted => self.nearest(std::slice::from_ref(pattern), wanted).map(|it| it.1),
        };
        let grades: Vec<Grade> = patterns.iter().map(grade_of).collect::<Result<_, _>>()?;
        Ok(self.cut(patterns, |index| grades[index])?.sized_by_part())
    }

    pub fn is_too_many(&self, fragments: &Fragments) -> bool {
        miss(fragments, self.chunks) > TOO_MANY
    }

    /// `grade_of` is by position in `patterns`.
    fn cut(
        &self,
        patterns: &[CellPattern<'_>],
        grade_of: impl Fn(usize) -> Grade + Sync,
    ) -> Result<Fragments, FractureError> {
        let cells = patterns.par_iter().enumerate().flat_map_iter(|(index, pattern)| {
            let Grade { fineness, stretch } = grade_of(index);
            pattern.cells(fineness, stretch).into_iter().map(|cell| (cell, pattern.zone.part))
        });
        Fragments::cut(self.mesh, cells.collect(), self.budget, self.progress)
    }

    fn nearest(
        &self,
        patterns: &[CellPattern<'_>],
        wanted: f64,
    ) -> Result<(Fragments, Grade), FractureError> {
        // Too many can be mended by joining chunks; too few cannot.
        let badness = |it: &(Fragments, Grade)| match miss(&it.0, wanted) {
            miss if miss < -TOO_MANY => 1e9 - miss,
            miss => miss.abs(),
        };
        let better = |a, b| std::cmp::min_by(a, b, |a, b| badness(a).total_cmp(&badness(b)));
        let attempt = |grade: Grade| self.cut(patterns, |_| grade).map(|it| (it, grade));

        // Each part is a chunk at least.
        let has_too_many_parts = matches!(patterns, [all] if all.zone.part.is_none())
            && self.mesh.volumes.len() as f64 > wanted * (1.0 + TOO_MANY);
        let mut fineness = if has_too_many_parts { 1.0 } else { self.chunks };
        let (mut too_coarse, mut too_fine) = (0.0, f64::INFINITY);
        let mut best = attempt(Grade { fineness, stretch: 1.0 })?;
        let mut off = miss(&best.0, wanted);
        for _ in 1..MOST_ATTEMPTS {
            if off.abs() <= CLOSE_ENOUGH || (off > 0.0 && fineness <= 1.0) {
                break;
            }
            *if off < 0.0 { &mut too_coarse } else { &mut too_fine } = fineness;
            // In thin things the count grows more slowly than the fineness.
            fineness /= libm::pow((off + 1.0).max(0.2), 1.2);
            if fineness <= too_coarse || fineness >= too_fine {
                fineness = (too_coarse * too_fine).sqrt();
            }
            let next = attempt(Grade { fineness, stretch: 1.0 })?;
            off = miss(&next.0, wanted);
            best = better(best, next);
        }
        // One more course, or one more leaf in a wall's depth, makes the count jump. Length does not.
        let off = miss(&best.0, wanted);
        if patterns.iter().any(|it| it.zone.pattern == Pattern::Bricks) && off.abs() > TOO_MANY {
            let stretched = attempt(Grade { stretch: (1.0 + off).clamp(0.5, 2.0), ..best.1 })?;
            best = better(best, stretched);
        }
        Ok(best)
    }
}

/// By how much the count of chunks is off, as a share of the one that is wanted.
fn miss(fragments: &Fragments, wanted: f64) -> f64 {
    fragments.chunk_count() as f64 / wanted - 1.0
}
