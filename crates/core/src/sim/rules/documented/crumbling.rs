//! When a loose chunk falls into its children. The guide is silent on it, so a chunk is treated as
//! if bonds of its material held them together.

use std::collections::{BTreeMap, BTreeSet};

use blastlab_geometry::ChunkId;

use crate::{
    document::Action,
    sim::{
        PieceId,
        hit::{cuts, falloff_at},
        impacts::Blow,
        rules::stress_damage,
        setup::Model,
        world::World,
    },
};

#[derive(Default)]
pub(super) struct Crumbling {
    /// The health that chunks have lost to hits.
    lost: BTreeMap<ChunkId, f64>,
    doomed: BTreeSet<ChunkId>,
}

impl Crumbling {
    fn health_of(&self, model: &Model, chunk: ChunkId) -> f64 {
        let material = model.setup.material(model.asset.chunk(chunk).part);
        f64::from(material.health)
            - material.negligible_health()
            - self.lost.get(&chunk).unwrap_or(&0.0)
    }

    /// After the hit has freed what it frees, so one that is strong enough does both.
    pub fn strike(&mut self, world: &mut World, action: &Action) {
        let World { model, bonds, pieces, bodies, .. } = &*world;
        for (id, piece) in pieces.iter() {
            let (chunk, pose) = (piece.chunks[0], bodies.pose(id));
            let children = model.asset.children_of(chunk);
            if children.is_empty() || bonds.connected(chunk) > 0 {
                continue;
            }
            let place = |it: ChunkId| pose.to_world(model.asset.node_center(it));
            let share = match action {
                Action::Triangle(blade) => {
                    children.array_windows().any(|pair| cuts(blade, pair.map(place))).into()
                }
                _ => falloff_at(action, place(chunk)),
            };
            let amount = (action.damage().unwrap_or(0.0) * share) as f32;
            let taken = f64::from(
                model.setup.material(model.asset.chunk(chunk).part).vector_damage(amount),
            );
            *self.lost.entry(chunk).or_default() += taken;
            if taken > 0.0 && self.health_of(model, chunk) <= 0.0 {
                self.doomed.insert(chunk);
            }
        }
        self.let_fall(world);
    }

    /// A blow on a chunk that has no bonds left. It falls apart in the next tick, once everything
    /// that watches this one has seen it whole.
    pub fn feel(&mut self, model: &Model, blow: &Blow) {
        let children = model.asset.children_of(blow.chunk).len() as u32;
        let material = model.setup.material(model.asset.chunk(blow.chunk).part);
        if children > 0
            && stress_damage(material, blow.impulse.length(), 0.0, children)
                > self.health_of(model, blow.chunk)
        {
            self.doomed.insert(blow.chunk);
        }
    }

    pub fn let_fall(&mut self, world: &mut World) {
        for chunk in std::mem::take(&mut self.doomed) {
            if world.pieces.of(chunk) != PieceId::NONE {
                world.crumble(chunk);
            }
        }
    }
}
