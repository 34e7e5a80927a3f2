//! The amount of vector damage that each shape of hit brings to each bond.

use std::collections::{BTreeSet, VecDeque};

use glam::DVec3;

use super::{
    Source,
    bodies::Bodies,
    bonds::Bonds,
    pieces::{Piece, Pieces},
    setup::Model,
};
use crate::{
    asset::{Bond, BondId, ChunkId},
    project::{Action, Capsule, ImpactSpread, Shear, Triangle},
};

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

/// The asset as a hit finds it.
pub(super) struct Target<'a> {
    pub model: &'a Model,
    pub bonds: &'a Bonds,
    pub pieces: &'a Pieces,
    pub bodies: &'a Bodies,
}

impl Target<'_> {
    /// The amounts that reach the unbroken bonds, if `action` is a hit of vector damage.
    pub fn amounts(&self, action: &Action) -> Option<(Source, Vec<(BondId, f64)>)> {
        Some(match action {
            Action::ShockWave(wave) => {
                let amounts = self.each_bond(|bond, place| {
                    let distance = place(bond.centroid).distance(wave.center);
                    wave.damage * falloff(distance, wave.inner_radius, wave.outer_radius)
                });
                (Source::ShockWave, amounts)
            }
            Action::Capsule(capsule) => {
                let amounts = self.each_bond(|bond, place| {
                    let distance = distance_to_axis(capsule, place(bond.centroid));
                    capsule.damage * falloff(distance, capsule.inner_radius, capsule.outer_radius)
                });
                (Source::Capsule, amounts)
            }
            Action::Triangle(blade) => {
                let amounts = self.each_bond(|bond, place| {
                    let span = self.model.asset.span(bond).map(place);
                    if cuts(blade, span) { blade.damage } else { 0.0 }
                });
                (Source::Triangle, amounts)
            }
            Action::Shear(shear) => (Source::Shear, self.shear(shear)),
            Action::ImpactSpread(spread) => (Source::ImpactSpread, self.spread(spread)),
            Action::Projectile(_) | Action::Impulse(_) | Action::Wind(_) | Action::Crash(_) => {
                return None;
            }
        })
    }

    /// The chunk that `point` is in or nearest to, and the point in the asset's frame as that
    /// chunk now lies. `None` if there is no chunk within `reach`.
    pub fn chunk_near(&self, point: DVec3, reach: f64) -> Option<(ChunkId, DVec3)> {
        let candidates = self.pieces.iter().flat_map(|(id, piece)| {
            let local = self.bodies.pose(id).to_asset(point);
            let height = move |chunk: ChunkId| self.model.asset.chunk(chunk).height_of(local);
            piece.chunks.iter().map(move |&chunk| (height(chunk), chunk, local))
        });
        let (height, chunk, local) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (height <= reach).then_some((chunk, local))
    }

    /// `amount` is given the bond, and a function that moves its points into the world.
    fn each_bond(
        &self,
        amount: impl Fn(&Bond, &dyn Fn(DVec3) -> DVec3) -> f64,
    ) -> Vec<(BondId, f64)> {
        let of_piece = |(id, piece): (_, &Piece)| {
            let pose = self.bodies.pose(id);
            let place = |point| pose.to_world(point);
            let bonds = piece.bonds(self.model, self.bonds);
            bonds
                .map(|bond| (bond, amount(self.model.asset.bond(bond), &place)))
                .collect::<Vec<_>>()
        };
        self.pieces.iter().flat_map(of_piece).filter(|&(_, amount)| amount > 0.0).collect()
    }

    /// Walks from the struck chunk along the direction. A bond is worn by how far its face lies
    /// along the direction, and only once although the walk may see it from both ends.
    fn shear(&self, shear: &Shear) -> Vec<(BondId, f64)> {
        let Some((start, center)) = self.chunk_near(shear.center, shear.outer_radius) else {
            return Vec::new();
        };
        let pose = self.bodies.pose(self.pieces.of(start));
        let direction = pose.turn_to_asset(shear.direction.normalize());

        let mut reached = BTreeSet::new();
        let (mut next, mut furthest) = (Some(start), 0.0);
        while let Some(chunk) = next.take() {
            for id in self.bonds.of_chunk(self.model, chunk) {
                reached.insert(id);
                let bond = self.model.asset.bond(id);
                let along = (bond.centroid - center).dot(direction);
                if along > furthest {
                    (next, furthest) = (bond.across_from(chunk), along);
                }
            }
        }
        let amount = |id: BondId| {
            let bond = self.model.asset.bond(id);
            let near =
                falloff(bond.centroid.distance(center), shear.inner_radius, shear.outer_radius);
            shear.damage * near * (1.0 - direction.dot(bond.normal).abs()).abs()
        };
        reached.into_iter().map(|id| (id, amount(id))).collect()
    }

    /// Goes breadth first from the struck chunk, and not past a bond that gets nothing.
    fn spread(&self, spread: &ImpactSpread) -> Vec<(BondId, f64)> {
        let Some((start, _)) = self.chunk_near(spread.center, spread.outer_radius) else {
            return Vec::new();
        };
        let mut amounts = Vec::new();
        let (mut seen_bonds, mut seen_chunks) = (BTreeSet::new(), BTreeSet::from([start]));
        let mut queue = VecDeque::from([(start, 0.0)]);
        while let Some((chunk, travelled)) = queue.pop_front() {
            for id in self.bonds.of_chunk(self.model, chunk).filter(|&id| seen_bonds.insert(id)) {
                let bond = self.model.asset.bond(id);
                let [near, far] = self.model.asset.span(bond);
                // The world's side of a bond counts as a chunk that mirrors the near one.
                let length = near.distance(far) * if bond.other.is_some() { 1.0 } else { 2.0 };
                let strength =
                    falloff(travelled + length, spread.inner_radius, spread.outer_radius);
                if strength > 0.0 {
                    amounts.push((id, spread.damage * strength));
                    let next = bond.across_from(chunk).filter(|&next| seen_chunks.insert(next));
                    queue.extend(next.map(|next| (next, travelled + length)));
                }
            }
        }
        amounts
    }
}

fn distance_to_axis(capsule: &Capsule, point: DVec3) -> f64 {
    let (axis, offset) = (capsule.end - capsule.start, point - capsule.start);
    let share = offset.dot(axis) / axis.length_squared().max(f64::MIN_POSITIVE);
    offset.distance(axis * share.clamp(0.0, 1.0))
}

/// Whether the segment passes through the triangle's interior.
fn cuts(&Triangle { a, b, c, .. }: &Triangle, [from, to]: [DVec3; 2]) -> bool {
    let normal = (b - a).cross(c - a);
    let [start, end] = [from, to].map(|point| (point - a).dot(normal));
    if (start < 0.0) == (end < 0.0) {
        return false;
    }
    let crossing = from.lerp(to, start / (start - end));
    [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| (q - p).cross(crossing - p).dot(normal) > 0.0)
}
