//! A run as keys for each chunk, less those that interpolation gives anyway.

use blastlab_geometry::ChunkId;
use glam::{DVec3, Quat, Vec3};
use rayon::prelude::*;

use crate::{
    formats::extras::to_y_up,
    sim::{PieceId, Pose, Recording, Tick},
};

/// A tenth under the promised millimetre and half degree, which leaves room for a player's rounding.
pub(super) const METRES: f32 = 0.9e-3;
const RADIANS: f32 = 0.45_f32.to_radians();

/// There are none for what stays as it is at rest.
pub(super) type Keys<T> = Vec<(Tick, T)>;

/// How a node moves, with Y up.
pub(super) struct Track {
    pub translation: Keys<Vec3>,
    pub rotation: Keys<Quat>,
    /// Each holds until the next. At rest only the support chunks are shown.
    pub is_shown: Keys<bool>,
}

/// One for each support chunk, and then for each smaller one that comes out. Those that stay part
/// of a crumpling body have none.
pub(super) fn tracks_of(run: &Recording) -> Vec<(ChunkId, Track)> {
    let chunks = Vec::from_iter(run.asset.chunk_ids().filter(|&it| !run.latest().bends(it)));
    chunks.into_par_iter().filter_map(|it| Some((it, Track::of_chunk(run, it)?))).collect()
}

impl Track {
    /// That of the asset's origin, as the main piece carries it.
    pub fn of_main_piece(run: &Recording) -> Self {
        let pose = |tick: u32| run.frame(Tick(tick)).poses[PieceId::MAIN.index()];
        Self::through((0..=run.latest_tick().0).map(pose), DVec3::ZERO)
    }

    /// That of its centre of mass.
    fn of_chunk(run: &Recording, id: ChunkId) -> Option<Self> {
        let chunk = run.asset.chunk(id);
        let frames = || (0..=run.latest_tick().0).map(|tick| (Tick(tick), run.frame(Tick(tick))));
        let mut is_shown = Vec::from_iter(frames().map(|(tick, frame)| (tick, frame.has(id))));
        is_shown.dedup_by_key(|it| it.1);
        if is_shown == [(Tick(0), chunk.is_support)] {
            if !chunk.is_support {
                return None;
            }
            is_shown.clear();
        }

        // While it is hidden, it waits where it was last seen or will first be.
        let first = frames().find(|(_, frame)| frame.has(id));
        let mut pose = first.map(|(_, frame)| frame.pose_of(id)).unwrap_or_default();
        let poses = frames().map(|(_, frame)| {
            pose = if frame.has(id) { frame.pose_of(id) } else { pose };
            pose
        });
        Some(Self { is_shown, ..Self::through(poses, chunk.centroid()) })
    }

    /// `poses` is by tick.
    fn through(poses: impl Iterator<Item = Pose>, pivot: DVec3) -> Self {
        let (mut places, mut turns) = (Vec::new(), Vec::new());
        for pose in poses {
            places.push(to_y_up(pose.to_world(pivot)));
            let axis = to_y_up(pose.rotation.xyz().as_dvec3());
            turns.push(Quat::from_vec4(axis.extend(pose.rotation.w)).normalize());
        }

        let off_course =
            |[from, to, real]: [Vec3; 3], share| from.lerp(to, share).distance(real) / METRES;
        // glTF calls for the first way of blending, and Blender takes the second.
        let off_angle = |[from, to, real]: [Quat; 3], share: f32| {
            angle(from.slerp(to, share), real).max(angle(from.lerp(to, share), real)) / RADIANS
        };
        let mut rotation = thinned(&turns, Quat::IDENTITY, off_angle);
        // A quaternion and its negative are one rotation, but a player may go the long way between them.
        let mut former = Quat::IDENTITY;
        for (_, turn) in &mut rotation {
            *turn = if turn.dot(former) < 0.0 { -*turn } else { *turn };
            former = *turn;
        }
        let translation = thinned(&places, to_y_up(pivot), off_course);
        Self { translation, rotation, is_shown: Vec::new() }
    }
}

/// Between two rotations that are near each other. An arccosine would lose most of its digits there.
fn angle(a: Quat, b: Quat) -> f32 {
    2.0 * (a.conjugate() * b).xyz().length()
}

/// `samples` is by tick. `error` says how far the blend of two values at a share of the way is from a
/// third, where 1 is the most that is allowed.
pub(super) fn thinned<T: Copy + PartialEq>(
    samples: &[T],
    rest: T,
    error: impl Fn([T; 3], f32) -> f32,
) -> Keys<T> {
    if samples.iter().all(|&it| error([rest, rest, it], 0.0) <= 1.0) {
        return Vec::new();
    }
    // With a key where it starts to move, a standing wall does not creep.
    let (start, end) =
        (samples.iter().take_while(|&&it| it == samples[0]).count() - 1, samples.len() - 1);
    let (mut kept, mut pending) = (vec![0, start, end], vec![(start, end)]);
    while let Some((from, to)) = pending.pop() {
        let error_at = |tick: usize| {
            let share = (tick - from) as f32 / (to - from) as f32;
            (tick, error([samples[from], samples[to], samples[tick]], share))
        };
        let worst = (from + 1..to).map(error_at).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((tick, _)) = worst.filter(|it| it.1 > 1.0) {
            kept.push(tick);
            pending.extend([(from, tick), (tick, to)]);
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|tick| (Tick(tick as u32), samples[tick])).collect()
}
