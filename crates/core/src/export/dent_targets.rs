//! Splits the dents into morph targets that each change as few vertices as they can.
//!
//! The first target makes the dents as they are at one keyframe. Each further one corrects the
//! earlier ones between two keyframes: its weight rises to 1 at a keyframe in between, and falls
//! back to 0. It holds only the vertices that are too far off there without it. Most of a vehicle
//! hardly bends, so only the vertices near the crush are in many targets.

use std::collections::BTreeMap;

use blastlab_runtime::Tick;
use glam::Vec3A;
use rayon::prelude::*;

use super::dent_history::DentHistory;
use crate::{
    formats::scene::{Keyframe, MorphTarget, SkinPrimitive, SkinVertex, VertexChange},
    sim::Folds,
};

/// How far a unit normal may be off at a keyframe. It is about one degree.
const NORMAL_TOLERANCE: f32 = 0.017;
/// The targets are planned by about this many vertices, which stand for all.
const SAMPLE_VERTICES: usize = 1000;
/// The changes of this many vertices are worked out in parallel.
const BATCH: usize = 1 << 14;

/// How a vertex's position or normal differs from the undented one over time.
type Course = [Keyframe<Vec3A>];

/// The time from one keyframe to a later one. Without an `end` it lasts for ever.
#[derive(Clone, Copy)]
struct Span {
    start: Tick,
    end: Option<Tick>,
}

impl Span {
    /// How far each value of `course` in this span is from the straight line between the span's
    /// ends. A span without an end holds its first value instead.
    fn deviations(self, course: &Course) -> impl Iterator<Item = Keyframe<Vec3A>> {
        let index_of = |tick: Tick| course.partition_point(|key| key.tick < tick);
        let first = index_of(self.start);
        let last = self.end.map_or(course.len() - 1, index_of);
        let slope = match self.end {
            Some(end) => {
                (course[last].value - course[first].value) / ticks_between(self.start, end)
            }
            None => Vec3A::ZERO,
        };
        course[first..=last].iter().map(move |&Keyframe { tick, value }| {
            let on_line = course[first].value + slope * ticks_between(self.start, tick);
            Keyframe { tick, value: value - on_line }
        })
    }

    fn needs_correction(self, course: &Course, tolerance: f32) -> bool {
        self.deviations(course).any(|key| key.value.length_squared() > tolerance * tolerance)
    }
}

fn ticks_between(earlier: Tick, later: Tick) -> f32 {
    later.0 as f32 - earlier.0 as f32
}

/// The part that one morph target plays in the animation.
struct Correction {
    span: Span,
    /// The tick at which the target has its full weight.
    peak: Tick,
    /// The index of the earlier correction whose span was halved to give this one's.
    parent: Option<usize>,
}

impl Correction {
    fn weight_at(&self, tick: Tick) -> f32 {
        let Span { start, end } = self.span;
        let rising = ticks_between(start, tick) / ticks_between(start, self.peak);
        let falling =
            end.map_or(1.0, |end| ticks_between(tick, end) / ticks_between(self.peak, end));
        rising.min(falling).max(0.0)
    }
}

/// Gives each of `primitives` its morph targets, and returns the keyframes of their weights.
///
/// A blend between the states of `keys` must be within `tolerance` metres of the history. The sum
/// of the targets then is too.
pub(super) fn add_targets(
    primitives: &mut BTreeMap<usize, SkinPrimitive>,
    history: &DentHistory<'_>,
    keys: &[Keyframe<usize>],
    tolerance: f32,
) -> Vec<Keyframe<Vec<f32>>> {
    // State 0 is the undented skin, so nothing happens before its last keyframe.
    let Some(start) = keys.iter().rposition(|key| key.value == 0) else { return Vec::new() };
    let moving = &keys[start..];
    let corrections = plan(primitives, history, moving, tolerance);

    let states = history.turning_points(keys);
    let folds = Vec::from_iter(moving.iter().map(|key| Folds::of(history.dents_of(key.value))));
    let changes_of = |&SkinVertex { position, normal, .. }: &SkinVertex| {
        let turn_at = |(key, folds): (&Keyframe<usize>, &Folds)| Keyframe {
            tick: key.tick,
            value: folds.folded_normal(position, normal) - normal,
        };
        let turns = Vec::from_iter(moving.iter().zip(&folds).map(turn_at));
        let moves = history.course_of(position, &states);
        [changes(&corrections, &moves, tolerance), changes(&corrections, &turns, NORMAL_TOLERANCE)]
    };
    for SkinPrimitive { vertices, targets, .. } in primitives.values_mut() {
        *targets = vec![MorphTarget::default(); corrections.len()];
        for (number, batch) in vertices.chunks(BATCH).enumerate() {
            let of_batch: Vec<_> = batch.par_iter().map(changes_of).collect();
            for (vertex, [moves, turns]) in ((number * BATCH) as u32..).zip(of_batch) {
                let of_vertex = |change: Vec3A| VertexChange { vertex, change: change.into() };
                for (index, target) in targets.iter_mut().enumerate() {
                    target.positions.extend(moves[index].map(of_vertex));
                    target.normals.extend(turns[index].map(of_vertex));
                }
            }
        }
    }

    let used = drop_empty_targets(primitives, corrections);
    if used.is_empty() {
        return Vec::new();
    }
    let weights_at = |tick| used.iter().map(|correction| correction.weight_at(tick)).collect();
    keys.iter().map(|key| Keyframe { tick: key.tick, value: weights_at(key.tick) }).collect()
}

