//! The few convex solids that stand in for an island when it collides.
//!
//! Each hull lies within its own branch of the cell's BSP tree. So no two overlap, and chunks that
//! come apart have nothing to push each other out of.

use std::collections::VecDeque;

use glam::DVec3;

use super::bsp::{BspSplit, BspTree, NodeId};
use crate::{Plane, Solid};

/// A hull is split if its island fills less than this share of it.
const MIN_FILL: f64 = 0.72;
/// The same share for a part with cells of its own, where no plane keeps a hull out of other parts.
const TIGHT_MIN_FILL: f64 = 0.98;
/// An island's hulls are split for being too empty at most this often.
const MAX_FILL_SPLITS: usize = 11;
/// A branch with less than this share of the volume of each island in it gets no hull.
const CRUMB: f64 = 0.01;

/// An index into the islands of one cell.
pub(super) type IslandId = usize;

/// A leaf of a cell's BSP tree. A solid leaf is a convex piece of an island.
#[derive(Clone, Default)]
pub(super) struct Leaf {
    /// `None` unless the leaf is solid.
    pub island: Option<IslandId>,
    pub volume: f64,
    pub corners: Vec<DVec3>,
    pub outside: Vec<OutsideFace>,
}

/// A face of a leaf that is on the outside of the mesh.
#[derive(Clone, Copy)]
pub(super) struct OutsideFace {
    pub middle: DVec3,
    /// The normal, as long as the face's area.
    pub area_vector: DVec3,
}

/// Whether hulls must keep clear of doors, windows and other openings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Openings {
    Kept,
    /// The shape is known to have none, so its notches need no hulls of their own.
    None,
}

/// How closely hulls must follow the mesh, so that what clears an opening passes through it.
#[derive(Clone, Copy)]
pub(super) struct HullBudget {
    /// How far a hull may reach out into the air, in unit space.
    max_overhang: f64,
    /// An island's hulls are split for their overhang at most this often.
    max_splits: usize,
    /// See [`MIN_FILL`].
    min_fill: f64,
}

impl HullBudget {
    /// The budget for a mesh that is `length` metres long. The fewer chunks there are, the more of
    /// the openings each has to itself, and the more splits it gets.
    pub fn new(openings: Openings, chunks: usize, length: f64) -> Self {
        const OVERHANG_IN_METRES: f64 = 0.04;
        const SPLITS_IN_ALL: usize = 4000;
        match openings {
            Openings::None => Self {
                max_overhang: f64::INFINITY,
                max_splits: MAX_FILL_SPLITS,
                min_fill: MIN_FILL,
            },
            Openings::Kept => Self {
                max_overhang: (OVERHANG_IN_METRES / length).clamp(0.001, 0.015),
                max_splits: (SPLITS_IN_ALL / chunks).clamp(31, 240),
                min_fill: MIN_FILL,
            },
        }
    }

    /// The budget for a cell that holds only one part.
    pub fn tight(self) -> Self {
        Self { min_fill: TIGHT_MIN_FILL, ..self }
    }

    /// The most hulls of one chunk, which can have several islands. A `.blast` file is read with up to 256.
    pub fn max_hulls(self) -> usize {
        self.max_splits + 5
    }
}

/// The hulls of each island in a cell. `volumes` is indexed by island, and `all_leaves` by node.
pub(super) fn hulls_of_islands(
    cell: &Solid,
    bsp: &BspTree,
    all_leaves: &[Leaf],
    volumes: &[f64],
    budget: HullBudget,
) -> Vec<Vec<Solid>> {
    if all_leaves.len() == 1 {
        return vec![vec![cell.clone()]];
    }
    let mut hulls = vec![Vec::new(); volumes.len()];
    let mut split_counts = vec![0; volumes.len()];

    // The largest regions come first, so that they get the splits.
    let mut pending = VecDeque::from([(BspTree::ROOT, cell.clone())]);
    while let Some((branch, region)) = pending.pop_front() {
        let with_island = |id: NodeId| Some((id, all_leaves[id].island?));
        let members: Vec<(NodeId, IslandId)> =
            bsp.subtree(branch).filter_map(with_island).collect();
        let (Some(&(first, island)), Some(&(last, _))) = (members.first(), members.last()) else {
            continue;
        };
        let leaves: Vec<&Leaf> = members.iter().map(|&(id, _)| &all_leaves[id]).collect();
        let volume: f64 = leaves.iter().map(|leaf| leaf.volume).sum();
        if members.iter().all(|&(_, island)| volume < CRUMB * volumes[island]) {
            continue;
        }

        // A branch with several islands is always split. One island is split if its hull fits badly.
        let split = split_between(bsp, branch, first, last);
        if members.iter().all(|&(_, other)| other == island) {
            let Some(hull) = region.clipped(bounding_planes(&leaves)) else { continue };
            let is_too_empty = || {
                split_counts[island] < MAX_FILL_SPLITS
                    && volume < budget.min_fill * hull.mass_properties().mass
            };
            let is_in_the_way = || {
                split_counts[island] < budget.max_splits
                    && overhangs(&hull, &leaves, budget.max_overhang)
            };
            if split.is_none() || !(is_too_empty() || is_in_the_way()) {
                hulls[island].push(hull);
                continue;
            }
            split_counts[island] += 1;
        }
        let Some(BspSplit { plane, below, above }) = split else { continue };
        for (side, plane) in [(below, plane), (above, plane.flipped())] {
            if let Some(region) = region.clipped([plane]) {
                pending.push_back((side, region));
            }
        }
    }
    hulls
}

/// The split under `branch` that has the leaf `first` below it and the leaf `last` above it. `None`
/// if the two are the same leaf.
fn split_between(bsp: &BspTree, branch: NodeId, first: NodeId, last: NodeId) -> Option<BspSplit> {
    // All nodes below a split have lower ids than the node above it.
    let mut split = bsp.nodes[branch]?;
    loop {
        if last < split.above {
            split = bsp.nodes[split.below]?;
        } else if first >= split.above {
            split = bsp.nodes[split.above]?;
        } else {
            return Some(split);
        }
    }
}

fn bounding_planes(leaves: &[&Leaf]) -> Vec<Plane> {
    let corners = leaves.iter().flat_map(|leaf| leaf.corners.iter().copied());
    let area_vectors = leaves.iter().flat_map(|leaf| &leaf.outside).map(|face| face.area_vector);
    Solid::enclosing_planes(corners, area_vectors.collect())
}

/// Whether the hull reaches further than `limit` beyond any outside face of its leaves.
fn overhangs(hull: &Solid, leaves: &[&Leaf], limit: f64) -> bool {
    let overhang_at = |face: &OutsideFace| {
        let normal = face.area_vector.try_normalize()?;
        let ahead = hull.planes().filter(|plane| plane.normal.dot(normal) > 1e-6);
        ahead.map(|plane| -plane.height_of(face.middle) / plane.normal.dot(normal)).reduce(f64::min)
    };
    leaves
        .iter()
        .flat_map(|leaf| &leaf.outside)
        .filter_map(overhang_at)
        .any(|overhang| overhang > limit)
}
