//! The few convex solids that stand in for an island when it collides.
//!
//! Each lies within its own branch of the cell's BSP tree, so no two overlap, and chunks that come
//! apart have nothing to push each other out of.

use std::collections::VecDeque;

use glam::DVec3;

use super::bsp::{BspTree, NodeId};
use crate::{Plane, Solid};

/// A hull that is fuller than this is not split.
const FULL: f64 = 0.72;
/// The same for a part with cells of its own, where no plane keeps a hull out of other parts.
const TIGHT: f64 = 0.98;
/// Nor is one of an island that has been split this often.
const MOST_SPLITS: usize = 11;
/// Branches with less than this share of their smallest island get no hull.
const CRUMB: f64 = 0.01;

/// A convex piece of an island.
#[derive(Clone, Default)]
pub(super) struct Leaf {
    /// Its position among the cell's islands.
    pub island: Option<usize>,
    pub volume: f64,
    pub corners: Vec<DVec3>,
    /// Its faces on the outside of the mesh: the middle of each, and its normal, as long as its area.
    pub outside: Vec<(DVec3, DVec3)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Openings {
    Kept,
    /// The shape is known to have none, so its notches need no hulls of their own.
    None,
}

/// How closely hulls must follow an opening, so that what clears it passes through.
#[derive(Clone, Copy)]
pub(super) struct HullBudget {
    /// How far a hull may reach out into the air, as a share of the mesh's length.
    overhang: f64,
    /// For that, an island is split up to so often.
    splits: usize,
    /// A hull that is fuller than this is not split for its fullness.
    full: f64,
}

impl HullBudget {
    /// The fewer chunks there are, the more of the openings each has to itself.
    pub fn of(openings: Openings, chunks: usize, length: f64) -> Self {
        const METRES: f64 = 0.04;
        const SHARES: [f64; 2] = [0.001, 0.015];
        const SPLITS_IN_ALL: usize = 4000;
        if openings == Openings::None {
            return Self { overhang: f64::INFINITY, splits: MOST_SPLITS, full: FULL };
        }
        Self {
            overhang: (METRES / length).clamp(SHARES[0], SHARES[1]),
            splits: (SPLITS_IN_ALL / chunks).clamp(31, 240),
            full: FULL,
        }
    }

    pub fn tight(self) -> Self {
        Self { full: TIGHT, ..self }
    }

    /// For one chunk, which can have several islands. A `.blast` is read with up to 256.
    pub fn most_hulls(self) -> usize {
        self.splits + 5
    }
}

/// Whether the hull reaches further than `limit` beyond the outside of its leaves.
fn overhangs(hull: &Solid, leaves: &[&Leaf], limit: f64) -> bool {
    let reach = |&(middle, area): &(DVec3, DVec3)| {
        let normal = area.try_normalize()?;
        let ahead = hull.planes().filter(|it| it.normal.dot(normal) > 1e-6);
        ahead.map(|it| -it.height_of(middle) / it.normal.dot(normal)).reduce(f64::min)
    };
    leaves.iter().flat_map(|leaf| &leaf.outside).filter_map(reach).any(|it| it > limit)
}

/// By island, as `volumes` is. `all_leaves` is by node.
pub(super) fn hulls(
    cell: &Solid,
    bsp: &BspTree,
    all_leaves: &[Leaf],
    volumes: &[f64],
    budget: HullBudget,
) -> Vec<Vec<Solid>> {
    let mut hulls = vec![Vec::new(); volumes.len()];
    if all_leaves.len() == 1 {
        return vec![vec![cell.clone()]];
    }
    let mut splits = vec![0; volumes.len()];
    let mut pending = VecDeque::from([(BspTree::ROOT, cell.clone())]);
    while let Some((start, region)) = pending.pop_front() {
        let solid = |id: NodeId| all_leaves[id].island.map(|island| (id, island));
        let members: Vec<(NodeId, usize)> = bsp.under(start).filter_map(solid).collect();
        let (Some(&(first, island)), Some(&(last, _))) = (members.first(), members.last()) else {
            continue;
        };
        let leaves: Vec<&Leaf> = members.iter().map(|&(id, _)| &all_leaves[id]).collect();
        let volume: f64 = leaves.iter().map(|leaf| leaf.volume).sum();
        if members.iter().all(|&(_, island)| volume < CRUMB * volumes[island]) {
            continue;
        }

        // The first split with something solid on both sides.
        let mut split = bsp.nodes[start];
        while let Some(idle) = split.filter(|it| first >= it.above || last < it.above) {
            split = bsp.nodes[if last < idle.above { idle.below } else { idle.above }];
        }
        if members.iter().all(|&(_, other)| other == island) {
            let Some(hull) = region.within(facets(&leaves)) else { continue };
            let is_loose = || {
                splits[island] < MOST_SPLITS && volume < budget.full * hull.mass_properties().mass
            };
            let is_in_the_way =
                || splits[island] < budget.splits && overhangs(&hull, &leaves, budget.overhang);
            if split.is_none() || !(is_loose() || is_in_the_way()) {
                hulls[island].push(hull);
                continue;
            }
            splits[island] += 1;
        }
        for (side, plane) in
            split.into_iter().flat_map(|it| [(it.below, it.plane), (it.above, it.plane.flipped())])
        {
            pending.extend(region.within([plane]).map(|region| (side, region)));
        }
    }
    hulls
}

fn facets(leaves: &[&Leaf]) -> Vec<Plane> {
    let outside = leaves.iter().flat_map(|leaf| leaf.outside.iter().map(|it| it.1)).collect();
    Solid::planes_round(leaves.iter().flat_map(|leaf| leaf.corners.iter().copied()), outside)
}
