//! Decides when a loose chunk falls into its children.
//!
//! O3DE's guide is silent on this. A chunk is treated as if bonds of its own material held its
//! children together.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Blow, ChunkId, DestructibleAsset, Hit, Instance, PieceBodies};

#[derive(Clone, Default)]
pub(crate) struct Crumbling {
    /// The health that loose chunks have lost to hits.
    pub lost_health: BTreeMap<ChunkId, f64>,
    /// The chunks that have failed, and have not crumbled yet.
    pub doomed: BTreeSet<ChunkId>,
}

impl Crumbling {
    fn health_of(&self, asset: &DestructibleAsset, chunk: ChunkId) -> f64 {
        let material = asset.chunk_material(chunk);
        let lost = self.lost_health.get(&chunk).copied().unwrap_or(0.0);
        f64::from(material.health) - material.negligible_health() - lost
    }

    /// Damages the loose chunks that a hit reaches, and crumbles those that have no health left.
    pub fn apply_hit(&mut self, instance: &mut Instance, hit: &Hit, bodies: &dyn PieceBodies) {
        for (_, piece) in instance.pieces.iter() {
            let chunk = piece.chunks[0];
            if can_crumble(instance, chunk) {
                let amount = hit.damage() * instance.falloff_at_chunk(hit, chunk, bodies);
                self.wear(instance, chunk, amount);
            }
        }
        self.crumble_doomed(instance);
    }

    /// Applies an amount of vector damage to a chunk that can crumble, and dooms the chunk if it has
    /// no health left.
    pub fn wear(&mut self, instance: &Instance, chunk: ChunkId, amount: f64) {
        let taken = f64::from(instance.asset.chunk_material(chunk).vector_damage(amount as f32));
        if taken > 0.0 && can_crumble(instance, chunk) {
            *self.lost_health.entry(chunk).or_default() += taken;
            if self.health_of(&instance.asset, chunk) <= 0.0 {
                self.doomed.insert(chunk);
            }
        }
    }

    /// Dooms a chunk without bonds if a blow overstresses it. The chunk crumbles in the next tick,
    /// because the host still holds this step's contacts, which name it.
    pub fn apply_blow(&mut self, asset: &DestructibleAsset, blow: &Blow) {
        let child_count = asset.graph().children_of(blow.chunk).len() as u32;
        if child_count == 0 {
            return;
        }
        let stress =
            asset.chunk_material(blow.chunk).stress(blow.impulse.length(), 0.0, child_count);
        if stress > self.health_of(asset, blow.chunk) {
            self.doomed.insert(blow.chunk);
        }
    }

    pub fn crumble_doomed(&mut self, instance: &mut Instance) {
        for chunk in std::mem::take(&mut self.doomed) {
            instance.crumble(chunk);
        }
    }
}

/// True if the chunk is made of smaller ones, and has no bonds left.
fn can_crumble(instance: &Instance, chunk: ChunkId) -> bool {
    !instance.graph().children_of(chunk).is_empty() && instance.bonds.intact_count(chunk) == 0
}
