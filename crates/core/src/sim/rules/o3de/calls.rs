//! Damage calls, as the engine applies them.

use blastlab_geometry::{BondId, ChunkId};

use super::actors::Actor;
use crate::{
    document::{Action, ForceId},
    material::Material,
    sim::{
        Arithmetic, Cause,
        hit::{AtTheWorld, cuts, falloff_at},
        world::World,
    },
};

/// All that one call does, worked out from the state before it.
pub(in crate::sim) struct Effects {
    pub cause: Cause,
    pub chunks: Vec<(ChunkId, f64)>,
    /// A bond can be listed more than once.
    pub bonds: Vec<(BondId, f64, Arithmetic)>,
}

/// What the thresholds leave of a call's amount, before any falloff.
pub(in crate::sim) fn gate(material: &Material, damage: f64) -> f64 {
    material.vector_damage(if material.force_divider > 0.0 { damage as f32 } else { 1.0 }).into()
}

pub(in crate::sim) fn effects(world: &World, force: ForceId) -> Effects {
    let (asset, action) = (&world.model.asset, &world.model.setup.forces[force.index()].action);
    let damage = action.damage().unwrap_or(0.0);
    let mut effects =
        Effects { cause: Cause::of(force, action), chunks: Vec::new(), bonds: Vec::new() };
    let hit = |(bond, falloff): (BondId, f64)| {
        let passed = gate(world.model.material_of(bond), damage);
        let is_spread = matches!(action, Action::ImpactSpread(_)) && passed > 0.0;
        let taken = if is_spread { falloff } else { passed * falloff };
        (
            bond,
            taken,
            if is_spread {
                Arithmetic::Spread { falloff }
            } else {
                Arithmetic::GatedHit { damage, passed, falloff, taken }
            },
        )
    };
    if !matches!(action, Action::Shear(_) | Action::ImpactSpread(_)) {
        effects.bonds.extend(world.in_reach(action).into_iter().map(hit));
    }

    for actor in Actor::all(&world.pieces) {
        let pose = actor.pose(world);
        let place = |chunk: ChunkId| pose.to_world(asset.node_center(chunk));
        let is_in_range = || {
            action
                .focus()
                .zip(action.radii())
                .is_some_and(|(focus, [_, outer])| actor.is_within(world, focus, outer))
        };
        // Pieces split only after all calls, so an earlier one may have cut any chunk's bonds.
        let Some(first) = actor.chunks(world).next() else { continue };
        let is_single = actor.chunks(world).nth(1).is_none() && world.bonds.connected(first) == 0;
        let (chunk, share) = match action {
            Action::Shear(shear) if !is_single && is_in_range() => {
                let start = actor.nearest_node(world, shear.center);
                effects.bonds.extend(
                    world.shear_walk(shear, start, AtTheWorld::GoesOn).into_iter().map(hit),
                );
                (start, falloff_at(action, place(start)))
            }
            Action::ImpactSpread(spread) if is_in_range() => {
                let start = actor.nearest_node(world, spread.center);
                effects.bonds.extend(world.spread(spread, start).into_iter().map(hit));
                (start, 1.0)
            }
            Action::Triangle(blade) if is_single => {
                let mut spans =
                    asset.children_of(first).array_windows().map(|pair| pair.map(place));
                (first, spans.any(|span| cuts(blade, span)).into())
            }
            _ if is_single => (first, falloff_at(action, place(first))),
            _ => continue,
        };
        let amount = gate(world.model.setup.material(asset.chunk(chunk).part), damage) * share;
        effects.chunks.extend((amount > 0.0).then_some((chunk, amount)));
    }
    effects
}