/// What each correction adds to one course. It is `None` where the course is near enough without.
fn changes(corrections: &[Correction], course: &Course, tolerance: f32) -> Vec<Option<Vec3A>> {
    let mut changes: Vec<Option<Vec3A>> = Vec::with_capacity(corrections.len());
    for &Correction { span, peak, parent } in corrections {
        // Only with its parent's change is the course exact at the ends of this span.
        let is_needed = parent.is_none_or(|parent| changes[parent].is_some())
            && span.needs_correction(course, tolerance);
        let at_peak = || span.deviations(course).find(|key| key.tick == peak);
        changes.push(if is_needed { at_peak().map(|key| key.value) } else { None });
    }
    drop_slight_changes(&mut changes, corrections, course, tolerance);
    changes
}

/// Drops each change that only later ones have asked for, if the course stays near enough without.
fn drop_slight_changes(
    changes: &mut [Option<Vec3A>],
    corrections: &[Correction],
    course: &Course,
    tolerance: f32,
) {
    let is_slight = |vector: &Vec3A| vector.length_squared() <= tolerance * tolerance;
    if !changes.iter().flatten().any(is_slight) {
        return;
    }
    // How far the course is from the sum of the changes, at each of its ticks.
    let mut errors = course.to_vec();
    for (change, correction) in changes.iter().zip(corrections) {
        let Some(change) = *change else { continue };
        for error in &mut errors {
            error.value -= change * correction.weight_at(error.tick);
        }
    }
    for (slot, correction) in changes.iter_mut().zip(corrections) {
        let Some(change) = slot.filter(is_slight) else { continue };
        let without = |error: &Keyframe<Vec3A>| Keyframe {
            tick: error.tick,
            value: error.value + change * correction.weight_at(error.tick),
        };
        if errors.iter().all(|error| is_slight(&without(error).value)) {
            errors = errors.iter().map(without).collect();
            *slot = None;
        }
    }
}

/// Gives each of `keys` but the first a correction, in the order that changes the fewest vertices.
fn plan(
    primitives: &BTreeMap<usize, SkinPrimitive>,
    history: &DentHistory<'_>,
    keys: &[Keyframe<usize>],
    tolerance: f32,
) -> Vec<Correction> {
    let vertices = || primitives.values().flat_map(|primitive| &primitive.vertices);
    let sample = vertices().step_by(vertices().count().div_ceil(SAMPLE_VERTICES));
    let courses = Vec::from_iter(sample.map(|vertex| history.course_of(vertex.position, keys)));

    // A span is named by the indices of two keys. The index `endless` stands for no end.
    let endless = keys.len();
    let span_of = |from: usize, to: usize| Span {
        start: keys[from].tick,
        end: keys.get(to).map(|key| key.tick),
    };
    // For each span, the fewest changes that it and all spans within it need, and the peak for that.
    let mut costs = vec![vec![0; endless + 1]; endless];
    let mut peaks = vec![vec![None; endless + 1]; endless];
    for length in 2..=endless {
        for (from, to) in (0..).zip(length..=endless) {
            let cost_of_halves = |peak: usize| costs[from][peak] + costs[peak][to];
            let peak = (from + 1..to).min_by_key(|&peak| cost_of_halves(peak));
            let span = span_of(from, to);
            let off_course =
                courses.iter().filter(|course| span.needs_correction(course, tolerance));
            costs[from][to] = off_course.count() + peak.map_or(0, cost_of_halves);
            peaks[from][to] = peak;
        }
    }

    let mut corrections = Vec::new();
    let mut pending = vec![(0, endless, None)];
    while let Some((from, to, parent)) = pending.pop() {
        let Some(peak) = peaks[from][to] else { continue };
        let index = Some(corrections.len());
        corrections.push(Correction { span: span_of(from, to), peak: keys[peak].tick, parent });
        pending.extend([(peak, to, index), (from, peak, index)]);
    }
    corrections
}

/// Drops the targets that change nothing, and returns the corrections of the others.
fn drop_empty_targets(
    primitives: &mut BTreeMap<usize, SkinPrimitive>,
    mut corrections: Vec<Correction>,
) -> Vec<Correction> {
    for index in (0..corrections.len()).rev() {
        let is_empty = |primitive: &SkinPrimitive| {
            let target = &primitive.targets[index];
            target.positions.is_empty() && target.normals.is_empty()
        };
        if primitives.values().all(is_empty) {
            corrections.remove(index);
            for primitive in primitives.values_mut() {
                primitive.targets.remove(index);
            }
        }
    }
    corrections
}
