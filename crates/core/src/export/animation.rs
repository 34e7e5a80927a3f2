//! Bakes a run into keyframes, and drops those that interpolation gives anyway.

use blastlab_runtime::{ChunkId, PieceId, Pose, Tick};
use glam::{DVec3, Quat, Vec3};
use rayon::prelude::*;

use crate::{
    formats::{
        fbx::euler_blend,
        gltf::extras::{to_y_up, turn_to_y_up},
        scene::{Keyframe, NodeTrack},
    },
    sim::Recording,
};

/// In metres. It is a tenth under the promised millimetre, to leave room for a player's rounding.
pub(super) const POSITION_TOLERANCE: f32 = 0.9e-3;
/// In radians. It is a tenth under the promised half degree.
const ANGLE_TOLERANCE: f32 = 0.45_f32.to_radians();

/// How a format stores rotations, which decides what a player shows between two keyframes.
#[derive(Clone, Copy)]
pub(super) enum Rotations {
    Quaternions,
    EulerAngles,
}

/// The chunks that are rigid and ever visible, and their tracks.
pub(super) fn chunk_tracks(
    run: &Recording,
    stored_as: Rotations,
) -> (Vec<ChunkId>, Vec<NodeTrack>) {
    let rigid = Vec::from_iter(run.asset.chunk_ids().filter(|&id| !run.latest().bends(id)));
    rigid.into_par_iter().filter_map(|id| Some((id, chunk_track(run, id, stored_as)?))).unzip()
}

/// The first tick at which a chunk is no longer bonded to its neighbour, or no longer in one piece with it.
pub(super) fn seam_opening(run: &Recording, [chunk, neighbour]: [ChunkId; 2]) -> Option<Tick> {
    let bond = run.asset.neighbours_of(chunk).find(|&(_, other)| other == neighbour);
    ticks_of(run).find(|&tick| {
        let frame = run.frame(tick);
        bond.is_some_and(|(bond, _)| frame.health[bond.index()] == 0.0)
            || frame.piece_of[chunk.index()] != frame.piece_of[neighbour.index()]
    })
}

/// The track of the asset's origin, as the main piece carries it.
pub(super) fn main_piece_track(run: &Recording, stored_as: Rotations) -> NodeTrack {
    let poses = ticks_of(run).map(|tick| run.frame(tick).poses[PieceId::MAIN.index()]);
    track_through(poses, DVec3::ZERO, stored_as)
}

pub(super) fn ticks_of(run: &Recording) -> impl Iterator<Item = Tick> + use<> {
    (0..=run.latest_tick().0).map(Tick)
}

/// The track of a chunk's centre of mass. `None` for a chunk that is never visible.
fn chunk_track(run: &Recording, id: ChunkId, stored_as: Rotations) -> Option<NodeTrack> {
    let chunk = run.asset.chunk(id);
    let keyframe = |tick| Keyframe { tick, value: run.frame(tick).shows(id) };
    let mut visibility = Vec::from_iter(ticks_of(run).map(keyframe));
    visibility.dedup_by_key(|key| key.value);
    let stays_as_at_rest = visibility == [Keyframe { tick: Tick(0), value: chunk.is_support }];
    if stays_as_at_rest {
        if !chunk.is_support {
            return None;
        }
        visibility.clear();
    }

    // A hidden chunk waits where it was last seen, or where it will first be.
    let frames = || ticks_of(run).map(|tick| run.frame(tick));
    let first_seen = frames().find(|frame| frame.shows(id));
    let mut pose = first_seen.map(|frame| frame.pose_of(id)).unwrap_or_default();
    let poses = frames().map(|frame| {
        if frame.shows(id) {
            pose = frame.pose_of(id);
        }
        pose
    });
    Some(NodeTrack { visibility, ..track_through(poses, chunk.centroid(), stored_as) })
}

/// The track of the point `pivot` of a body that has one of `poses` at each tick.
fn track_through(
    poses: impl Iterator<Item = Pose>,
    pivot: DVec3,
    stored_as: Rotations,
) -> NodeTrack {
    let mut positions = Vec::new();
    let mut rotations = Vec::new();
    for pose in poses {
        positions.push(to_y_up(pose.to_world(pivot)));
        rotations.push(turn_to_y_up(pose.rotation));
    }

    let position_error = |Blend::<Vec3> { from, to, share }, actual| {
        from.lerp(to, share).distance(actual) / POSITION_TOLERANCE
    };
    let angle_error = |Blend::<Quat> { from, to, share }, actual| {
        let spherical = small_angle_between(from.slerp(to, share), actual);
        // glTF calls for a spherical blend, but Blender blends the stored numbers linearly. An FBX
        // is blended that way too, unless its importer has turned the angles into quaternions.
        let linear = match stored_as {
            Rotations::Quaternions => from.lerp(to, share),
            Rotations::EulerAngles => euler_blend(from, to, share),
        };
        spherical.max(small_angle_between(linear, actual)) / ANGLE_TOLERANCE
    };
    let translation = thinned(&positions, to_y_up(pivot), position_error);
    let mut rotation = thinned(&rotations, Quat::IDENTITY, angle_error);

    // A quaternion and its negative are one rotation, but a player may go the long way between them.
    let mut previous = Quat::IDENTITY;
    for key in &mut rotation {
        if key.value.dot(previous) < 0.0 {
            key.value = -key.value;
        }
        previous = key.value;
    }
    NodeTrack { translation, rotation, visibility: Vec::new() }
}

/// In radians. An arccosine would lose most of its digits for rotations that are near each other.
fn small_angle_between(one: Quat, other: Quat) -> f32 {
    2.0 * (one.conjugate() * other).xyz().length()
}

/// What a player shows at a `share` of the way between two keyframes.
pub(super) struct Blend<T> {
    pub from: T,
    pub to: T,
    pub share: f32,
}

/// Picks keyframes from `samples`, which has a value for each tick, as Douglas–Peucker simplifies a
/// line. `error` says how far a blend is from the actual value, where 1 is the most that is allowed.
/// There are no keyframes if every sample is near enough to `at_rest`.
pub(super) fn thinned<T: Copy + PartialEq>(
    samples: &[T],
    at_rest: T,
    error: impl Fn(Blend<T>, T) -> f32,
) -> Vec<Keyframe<T>> {
    let is_at_rest =
        |&sample: &T| error(Blend { from: at_rest, to: at_rest, share: 0.0 }, sample) <= 1.0;
    if samples.iter().all(is_at_rest) {
        return Vec::new();
    }
    // With a keyframe where it starts to move, a standing wall does not creep.
    let start = samples.iter().take_while(|&&sample| sample == samples[0]).count() - 1;
    let end = samples.len() - 1;
    let mut kept = vec![0, start, end];
    let mut spans = vec![(start, end)];
    while let Some((first, last)) = spans.pop() {
        let error_at = |tick: usize| {
            let share = (tick - first) as f32 / (last - first) as f32;
            error(Blend { from: samples[first], to: samples[last], share }, samples[tick])
        };
        let errors = (first + 1..last).map(|tick| (tick, error_at(tick)));
        if let Some((tick, worst)) = errors.max_by(|(_, one), (_, other)| one.total_cmp(other))
            && worst > 1.0
        {
            kept.push(tick);
            spans.extend([(first, tick), (tick, last)]);
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter()
        .map(|tick| Keyframe { tick: Tick(tick as u32), value: samples[tick] })
        .collect()
}
