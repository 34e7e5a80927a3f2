//! Weight and wind: loads that wear bonds down for as long as they last.
//!
//! The force that a bond carries, times the length of a tick, is an amount of vector damage. It
//! meets the material's thresholds in every tick.

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;

use super::{
    Settings,
    exposure::Exposure,
    network::{Network, Networks},
};
use crate::{
    Air, Arithmetic, Blame, BondId, BondMaterial, Cause, ChunkId, Instance, PieceId, Source,
    Suspect, Tick,
    blame::JOINT_SHARE,
    stress_solver::{Deflection, Load, StoppingCriteria},
    wind::pressure,
};

/// A load that wears a bond goes into the ledger again when it has changed by this share.
const NOTABLE_CHANGE: f64 = 0.05;
/// The rules ask for equilibrium whatever the iteration setting, so this cap only rules out a hang.
const FIRST_SOLVE: StoppingCriteria = StoppingCriteria { tolerance: 1e-6, iteration_cap: 10_000 };
/// After a change a looser answer will do. Among 10 000 chunks it is off by 1 % of one chunk's weight.
const LATER_SOLVE: StoppingCriteria = StoppingCriteria { tolerance: 1e-4, ..FIRST_SOLVE };

/// A load that is large enough to harm its bond.
#[derive(Clone)]
struct Overload {
    bond: BondId,
    /// The impulse in one tick, in N·s.
    amount: f64,
    blame: Blame,
}

#[derive(Clone)]
pub(super) struct SustainedLoads {
    /// Gravity, or zero if the bonds bear no weight.
    gravity: DVec3,
    /// The force with which other things rest on a chunk.
    burdens: BTreeMap<ChunkId, DVec3>,
    /// The air that the loads were solved for.
    air: Air,
    exposure: Option<Exposure>,
    /// The overloads of each anchored piece that has been solved and has not changed since.
    overloads: BTreeMap<PieceId, Vec<Overload>>,
    /// The amount that last went into the ledger for each bond.
    logged_amounts: BTreeMap<BondId, f64>,
    is_up_to_date: bool,
}

impl SustainedLoads {
    pub fn new(settings: &Settings) -> Self {
        Self {
            gravity: if settings.self_weight { settings.gravity } else { DVec3::ZERO },
            burdens: BTreeMap::new(),
            air: Air::default(),
            exposure: None,
            overloads: BTreeMap::new(),
            logged_amounts: BTreeMap::new(),
            is_up_to_date: false,
        }
    }

    /// Marks a piece that has lost bonds for solving again.
    pub fn invalidate(&mut self, piece: PieceId) {
        if self.overloads.remove(&piece).is_some() {
            self.is_up_to_date = false;
            if !self.air.is_calm() {
                // What fell may have been sheltering other pieces.
                self.overloads.clear();
            }
        }
    }

    pub fn set_burdens(&mut self, burdens: BTreeMap<ChunkId, DVec3>) {
        self.burdens = burdens;
        self.overloads.clear();
        self.is_up_to_date = false;
    }

    /// Finds the equilibrium again if the bonds or the wind have changed, and updates the bonds' loads.
    pub fn update(&mut self, instance: &mut Instance, networks: &mut Networks, air: &Air) {
        if *air != self.air {
            self.air = air.clone();
            self.overloads.clear();
            self.is_up_to_date = false;
        }
        if self.is_up_to_date {
            return;
        }
        self.is_up_to_date = true;

        let exposed_areas = self.exposed_areas(instance);
        let mut loads = instance.bonds.loads().to_vec();
        for (id, piece) in instance.pieces.iter() {
            if !piece.is_anchored {
                // A loose piece falls freely, or lies on something that the rules do not see.
                for bond in piece.bonds(instance.graph(), &instance.bonds) {
                    loads[bond.index()] = 0.0;
                }
            } else if !self.overloads.contains_key(&id) {
                let mut network = Network::renewed(networks.remove(&id), instance, id);
                let overloads = self.solve_piece(
                    instance,
                    id,
                    &mut network,
                    exposed_areas.as_deref(),
                    &mut loads,
                );
                self.overloads.insert(id, overloads);
                networks.insert(id, Arc::new(network));
            }
        }
        instance.bonds.set_loads(loads);
    }

    /// True if the loads are known, and harm no bond.
    pub fn is_harmless(&self) -> bool {
        self.is_up_to_date && self.overloads.values().all(Vec::is_empty)
    }

    /// Does one tick's damage.
    pub fn wear_bonds(&mut self, instance: &mut Instance) {
        let Instance { asset, bonds, .. } = instance;
        for &Overload { bond, amount, ref blame } in self.overloads.values().flatten() {
            let health_before = bonds.health(bond);
            let taken = f64::from(asset.bond_material(bond).vector_damage(amount as f32));
            bonds.apply_unlogged_damage(bond, taken, blame);
            if bonds.ledger().is_none() {
                continue;
            }

            // An entry in every tick would bury all else, so only changes and breaks are logged.
            let logged = self.logged_amounts.get(&bond);
            let has_changed =
                logged.is_none_or(|logged| (amount / logged - 1.0).abs() > NOTABLE_CHANGE);
            if has_changed || !bonds.is_intact(bond) {
                self.logged_amounts.insert(bond, amount);
                bonds.log(bond, health_before, blame, Arithmetic::Sustained { amount, taken });
            }
        }
    }

