//! How a crumpling skin moved during a run, and the few moments that are enough to play that back.

use glam::Vec3A;
use rayon::prelude::*;

use super::animation::{Keys, METRES, thinned};
use crate::sim::{Dents, Folds};

/// One state of the skin, which may last for many ticks.
struct Moment<'a> {
    dents: &'a Dents,
    /// How far each of the watched corners has moved, in metres.
    moves: Vec<Vec3A>,
}

pub(super) struct History<'a> {
    moments: Vec<Moment<'a>>,
    /// An index into `moments` for each tick.
    by_tick: Vec<usize>,
    /// How far a tick's skin may be from that of its moment, in metres.
    slack: f32,
}

impl<'a> History<'a> {
    /// `dents` has those of each tick, and `corners` the indices of the grid's corners to watch. If
    /// a long run does not fit into `most_bytes`, ticks that differ little share a moment.
    pub fn of(dents: &[&'a Dents], corners: &[usize], most_bytes: usize) -> Self {
        const FIRST_SLACK: f32 = 0.25e-3;
        let most_moments = (most_bytes / (corners.len() * size_of::<Vec3A>())).max(2);
        let mut slack = 0.0;
        loop {
            if let Some(history) = Self::within(slack, dents, corners, most_moments) {
                return history;
            }
            slack = FIRST_SLACK.max(2.0 * slack);
        }
    }

    /// `None` if it takes more than `most_moments`.
    fn within(
        slack: f32,
        dents: &[&'a Dents],
        corners: &[usize],
        most_moments: usize,
    ) -> Option<Self> {
        /// So many states are worked out in parallel.
        const BATCH: usize = 64;
        // While the body rests, its ticks share one `Dents`.
        let states = Vec::from_iter(dents.chunk_by(|&a, &b| std::ptr::eq(a, b)));
        let moment_of = |ticks: &&[&'a Dents]| {
            let folds = Folds::of(ticks[0]);
            let moves = corners.iter().map(|&corner| Vec3A::from_vec4(folds.corners[corner]));
            Moment { dents: ticks[0], moves: moves.collect() }
        };
        let mut history = Self { moments: Vec::new(), by_tick: Vec::new(), slack };
        for batch in states.chunks(BATCH) {
            let moments: Vec<Moment<'a>> = batch.par_iter().map(moment_of).collect();
            for (moment, ticks) in moments.into_iter().zip(batch) {
                let is_new = history.moments.last().is_none_or(|last| {
                    widest_gap(last.moves.iter().copied(), &moment.moves) > slack
                });
                if is_new {
                    history.moments.push(moment);
                }
                history.by_tick.extend(std::iter::repeat_n(history.moments.len() - 1, ticks.len()));
            }
            if history.moments.len() > most_moments {
                return None;
            }
        }
        Some(history)
    }

    pub fn dents_at(&self, moment: usize) -> &'a Dents {
        self.moments[moment].dents
    }

    /// At most `most` keys, each with its moment, and how many metres a blend between them can be
    /// from the run. `most` must be at least 3: the start, the first move and the end.
    pub fn keys(&self, most: usize) -> (Keys<usize>, f32) {
        let mut tolerance = METRES;
        loop {
            let off_course = |[from, to, real]: [usize; 3], share: f32| {
                if (from, to) == (real, real) {
                    return 0.0;
                }
                let [from, to, real] = [from, to, real].map(|moment| &self.moments[moment].moves);
                let blends = from.iter().zip(to).map(|(from, to)| from.lerp(*to, share));
                widest_gap(blends, real) / tolerance
            };
            let keys = thinned(&self.by_tick, 0, off_course);
            if keys.len() <= most {
                return (keys, tolerance + self.slack);
            }
            tolerance *= 1.5;
        }
    }
}

/// The greatest distance between a move and its counterpart.
fn widest_gap(moves: impl Iterator<Item = Vec3A>, others: &[Vec3A]) -> f32 {
    let squares = moves.zip(others).map(|(own, other)| own.distance_squared(*other));
    squares.fold(0.0, f32::max).sqrt()
}
