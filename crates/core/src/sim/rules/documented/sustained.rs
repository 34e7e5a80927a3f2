//! Gravity and wind: loads that wear bonds down for as long as they last.

use std::{collections::BTreeMap, sync::Arc};

use blastlab_geometry::{BondId, ChunkId};
use glam::DVec3;

use super::{
    structure::{Structure, Structures},
    wind::{self, Air, Exposure},
};
use crate::{
    material::Material,
    sim::{
        Arithmetic, Cause, GRAVITY, PieceId, Source, Tick,
        blame::{Blame, JOINT_SHARE, Suspect},
        bonds::Bonds,
        pieces::Pieces,
        setup::Model,
        stress_solver::{Deflection, Effort, Load},
        world::World,
    },
};

/// A wearing load is entered in the ledger again when it has changed by this share.
const NOTABLE_CHANGE: f64 = 0.05;
/// The rules ask for equilibrium whatever the iteration setting; the cap only rules out a hang.
const TO_EQUILIBRIUM: Effort = Effort { tolerance: 1e-6, iteration_cap: 10_000 };
/// After a change. What is left over is a hundredth of one chunk's weight among 10,000 chunks.
const BACK_TO_EQUILIBRIUM: Effort = Effort { tolerance: 1e-4, ..TO_EQUILIBRIUM };

/// An amount that is large enough to do damage.
struct Wear {
    bond: BondId,
    amount: f64,
    blame: Blame,
}

#[derive(Default)]
pub(super) struct SustainedLoads {
    /// That the amounts were found for.
    air: Air,
    exposure: Option<Exposure>,
    /// For each piece that has been solved and has not changed since.
    wearing: BTreeMap<PieceId, Vec<Wear>>,
    /// The amount that was last entered in the ledger for each bond.
    entered: BTreeMap<BondId, f64>,
    up_to_date: bool,
}

impl SustainedLoads {
    /// To be called when a piece has lost bonds.
    pub fn forget(&mut self, piece: PieceId) {
        if self.wearing.remove(&piece).is_some() {
            self.up_to_date = false;
            if !self.air.is_calm() {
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
        air: &Air,
    ) {
        if *air != self.air {
            (self.air, self.up_to_date) = (air.clone(), false);
            self.wearing.clear();
        }
        if std::mem::replace(&mut self.up_to_date, true) {
            return;
        }
        let areas = air.velocity.try_normalize().map(|direction| {
            self.exposure.take_if(|exposure| exposure.direction != direction);
            let exposure =
                self.exposure.get_or_insert_with(|| Exposure::new(&model.asset, direction));
            exposure.areas(&model.asset, |chunk| pieces.get(pieces.of(chunk)).anchored)
        });
        let weight = |chunk: ChunkId| {
            if model.setup.self_weight { GRAVITY * model.mass_of(chunk).mass } else { DVec3::ZERO }
        };
        let drag = |chunk: ChunkId| {
            wind::pressure(air.velocity) * areas.as_ref().map_or(0.0, |areas| areas[chunk.index()])
        };

        let mut loads = Arc::unwrap_or_clone(std::mem::take(&mut bonds.load));
        for (id, piece) in pieces.iter() {
            if !piece.anchored {
                piece.bonds(model, bonds).for_each(|bond| loads[bond.index()] = 0.0);
                continue;
            }
            self.wearing.entry(id).or_insert_with(|| {
                let mut structure = Structure::of(id, structures.remove(&id), model, bonds, pieces);
                let own = |chunk: ChunkId| f64::from(pieces.of(chunk) == id);
                let mut sag = structure.sag.take();
                let amounts =
                    amounts_in(&mut structure, &mut sag, |it| (weight(it) + drag(it)) * own(it));
                structure.sag = sag;

                let (mut wearing, mut calm) = (Vec::new(), None);
                for (index, &(bond, amount)) in amounts.iter().enumerate() {
                    let material = model.material_of(bond);
                    loads[bond.index()] = amount.length() as f32;
                    if material.vector_damage(loads[bond.index()]) <= 0.0 {
                        continue;
                    }
                    let blame = if air.is_calm() {
                        Cause::from(Source::Gravity).into()
                    } else {
                        let calm = calm.get_or_insert_with(|| {
                            let mut sag = structure.calm_sag.take();
                            let calm =
                                amounts_in(&mut structure, &mut sag, |it| weight(it) * own(it));
                            structure.calm_sag = sag;
                            calm
                        });
                        blame_in_wind(material, air, calm[index].1, amount - calm[index].1)
                    };
                    wearing.push(Wear { bond, amount: amount.length(), blame });
                }
                structures.insert(id, structure);
                wearing
            });
        }
        bonds.load = Arc::new(loads);
    }

    /// Does one tick's damage.
    pub fn wear(&mut self, World { model, bonds, .. }: &mut World) {
        for &Wear { bond, amount, ref blame } in self.wearing.values().flatten() {
            let (before, taken) =
                (bonds.health(bond), model.material_of(bond).vector_damage(amount as f32).into());
            bonds.wear_unentered(model, bond, taken, blame);
            let is_news = |entered: &f64| (amount / entered - 1.0).abs() > NOTABLE_CHANGE;
            if bonds.ledger.is_some()
                && (!bonds.holds(bond) || self.entered.get(&bond).is_none_or(is_news))
            {
                self.entered.insert(bond, amount);
                bonds.enter(bond, before, blame, Arithmetic::Sustained { amount, taken });
            }
        }
    }
}

/// `weight` and `drag` are what gravity and all the winds together bring to a bond that they wear.
/// Weight that the bond can bear is taken as given, so the winds answer for what they add to it.
fn blame_in_wind(material: &Material, air: &Air, weight: DVec3, drag: DVec3) -> Blame {
    let harms = |amount: DVec3| material.vector_damage(amount.length() as f32) > 0.0;
    let winds = air.shares().map(|(force, share)| {
        // Drag goes with the square of the speed.
        let alone = drag * share.powi(2);
        let suffices = match harms(weight) {
            true => alone.length() >= JOINT_SHARE * weight.length(),
            false => harms(weight + alone),
        };
        let cause = Cause { source: Source::Wind, force: Some(force) };
        Suspect { cause, load: drag.length() * share, suffices }
    });
    let gravity = Suspect { cause: Source::Gravity.into(), load: weight.length(), suffices: true };
    Blame::among(winds.chain(harms(weight).then_some(gravity)))
}

/// For each bond of an anchored piece, the force that it carries times the length of a tick. The
/// solve starts from `sag`, and leaves its answer there.
fn amounts_in(
    structure: &mut Structure,
    sag: &mut Option<Deflection>,
    force_on: impl Fn(ChunkId) -> DVec3,
) -> Vec<(BondId, DVec3)> {
    let load_on = |&chunk: &ChunkId| Load { linear: force_on(chunk), angular: DVec3::ZERO };
    let loads: Vec<Load> = structure.chunks.iter().map(load_on).collect();
    let effort = if sag.is_some() { BACK_TO_EQUILIBRIUM } else { TO_EQUILIBRIUM };
    let solved = structure.solve(&loads, sag.take().unwrap_or_default(), effort);
    let sag = sag.insert(solved);
    (structure.members.iter())
        .map(|&member| (member.bond, structure.carried(member, sag).linear * Tick::SECONDS))
        .collect()
}
