//! The shape of a crumpled body at one moment, in the frame of its least deformed region.

use std::sync::Arc;

use blastlab_geometry::{AuthoredVehicle, Bounds, NodeWeights, Skeleton};
use blastlab_runtime::{ChunkId, Pose};
use glam::{DVec3, Vec3A};
use petgraph::unionfind::UnionFind;

use super::alignment::{PointPair, best_pose};
use crate::{document::CarPart, sim::model::ObjectModel};

/// A group of wheel chunks is one wheel only if it is smaller than this share of the vehicle's length.
const LARGEST_WHEEL: f64 = 0.45;

/// Only the latest holes are drawn, as each takes a draw call.
const MOST_HOLES: usize = 300;
/// A hole is not drawn where the skin has moved further than this, in metres. The skin is drawn
/// with folds there, over which the hole would float.
const FOLDED_DENT: f32 = 0.1;

/// A hole in a panel, as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct HoleMark {
    pub chunk: ChunkId,
    /// The hole's centre, in the asset's frame.
    pub point: DVec3,
    /// The panel's unit normal there.
    pub normal: DVec3,
    /// In metres.
    pub radius: f32,
}

/// How a chunk is carried for as long as it is on the vehicle.
#[derive(Clone, Copy, Debug)]
enum Mount {
    /// The chunk bends with the nodes. The binding is that of its centre.
    Skin(NodeWeights),
    /// The chunk is part of the wheel with this index. A wheel stays round, and moves as a whole.
    Wheel(usize),
}

/// How the chunks follow the nodes. This does not change in a run.
#[derive(Debug)]
struct Rigging {
    skeleton: Arc<Skeleton>,
    /// This and the next are indexed by `ChunkId`.
    mounts: Vec<Mount>,
    is_glass: Vec<bool>,
    /// See [`WheelMounts::corners`].
    wheel_corners: Vec<Vec<(DVec3, NodeWeights)>>,
}

#[derive(Debug)]
pub struct Dents {
    rigging: Arc<Rigging>,
    /// How far each node is from where it began.
    pub displacements: Vec<Vec3A>,
    wheel_poses: Vec<Pose>,
    /// Where each hole is on the undamaged vehicle, the oldest first.
    holes: Arc<[HoleMark]>,
}

impl Dents {
    /// The shape of the undamaged vehicle.
    pub(super) fn none(model: &ObjectModel) -> Self {
        let asset = &model.asset;
        let skeleton = asset.skeleton();
        let WheelMounts { wheel_of, corners: wheel_corners } = match skeleton.authored() {
            Some(authored) => WheelMounts::of_jbeam(model, authored),
            None => WheelMounts::of_lattice(model),
        };

        let mount_of = |chunk: ChunkId| match wheel_of[chunk.index()] {
            Some(wheel) => Mount::Wheel(wheel),
            None => Mount::Skin(skeleton.bind(asset.chunk(chunk).centroid())),
        };
        let wheel_poses = vec![Pose::default(); wheel_corners.len()];
        let rigging = Rigging {
            skeleton: skeleton.clone(),
            mounts: asset.chunk_ids().map(mount_of).collect(),
            is_glass: asset
                .chunk_ids()
                .map(|chunk| model.car_part_of(chunk) == CarPart::Glass)
                .collect(),
            wheel_corners,
        };
        Self {
            rigging: rigging.into(),
            displacements: vec![Vec3A::ZERO; skeleton.nodes.len()],
            wheel_poses,
            holes: Arc::default(),
        }
    }

    /// The same body a moment later, with its nodes displaced by `moves`.
    pub(super) fn with_displacements(&self, moves: Vec<Vec3A>) -> Self {
        let mut wheel_poses = Vec::new();
        for (corners, &former_pose) in self.rigging.wheel_corners.iter().zip(&self.wheel_poses) {
            let pair_of = |&(from, binding): &(DVec3, NodeWeights)| PointPair {
                from,
                to: from + binding.blend(&moves).as_dvec3(),
                weight: 1.0,
            };
            wheel_poses.push(best_pose(corners.iter().map(pair_of), former_pose));
        }
        Self {
            rigging: self.rigging.clone(),
            displacements: moves,
            wheel_poses,
            holes: self.holes.clone(),
        }
    }

    /// The same shape with one more hole.
    pub(super) fn with_hole(&self, hole: HoleMark) -> Self {
        let kept = &self.holes[(self.holes.len() + 1).saturating_sub(MOST_HOLES)..];
        Self {
            rigging: self.rigging.clone(),
            displacements: self.displacements.clone(),
            wheel_poses: self.wheel_poses.clone(),
            holes: kept.iter().copied().chain([hole]).collect(),
        }
    }

