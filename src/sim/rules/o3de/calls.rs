//! Damage calls, as the engine applies them.

use glam::DVec3;

use crate::{
    asset::{BondId, ChunkId},
    material::Material,
    project::{Action, ForceId},
    sim::{
        Arithmetic, Cause, PieceId,
        hit::{cuts, falloff_at},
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

    for (id, piece) in world.pieces.iter() {
        let pose = world.bodies.pose(id);
        let place = |chunk: ChunkId| pose.to_world(asset.node_center(chunk));
        let is_in_range = || {
            action
                .focus()
                .zip(action.radii())
                .is_some_and(|(focus, [_, outer])| world.nearest_of(id, focus).0 <= outer)
        };
        // Pieces split only after all calls, so an earlier one may have cut any chunk's bonds.
        let first = piece.chunks[0];
        let is_single = piece.chunks.len() == 1 && world.bonds.connected(first) == 0;
        let (chunk, share) = match action {
            Action::Shear(shear) if !is_single && is_in_range() => {
                let start = nearest_node(world, id, shear.center);
                effects.bonds.extend(world.shear_walk(shear, start).into_iter().map(hit));
                (start, falloff_at(action, place(start)))
            }
            Action::ImpactSpread(spread) if is_in_range() => {
                let start = nearest_node(world, id, spread.center);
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

/// The chunk of a piece whose centre is nearest to a point in the asset's frame.
pub(super) fn nearest_center(world: &World, piece: PieceId, point: DVec3) -> ChunkId {
    let distance =
        |chunk: &&ChunkId| world.model.asset.node_center(**chunk).distance_squared(point);
    let chunks = &world.pieces.get(piece).chunks;
    *chunks.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&chunks[0])
}

/// From the nearest centre, on to whichever side of that chunk's nearest bond a point of the world is on.
fn nearest_node(world: &World, piece: PieceId, point: DVec3) -> ChunkId {
    let point = world.bodies.pose(piece).to_asset(point);
    let nearest = nearest_center(world, piece, point);
    let bonds = world.bonds.of_chunk(&world.model, nearest).map(|id| world.model.asset.bond(id));
    let bond = (bonds.filter(|bond| bond.other.is_some())).min_by(|a, b| {
        a.centroid.distance_squared(point).total_cmp(&b.centroid.distance_squared(point))
    });
    let side = bond.and_then(|it| {
        if (point - it.centroid).dot(it.normal) < 0.0 { Some(it.chunk) } else { it.other }
    });
    side.unwrap_or(nearest)
}
