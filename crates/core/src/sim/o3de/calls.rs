//! Works out what one of the engine's damage calls does, from the state before the call.

use blastlab_runtime::{
    Arithmetic, BondFalloff, BondId, BondMaterial, ChunkId, Hit, Instance, PieceBodies,
    WalkAtAnchor,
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
