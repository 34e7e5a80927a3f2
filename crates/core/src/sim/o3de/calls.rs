//! Picks the engine's damage calls for a hit, and works out what a call does from the state before it.

use blastlab_runtime::{
    Arithmetic, BondFalloff, BondId, BondMaterial, Capsule, ChunkId, Gunfire, Hit, Instance,
    PieceBodies, ShockWave, WalkAtAnchor, distance_to_segment,
};

use super::actors::Actor;

/// Damage to one bond.
pub(in crate::sim) struct BondCommand {
    pub bond: BondId,
    pub damage: f64,
    pub arithmetic: Arithmetic,
}

/// What Blast calls fracture commands.
#[derive(Default)]
pub(in crate::sim) struct DamageCommands {
    /// Each with its damage.
    pub chunks: Vec<(ChunkId, f64)>,
    /// A bond can be listed more than once.
    pub bonds: Vec<BondCommand>,
}

/// What the thresholds leave of a call's amount. The engine applies them before any falloff, and
/// takes every amount for 1 if the force divider is 0.
pub(in crate::sim) fn gate(material: &BondMaterial, damage: f64) -> f64 {
    let amount = if material.force_divider > 0.0 { damage as f32 } else { 1.0 };
    material.vector_damage(amount).into()
}

/// The engine has no bullet and no shell. These are the calls that a game would make after its own
/// ray cast: one for the strike, and a radial one for a shell's explosion.
pub(super) fn calls_for(
    instance: &Instance,
    gunfire: Gunfire,
    bodies: &dyn PieceBodies,
) -> Vec<Hit> {
    let mut calls = Vec::from_iter(strike_call(instance, &gunfire, bodies));
    calls.extend(gunfire.blast.map(Hit::ShockWave));
    calls
}

/// The call that is just wide enough to give its full amount to every bond of the struck chunks. It is
/// a capsule from the first to the last chunk on one pellet's way, or radial if those are the same.
///
/// The engine's shear and impact spread would strike one chunk too, but free it whatever its Health.
fn strike_call(instance: &Instance, gunfire: &Gunfire, bodies: &dyn PieceBodies) -> Option<Hit> {
    /// Added to the radius, in metres, as a bond right on a call's rim gets nothing.
    const MARGIN: f64 = 1e-4;

    let graph = instance.graph();
    let pose_of = |chunk: ChunkId| instance.pose(instance.pieces().of(chunk), bodies);
    let strikes = Vec::from_iter(gunfire.strikes.iter().filter(|strike| strike.is_bonded));
    let first = strikes.first()?;
    let last = strikes.iter().rfind(|strike| strike.pellet == first.pellet)?;
    let [start, end] =
        [first.chunk, last.chunk].map(|chunk| pose_of(chunk).to_world(graph.node_center(chunk)));

    let mut radius: f64 = 0.0;
    for strike in &strikes {
        for bond in instance.bonds().intact_bonds_of(strike.chunk) {
            let centroid = pose_of(strike.chunk).to_world(graph.bond(bond).centroid);
            radius = radius.max(distance_to_segment([start, end], centroid) + MARGIN);
        }
    }

    let damage = gunfire.bullet.damage;
    let (inner_radius, outer_radius) = (radius, radius);
    Some(if first.chunk == last.chunk {
        Hit::ShockWave(ShockWave { center: start, damage, inner_radius, outer_radius, push: 0.0 })
    } else {
        Hit::Capsule(Capsule { start, end, damage, inner_radius, outer_radius })
    })
}

/// `hit` is one of the engine's calls, and so neither a bullet nor a shell.
pub(in crate::sim) fn damage_commands(
    instance: &Instance,
    hit: &Hit,
    bodies: &dyn PieceBodies,
) -> DamageCommands {
    let mut commands = DamageCommands::default();
    if !matches!(hit, Hit::Shear(_) | Hit::ImpactSpread(_)) {
        commands.add_bonds(instance, hit, instance.bonds_in_shape(hit, bodies));
    }

    // Shears and impact spreads walk through each actor that is in range. Each also damages the
    // chunk that it starts from. The other hits damage only chunks that are alone.
    for actor in Actor::all(instance.pieces()) {
        let single_chunk = actor.single_chunk(instance);
        let is_in_range = |radius: f64| actor.is_within(instance, hit.center(), radius, bodies);
        match hit {
            Hit::Shear(shear) if single_chunk.is_none() && is_in_range(shear.outer_radius) => {
                let start = actor.chunk_at(instance, shear.center, bodies);
                commands.add_bonds(
                    instance,
                    hit,
                    instance.shear_walk(shear, start, WalkAtAnchor::Continue, bodies),
                );
                commands.add_chunk(
                    instance,
                    hit,
                    start,
                    instance.falloff_at_chunk(hit, start, bodies),
                );
            }
            Hit::ImpactSpread(spread) if is_in_range(spread.outer_radius) => {
                let start = actor.chunk_at(instance, spread.center, bodies);
                commands.add_bonds(instance, hit, instance.spread_from(spread, start));
                commands.add_chunk(instance, hit, start, 1.0);
            }
            _ => {
                if let Some(chunk) = single_chunk {
                    commands.add_chunk(
                        instance,
                        hit,
                        chunk,
                        instance.falloff_at_chunk(hit, chunk, bodies),
                    );
                }
            }
        }
    }
    commands
}

impl DamageCommands {
    fn add_bonds(&mut self, instance: &Instance, hit: &Hit, reached: Vec<BondFalloff>) {
        let damage = hit.damage();
        for BondFalloff { bond, falloff } in reached {
            let passed = gate(instance.asset().bond_material(bond), damage);
            let command = if matches!(hit, Hit::ImpactSpread(_)) && passed > 0.0 {
                // The engine's impact spread forgets to multiply its falloff by the amount.
                BondCommand { bond, damage: falloff, arithmetic: Arithmetic::Spread { falloff } }
            } else {
                let taken = passed * falloff;
                BondCommand {
                    bond,
                    damage: taken,
                    arithmetic: Arithmetic::GatedHit { damage, passed, falloff, taken },
                }
            };
            self.bonds.push(command);
        }
    }

    fn add_chunk(&mut self, instance: &Instance, hit: &Hit, chunk: ChunkId, falloff: f64) {
        let damage = gate(instance.asset().chunk_material(chunk), hit.damage()) * falloff;
        if damage > 0.0 {
            self.chunks.push((chunk, damage));
        }
    }
}
