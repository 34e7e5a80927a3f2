//! The shape of a crumpled body at one moment, in the frame of its undamaged part.

use std::sync::Arc;

use blastlab_geometry::{Binding, Bounds, ChunkId, Skeleton};
use glam::{DVec3, Vec3A};
use petgraph::unionfind::UnionFind;

use super::alignment::best_pose;
use crate::{
    document::CarPart,
    sim::{Pose, setup::Model},
};

/// How a chunk is carried for as long as it is on the vehicle.
#[derive(Clone, Copy, Debug)]
enum Mount {
    /// It bends with the nodes. The binding is that of its centre.
    Skin(Binding),
    /// It is part of the wheel with this number.
    Wheel(usize),
}

/// What does not change in a run.
#[derive(Debug)]
struct Rigging {
    skeleton: Arc<Skeleton>,
    /// By chunk.
    mounts: Vec<Mount>,
    /// By chunk.
    is_glass: Vec<bool>,
    /// By wheel, the corners of its box.
    wheels: Vec<Vec<(DVec3, Binding)>>,
}

#[derive(Debug)]
pub struct Dents {
    rigging: Arc<Rigging>,
    /// By node, how far it is from where it began.
    pub moves: Vec<Vec3A>,
    wheels: Vec<Pose>,
}

impl Dents {
    pub(super) fn none(model: &Model) -> Self {
        let (asset, skeleton) = (&model.asset, model.asset.skeleton());
        let boxes = wheels_of(model);
        let mount = |id: ChunkId| {
            let chunk = asset.chunk(id);
            let is_a_wheel = model.setup.car_part(chunk.part) == CarPart::Wheel;
            // Its hub is often of another part.
            let holds = |wheel: &Bounds| {
                let (width, room) =
                    (wheel.size().max_element(), wheel.grown(0.05 * wheel.size().max_element()));
                [chunk.bounds.min, chunk.bounds.max].iter().all(|&it| room.distance_to(it) == 0.0)
                    && (is_a_wheel || chunk.centroid().distance(wheel.center()) < 0.4 * width)
            };
            boxes
                .iter()
                .position(holds)
                .map_or_else(|| Mount::Skin(skeleton.bind(chunk.centroid())), Mount::Wheel)
        };
        let corners = |wheel: &Bounds| wheel.corners().map(|it| (it, skeleton.bind(it))).collect();
        let rigging = Rigging {
            skeleton: skeleton.clone(),
            mounts: asset.chunk_ids().map(mount).collect(),
            is_glass: asset
                .chunk_ids()
                .map(|it| model.setup.car_part(asset.chunk(it).part) == CarPart::Glass)
                .collect(),
            wheels: boxes.iter().map(corners).collect(),
        };
        let (moves, wheels) =
            (vec![Vec3A::ZERO; skeleton.nodes.len()], vec![Pose::default(); boxes.len()]);
        Self { rigging: rigging.into(), moves, wheels }
    }

    /// The same body a moment later.
    pub(super) fn with(&self, moves: Vec<Vec3A>) -> Self {
        let wheel = |(corners, &former): (&Vec<(DVec3, Binding)>, &Pose)| {
            let moved = corners
                .iter()
                .map(|&(it, binding)| ([it, it + binding.blend(&moves).as_dvec3()], 1.0));
            best_pose(moved, former)
        };
        let wheels = self.rigging.wheels.iter().zip(&self.wheels).map(wheel).collect();
        Self { rigging: self.rigging.clone(), moves, wheels }
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.rigging.skeleton
    }

    pub fn is_glass(&self, chunk: ChunkId) -> bool {
        self.rigging.is_glass[chunk.index()]
    }

    pub fn bends(&self, chunk: ChunkId) -> bool {
        matches!(self.rigging.mounts[chunk.index()], Mount::Skin(_))
    }

    /// For one that bends, it is right at the chunk's centre.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        match self.rigging.mounts[chunk.index()] {
            Mount::Skin(binding) => {
                Pose { translation: binding.blend(&self.moves).into(), ..Pose::default() }
            }
            Mount::Wheel(wheel) => self.wheels[wheel],
        }
    }
}

/// The box of each group of wheel chunks that hang together, unless it is too large for one wheel.
fn wheels_of(Model { asset, setup, .. }: &Model) -> Vec<Bounds> {
    const LARGEST: f64 = 0.45;
    let is_a_wheel = |id: ChunkId| setup.car_part(asset.chunk(id).part) == CarPart::Wheel;
    let mut groups = UnionFind::new(asset.support_chunks().len());
    for bond in asset.bonds().iter().filter(|it| it.chunks().all(is_a_wheel)) {
        groups.union(bond.chunk.index(), bond.other.unwrap_or(bond.chunk).index());
    }
    let mut boxes: Vec<Option<Bounds>> = vec![None; asset.support_chunks().len()];
    for id in asset.support_ids().filter(|&it| is_a_wheel(it)) {
        let (own, group) = (asset.chunk(id).bounds, &mut boxes[groups.find(id.index())]);
        *group = Some(group.unwrap_or(own).with(own.min).with(own.max));
    }
    let most = LARGEST * asset.bounds().size().max_element();
    boxes.into_iter().flatten().filter(|it| it.size().max_element() < most).collect()
}
