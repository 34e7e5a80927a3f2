//! The shapes of hits: which bonds each reaches, and with what share of its strength.

use std::collections::{BTreeSet, VecDeque};

use blastlab_geometry::{BondId, ChunkId, distance_to_segment};
use glam::DVec3;

use super::{PieceId, Reach, world::World};
use crate::document::{Action, Capsule, ForceId, ImpactSpread, Shear, Triangle};

/// What a walk does when it takes a bond to the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AtTheWorld {
    Stops,
    /// The world is one more chunk, which all such bonds lead to.
    GoesOn,
}

/// 1 inside the inner radius, falling evenly to 0 at the outer one.
pub(super) fn falloff(distance: f64, inner_radius: f64, outer_radius: f64) -> f64 {
    if distance >= outer_radius {
        0.0
    } else if distance < inner_radius {
        1.0
    } else {
        1.0 - (distance - inner_radius) / (outer_radius - inner_radius)
    }
}

/// The falloff of a hit at a point of the world; 0 for the kinds that have no reach.
pub(super) fn falloff_at(action: &Action, point: DVec3) -> f64 {
    let distance = match action {
        Action::Capsule(Capsule { start, end, .. }) => {
            Some(distance_to_segment([*start, *end], point))
        }
        other => other.focus().map(|focus| focus.distance(point)),
    };
    distance
        .zip(action.radii())
        .map_or(0.0, |(distance, [inner, outer])| falloff(distance, inner, outer))
}

impl World {
    /// The chunk that `point` is in or nearest to, and the point in the asset's frame as that
    /// chunk now lies. `None` if there is no chunk within `reach`.
    pub fn chunk_near(&self, point: DVec3, reach: f64) -> Option<(ChunkId, DVec3)> {
        let candidates = self.pieces.iter().map(|(id, _)| self.nearest_of(id, point));
        let (height, chunk, local) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (height <= reach).then_some((chunk, local))
    }

    /// How far a point of the world is from a piece, its nearest chunk, and the point in its frame.
    pub fn nearest_of(&self, piece: PieceId, point: DVec3) -> (f64, ChunkId, DVec3) {
        let (local, chunks) =
            (self.bodies.pose(piece).to_asset(point), &self.pieces.get(piece).chunks);
        let mut nearest = (f64::MAX, chunks[0], local);
        for &chunk in chunks {
            if let Some(distance) = self.model.asset.chunk(chunk).distance_within(local, nearest.0)
            {
                nearest = (distance, chunk, local);
            }
        }
        nearest
    }

    /// Notes whether a hit has any chunk within its reach, although it may have no bond.
    pub fn land_hit(&mut self, force: ForceId) {
        const STEPS: u8 = 32;
        let action = &self.model.setup.forces[force.index()].action;
        let reach = action.radii().map_or(0.0, |[_, outer]| outer);
        let points: Vec<DVec3> = match *action {
            Action::Capsule(Capsule { start, end, .. }) => (0..=STEPS)
                .map(|step| start.lerp(end, f64::from(step) / f64::from(STEPS)))
                .collect(),
            _ => action.focus().into_iter().collect(),
        };
        for point in points {
            if self.bonds.effects[force.index()].reach < Reach::Bonds
                && let Some((chunk, _)) = self.chunk_near(point, reach)
            {
                self.bonds.land_on(force, chunk);
            }
        }
    }

    /// The unbroken bonds that a shock wave, a capsule or a triangle reaches.
    pub fn in_reach(&self, action: &Action) -> Vec<(BondId, f64)> {
        let mut reached = Vec::new();
        for (id, piece) in self.pieces.iter() {
            let (pose, asset) = (self.bodies.pose(id), &self.model.asset);
            let share = |bond: BondId| match action {
                Action::Triangle(blade) => {
                    f64::from(cuts(blade, asset.span(asset.bond(bond)).map(|it| pose.to_world(it))))
                }
                _ => falloff_at(action, pose.to_world(asset.bond(bond).centroid)),
            };
            let shares = piece.bonds(&self.model, &self.bonds).map(|bond| (bond, share(bond)));
            reached.extend(shares.filter(|&(_, share)| share > 0.0));
        }
        reached
    }

    /// Walks from `start` along the direction. A bond is worn by how far its face lies along the
    /// direction, and is listed once for each of its ends that the walk comes to.
    pub fn shear_walk(
        &self,
        shear: &Shear,
        start: ChunkId,
        at_the_world: AtTheWorld,
    ) -> Vec<(BondId, f64)> {
        let pose = self.bodies.pose(self.pieces.of(start));
        let (center, direction) =
            (pose.to_asset(shear.center), pose.turn_to_asset(shear.direction.normalize()));
        let mut reached = Vec::new();
        let asset = &self.model.asset;
        // As at the far end of a bond, no chunk stands for the world.
        let (mut next, mut furthest) = (Some(Some(start)), 0.0);
        while let Some(node) = next.take() {
            let bonds: Vec<BondId> = match node {
                Some(chunk) => asset.bonds_of(chunk).to_vec(),
                None if at_the_world == AtTheWorld::Stops => break,
                None => asset.bond_ids().filter(|&id| asset.bond(id).other.is_none()).collect(),
            };
            for id in bonds.into_iter().filter(|&id| self.bonds.holds(id)) {
                let bond = asset.bond(id);
                let near =
                    falloff(bond.centroid.distance(center), shear.inner_radius, shear.outer_radius);
                reached.extend(
                    (near > 0.0)
                        .then(|| (id, near * (1.0 - direction.dot(bond.normal).abs()).abs())),
                );
                let along = (bond.centroid - center).dot(direction);
                if along > furthest {
                    let across = node.map_or(Some(bond.chunk), |chunk| bond.across_from(chunk));
                    (next, furthest) = (Some(across), along);
                }
            }
        }
        reached
    }

    /// Goes breadth first from `start`, and not past a bond that gets nothing.
    pub fn spread(&self, spread: &ImpactSpread, start: ChunkId) -> Vec<(BondId, f64)> {
        let mut reached = Vec::new();
        let (mut seen_bonds, mut seen_chunks) = (BTreeSet::new(), BTreeSet::from([start]));
        let mut queue = VecDeque::from([(start, 0.0)]);
        while let Some((chunk, travelled)) = queue.pop_front() {
            for id in self.bonds.of_chunk(&self.model, chunk).filter(|&id| seen_bonds.insert(id)) {
                let bond = self.model.asset.bond(id);
                let [near, far] = self.model.asset.span(bond);
                // The world's side of a bond counts as a chunk that mirrors the near one.
                let length = near.distance(far) * if bond.other.is_some() { 1.0 } else { 2.0 };
                let strength =
                    falloff(travelled + length, spread.inner_radius, spread.outer_radius);
                if strength > 0.0 {
                    reached.push((id, strength));
                    let next = bond.across_from(chunk).filter(|&next| seen_chunks.insert(next));
                    queue.extend(next.map(|next| (next, travelled + length)));
                }
            }
        }
        reached
    }
}

/// Whether the segment passes through the triangle's interior.
pub(super) fn cuts(&Triangle { a, b, c, .. }: &Triangle, [from, to]: [DVec3; 2]) -> bool {
    let normal = (b - a).cross(c - a);
    let [start, end] = [from, to].map(|point| (point - a).dot(normal));
    if (start < 0.0) == (end < 0.0) {
        return false;
    }
    let crossing = from.lerp(to, start / (start - end));
    [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| (q - p).cross(crossing - p).dot(normal) > 0.0)
}
