//! How a crumpling skin moved during a run, and the few states that are enough to play that back.

use blastlab_geometry::BoxGrid;
use blastlab_runtime::Tick;
use glam::{DVec3, Vec3A};
use rayon::prelude::*;

use super::animation::{Blend, POSITION_TOLERANCE, thinned};
use crate::{
    formats::scene::Keyframe,
    sim::{Dents, Folds},
};

/// One state of the skin, which may last for many ticks.
struct SkinState<'a> {
    dents: &'a Dents,
    /// How far each of the watched corners has moved, in metres.
    offsets: Vec<Vec3A>,
}

impl<'a> SkinState<'a> {
    fn new(dents: &'a Dents, corners: &[usize]) -> Self {
        let folds = Folds::of(dents);
        let offsets = corners.iter().map(|&corner| Vec3A::from_vec4(folds.corners[corner]));
        Self { dents, offsets: offsets.collect() }
    }
}

pub(super) struct DentHistory<'a> {
    grid: BoxGrid,
    /// The indices of the watched corners of the grid, in rising order.
    corners: &'a [usize],
    states: Vec<SkinState<'a>>,
    /// An index into `states` for each tick.
    state_at_tick: Vec<usize>,
    /// How far a tick's skin may be from its state, in metres.
    pub slack: f32,
}

impl<'a> DentHistory<'a> {
    /// `dents` has those of each tick, and `corners` the indices of the grid's corners to watch. If
    /// a long run does not fit into `most_bytes`, ticks that differ little share a state.
    pub fn new(dents: &[&'a Dents], corners: &'a [usize], most_bytes: usize) -> Self {
        const FIRST_SLACK: f32 = 0.25e-3;
        let most_states = (most_bytes / (corners.len() * size_of::<Vec3A>())).max(2);
        let mut slack = 0.0;
        loop {
            if let Some(history) = Self::with_slack(slack, dents, corners, most_states) {
                return history;
            }
            slack = FIRST_SLACK.max(2.0 * slack);
        }
    }

    /// Returns `None` if the history would need more than `most_states`.
    fn with_slack(
        slack: f32,
        dents: &[&'a Dents],
        corners: &'a [usize],
        most_states: usize,
    ) -> Option<Self> {
        /// This many states are worked out in parallel.
        const BATCH: usize = 64;
        // While the body rests, consecutive ticks share one `Dents`.
        let spans = Vec::from_iter(dents.chunk_by(|&one, &next| std::ptr::eq(one, next)));
        let grid = dents[0].skeleton().skin_grid;
        let mut history =
            Self { grid, corners, states: Vec::new(), state_at_tick: Vec::new(), slack };
        for batch in spans.chunks(BATCH) {
            let states: Vec<SkinState<'a>> =
                batch.par_iter().map(|span| SkinState::new(span[0], corners)).collect();
            for (state, span) in states.into_iter().zip(batch) {
                let is_new = history.states.last().is_none_or(|last| {
                    widest_gap(last.offsets.iter().copied(), &state.offsets) > slack
                });
                if is_new {
                    history.states.push(state);
                }
                let latest = history.states.len() - 1;
                history.state_at_tick.extend(std::iter::repeat_n(latest, span.len()));
            }
            if history.states.len() > most_states {
                return None;
            }
        }
        Some(history)
    }

    pub fn dents_of(&self, state: usize) -> &'a Dents {
        self.states[state].dents
    }

    /// The state at each tick that begins or ends one, and at the ticks of `keys`. A blend between
    /// keyframes is furthest from the history at one of these.
    pub fn turning_points(&self, keys: &[Keyframe<usize>]) -> Vec<Keyframe<usize>> {
        let mut points = keys.to_vec();
        let mut start = 0;
        for ticks in self.state_at_tick.chunk_by(|one, next| one == next) {
            let ends = [start, start + ticks.len() - 1];
            points.extend(ends.map(|tick| Keyframe { tick: Tick(tick as u32), value: ticks[0] }));
            start += ticks.len();
        }
        points.sort_by_key(|point| point.tick);
        points.dedup();
        points
    }

    /// How far a point has moved in each of `states`. The corners round it must be watched.
    pub fn course_of(&self, point: DVec3, states: &[Keyframe<usize>]) -> Vec<Keyframe<Vec3A>> {
        let terms =
            self.grid.corner_weights(self.grid.box_at(point), point).map(|(corner, weight)| {
                let corner = self.grid.corner_grid().index(corner);
                (self.corners.partition_point(|&watched| watched < corner), weight as f32)
            });
        let displacement_in = |key: &Keyframe<usize>| {
            let offsets = &self.states[key.value].offsets;
            let value = terms.iter().map(|&(corner, weight)| offsets[corner] * weight).sum();
            Keyframe { tick: key.tick, value }
        };
        states.iter().map(displacement_in).collect()
    }

    /// Returns at most `most` keyframes, whose values are states, and how many metres a blend between
    /// them can be from the run. `most` must be at least 3: the start, the first move and the end.
    pub fn keyframes(&self, most: usize) -> (Vec<Keyframe<usize>>, f32) {
        let mut tolerance = POSITION_TOLERANCE;
        loop {
            let error = |Blend { from, to, share }, actual: usize| {
                if from == actual && to == actual {
                    return 0.0;
                }
                let [from, to, actual] =
                    [from, to, actual].map(|state| &self.states[state].offsets);
                let blended = from.iter().zip(to).map(|(from, to)| from.lerp(*to, share));
                widest_gap(blended, actual) / tolerance
            };
            let keys = thinned(&self.state_at_tick, 0, error);
            if keys.len() <= most {
                return (keys, tolerance + self.slack);
            }
            tolerance *= 1.5;
        }
    }
}

/// The greatest distance between an offset and its counterpart.
fn widest_gap(offsets: impl Iterator<Item = Vec3A>, others: &[Vec3A]) -> f32 {
    let squares = offsets.zip(others).map(|(offset, other)| offset.distance_squared(*other));
    squares.fold(0.0, f32::max).sqrt()
}
