//! Gravity and wind: loads that wear bonds down for as long as they last.

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;

use super::{
    structure::{Structure, Structures},
    wind::{self, Exposure},
};
use crate::{
    asset::{BondId, ChunkId},
    sim::{
        Arithmetic, Cause, GRAVITY, PieceId, Source, Tick,
        bonds::Bonds,
        network::{Effort, Load},
        pieces::Pieces,
        setup::Model,
        world::World,
    },
};

/// A wearing load is entered in the ledger again when it has changed by this share.
const NOTABLE_CHANGE: f64 = 0.05;
/// The rules ask for equilibrium whatever the iteration setting; the cap only rules out a hang.
const TO_EQUILIBRIUM: Effort = Effort { tolerance: 1e-6, iteration_cap: 10_000 };
/// After a change. What is left over is a hundredth of one chunk's weight among 10,000 chunks.
const BACK_TO_EQUILIBRIUM: Effort = Effort { tolerance: 1e-4, ..TO_EQUILIBRIUM };

#[derive(Default)]
pub(super) struct SustainedLoads {
    /// The velocity of the air that the amounts were found for.
    air: DVec3,
    exposure: Option<Exposure>,
    /// For each piece that has been solved and has not changed since, the amounts that are large
    /// enough to do damage.
    wearing: BTreeMap<PieceId, Vec<(BondId, f64)>>,
    /// The amount that was last entered in the ledger for each bond.
    entered: BTreeMap<BondId, f64>,
    up_to_date: bool,
}

impl SustainedLoads {
    /// To be called when a piece has lost bonds.
    pub fn forget(&mut self, piece: PieceId) {
        if self.wearing.remove(&piece).is_some() {
            self.up_to_date = false;
            if self.air != DVec3::ZERO {
                // What fell may have been sheltering other pieces.
                self.wearing.clear();
            }
        }
    }

    /// Finds the equilibrium again, if the bonds or the wind have changed.
    pub fn update(
        &mut self,
        model: &Model,
        bonds: &mut Bonds,
        pieces: &Pieces,
        structures: &mut Structures,
        air: DVec3,
    ) {
        if air != self.air {
            (self.air, self.up_to_date) = (air, false);
            self.wearing.clear();
        }
        if std::mem::replace(&mut self.up_to_date, true) {
            return;
        }
        let areas = air.try_normalize().map(|direction| {
            self.exposure.take_if(|exposure| exposure.direction != direction);
            let exposure =
                self.exposure.get_or_insert_with(|| Exposure::new(&model.asset, direction));
            exposure.areas(&model.asset, |chunk| pieces.get(pieces.of(chunk)).anchored)
        });
        let force_on = |chunk: ChunkId| {
            let mass = if model.setup.self_weight { model.mass_of(chunk).mass } else { 0.0 };
            let area = areas.as_ref().map_or(0.0, |areas| areas[chunk.index()]);
            GRAVITY * mass + wind::pressure(air) * area
        };

        let mut loads = Arc::unwrap_or_clone(std::mem::take(&mut bonds.load));
        for (id, piece) in pieces.iter() {
            if !piece.anchored {
                piece.bonds(model, bonds).for_each(|bond| loads[bond.index()] = 0.0);
                continue;
            }
            self.wearing.entry(id).or_insert_with(|| {
                let mut structure = Structure::of(id, structures.remove(&id), model, bonds, pieces);
                let own_force = |chunk: ChunkId| {
                    if pieces.of(chunk) == id { force_on(chunk) } else { DVec3::ZERO }
                };
                let mut amounts = amounts_in(&mut structure, own_force);
                structures.insert(id, structure);
                amounts.retain(|&(bond, amount)| {
                    loads[bond.index()] = amount as f32;
                    model.material_of(bond).vector_damage(amount as f32) > 0.0
                });
                amounts
            });
        }
        bonds.load = Arc::new(loads);
    }

    /// Does one tick's damage.
    pub fn wear(&mut self, World { model, bonds, tick, .. }: &mut World) {
        let blowing = wind::blowing(&model.setup, *tick).next().filter(|_| self.air != DVec3::ZERO);
        let cause = blowing.map_or(Source::Gravity.into(), |(force, _)| Cause {
            source: Source::Wind,
            force: Some(force),
        });
        for &(bond, amount) in self.wearing.values().flatten() {
            let (before, taken) =
                (bonds.health(bond), model.material_of(bond).vector_damage(amount as f32).into());
            bonds.wear_unentered(model, bond, taken, cause);
            let is_news = |entered: &f64| (amount / entered - 1.0).abs() > NOTABLE_CHANGE;
            if bonds.ledger.is_some()
                && (!bonds.holds(bond) || self.entered.get(&bond).is_none_or(is_news))
            {
                self.entered.insert(bond, amount);
                bonds.enter(bond, before, cause, Arithmetic::Sustained { amount, taken });
            }
        }
    }
}

/// For each bond of an anchored piece, the force that it carries times the length of a tick.
fn amounts_in(
    structure: &mut Structure,
    force_on: impl Fn(ChunkId) -> DVec3,
) -> Vec<(BondId, f64)> {
    let load_on = |&chunk: &ChunkId| Load { linear: force_on(chunk), angular: DVec3::ZERO };
    let loads: Vec<Load> = structure.chunks.iter().map(load_on).collect();
    let effort = if structure.sag.is_some() { BACK_TO_EQUILIBRIUM } else { TO_EQUILIBRIUM };
    let former = structure.sag.take().unwrap_or_default();
    let sag = structure.solve(&loads, former, effort);
    let amounts = (structure.members.iter())
        .map(|&member| {
            (member.bond, structure.carried(member, &sag).linear.length() * Tick::SECONDS)
        })
        .collect();
    structure.sag = Some(sag);
    amounts
}