    /// The holes that can be seen, where the dents have moved them to.
    pub fn holes(&self) -> Vec<HoleMark> {
        let mut holes = Vec::new();
        for &hole in self.holes.iter() {
            let mut pose = self.pose_of(hole.chunk);
            if self.bends(hole.chunk) {
                let dent = self.skeleton().bind(hole.point).blend(&self.displacements);
                if dent.length() > FOLDED_DENT {
                    continue;
                }
                pose.translation = dent.into();
            }
            let (point, normal) = (pose.to_world(hole.point), pose.turn_to_world(hole.normal));
            holes.push(HoleMark { point, normal, ..hole });
        }
        holes
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.rigging.skeleton
    }

    pub fn is_glass(&self, chunk: ChunkId) -> bool {
        self.rigging.is_glass[chunk.index()]
    }

    /// True for every chunk but those of the wheels.
    pub fn bends(&self, chunk: ChunkId) -> bool {
        matches!(self.rigging.mounts[chunk.index()], Mount::Skin(_))
    }

    /// How a chunk has moved within the body. For a chunk that bends, this is exact only at its centre.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        match self.rigging.mounts[chunk.index()] {
            Mount::Skin(binding) => {
                Pose { translation: binding.blend(&self.displacements).into(), ..Pose::default() }
            }
            Mount::Wheel(wheel) => self.wheel_poses[wheel],
        }
    }
}

/// Which chunks are in which wheel, and what each wheel's pose is fitted to.
struct WheelMounts {
    /// Indexed by `ChunkId`.
    wheel_of: Vec<Option<usize>>,
    /// For each wheel, points all round it with their bindings to the nodes.
    corners: Vec<Vec<(DVec3, NodeWeights)>>,
}

impl WheelMounts {
    fn of_lattice(model: &ObjectModel) -> Self {
        let wheels = wheel_boxes(model);
        let wheel_of = |chunk| wheels.iter().position(|wheel| is_in_wheel(model, chunk, wheel));
        let corners_of = |wheel: &Bounds| {
            wheel.corners().map(|corner| (corner, model.asset.skeleton().bind(corner))).collect()
        };
        Self {
            wheel_of: model.asset.chunk_ids().map(wheel_of).collect(),
            corners: wheels.iter().map(corners_of).collect(),
        }
    }

    /// A JBeam vehicle's wheels have nodes of their own, and each node has the chunk with its index.
    fn of_jbeam(model: &ObjectModel, authored: &AuthoredVehicle) -> Self {
        let wheel_of = |chunk: ChunkId| authored.wheel_of(chunk.index() as u32);
        let corner_at = |node: u32| {
            let mut binding = NodeWeights::default();
            binding.0[0] = (node, 1.0);
            (authored.positions[node as usize], binding)
        };
        let rings =
            authored.wheels.iter().map(|wheel| wheel.nodes.clone().map(corner_at).collect());
        Self { wheel_of: model.asset.chunk_ids().map(wheel_of).collect(), corners: rings.collect() }
    }
}

/// True if a chunk turns with a wheel. A hub is often of another part, so what lies near the wheel's
/// centre counts too.
fn is_in_wheel(model: &ObjectModel, id: ChunkId, wheel: &Bounds) -> bool {
    let chunk = model.asset.chunk(id);
    let diameter = wheel.size().max_element();
    let room = wheel.grown(0.05 * diameter);
    let is_inside =
        room.distance_to(chunk.bounds.min) == 0.0 && room.distance_to(chunk.bounds.max) == 0.0;
    let is_hub = chunk.centroid().distance(wheel.center()) < 0.4 * diameter;
    is_inside && (model.car_part_of(id) == CarPart::Wheel || is_hub)
}

/// The box of each group of wheel chunks that are bonded together.
fn wheel_boxes(model: &ObjectModel) -> Vec<Bounds> {
    let asset = &model.asset;
    let is_wheel = |chunk: ChunkId| model.car_part_of(chunk) == CarPart::Wheel;
    let mut groups = UnionFind::new(asset.support_chunks().len());
    for bond in asset.bonds().iter().filter(|bond| bond.chunks().all(is_wheel)) {
        groups.union(bond.chunk.index(), bond.other.unwrap_or(bond.chunk).index());
    }

    // Each group's box is kept at the index of its root.
    let mut boxes: Vec<Option<Bounds>> = vec![None; asset.support_chunks().len()];
    for chunk in asset.support_ids().filter(|&chunk| is_wheel(chunk)) {
        let own = asset.chunk(chunk).bounds;
        let of_group = &mut boxes[groups.find(chunk.index())];
        *of_group = Some(of_group.unwrap_or(own).with(own.min).with(own.max));
    }

    let largest = LARGEST_WHEEL * asset.bounds().size().max_element();
    boxes.into_iter().flatten().filter(|wheel| wheel.size().max_element() < largest).collect()
}