    /// The area that each support chunk shows to the wind, or `None` in calm air.
    fn exposed_areas(&mut self, instance: &Instance) -> Option<Vec<f64>> {
        let direction = self.air.velocity().try_normalize()?;
        self.exposure.take_if(|exposure| exposure.direction != direction);
        let exposure =
            self.exposure.get_or_insert_with(|| Exposure::new(&instance.asset, direction));
        let is_standing = |chunk: ChunkId| {
            // A chunk that has crumbled is in no piece.
            let piece = instance.pieces.of(chunk);
            piece != PieceId::NONE && instance.pieces.get(piece).is_anchored
        };
        Some(exposure.areas(&instance.asset, is_standing))
    }

    /// Solves one anchored piece. Writes its bonds' amounts into `loads`, and returns the harmful ones.
    fn solve_piece(
        &self,
        instance: &Instance,
        piece: PieceId,
        network: &mut Network,
        exposed_areas: Option<&[f64]>,
        loads: &mut [f32],
    ) -> Vec<Overload> {
        let weight_of = |chunk: ChunkId| {
            let burden = self.burdens.get(&chunk).copied().unwrap_or_default();
            self.gravity * instance.asset.mass_of(chunk).mass + burden
        };
        let wind_pressure = pressure(self.air.velocity());
        let drag_on = |chunk: ChunkId| {
            wind_pressure * exposed_areas.map_or(0.0, |areas| areas[chunk.index()])
        };

        let forces =
            forces_on_nodes(instance, piece, network, |chunk| weight_of(chunk) + drag_on(chunk));
        let former_sag = network.sag.take();
        let (amounts, sag) = solve_amounts(network, &forces, former_sag);
        network.sag = Some(sag);

        let mut overloads = Vec::new();
        // The amounts from weight alone. They take a second solve, so they are found only if needed.
        let mut calm_amounts: Option<Vec<DVec3>> = None;
        for (index, &amount) in amounts.iter().enumerate() {
            let bond = network.links[index].bond;
            let material = instance.asset.bond_material(bond);
            loads[bond.index()] = amount.length() as f32;
            if material.vector_damage(loads[bond.index()]) <= 0.0 {
                continue;
            }

            let blame = if self.air.is_calm() {
                Cause::from(Source::Gravity).into()
            } else {
                let calm_amounts = calm_amounts.get_or_insert_with(|| {
                    let forces = forces_on_nodes(instance, piece, network, weight_of);
                    let former_sag = network.calm_sag.take();
                    let (amounts, sag) = solve_amounts(network, &forces, former_sag);
                    network.calm_sag = Some(sag);
                    amounts
                });
                blame_in_wind(
                    material,
                    &self.air,
                    calm_amounts[index],
                    amount - calm_amounts[index],
                )
            };
            overloads.push(Overload { bond, amount: amount.length(), blame });
        }
        overloads
    }
}

/// The force on each node of a network. A chunk that has left the piece gets none.
fn forces_on_nodes(
    instance: &Instance,
    piece: PieceId,
    network: &Network,
    force_on: impl Fn(ChunkId) -> DVec3,
) -> Vec<Load> {
    let load_on = |&chunk: &ChunkId| {
        let linear = if instance.pieces.of(chunk) == piece { force_on(chunk) } else { DVec3::ZERO };
        Load { linear, angular: DVec3::ZERO }
    };
    network.chunks.iter().map(load_on).collect()
}

/// The impulse that each link carries in one tick, and the solution that gives it.
fn solve_amounts(
    network: &mut Network,
    forces: &[Load],
    former_sag: Option<Deflection>,
) -> (Vec<DVec3>, Deflection) {
    let effort = if former_sag.is_some() { LATER_SOLVE } else { FIRST_SOLVE };
    let sag = network.solve(forces, former_sag.unwrap_or_default(), effort);
    let amounts = network
        .links
        .iter()
        .map(|&link| network.load_in(link, &sag).linear * Tick::SECONDS)
        .collect();
    (amounts, sag)
}

/// Shares the blame for an overload between gravity and the winds. `weight` and `drag` are their
/// amounts in the bond.
///
/// Gravity is blamed only if the weight alone would harm the bond. Otherwise the bond stood until
/// the wind came, and the winds answer for all of the wear.
fn blame_in_wind(material: &BondMaterial, air: &Air, weight: DVec3, drag: DVec3) -> Blame {
    let is_harmful = |amount: DVec3| material.vector_damage(amount.length() as f32) > 0.0;

    let mut suspects = Vec::new();
    for (force, share) in air.shares() {
        // Drag grows with the square of the speed.
        let drag_alone = drag * share.powi(2);
        let suffices = if is_harmful(weight) {
            drag_alone.length() >= JOINT_SHARE * weight.length()
        } else {
            is_harmful(weight + drag_alone)
        };
        suspects.push(Suspect {
            cause: Cause::new(Source::Wind, force),
            load: drag.length() * share,
            suffices,
        });
    }
    if is_harmful(weight) {
        suspects.push(Suspect {
            cause: Source::Gravity.into(),
            load: weight.length(),
            suffices: true,
        });
    }
    Blame::among(suspects)
}
