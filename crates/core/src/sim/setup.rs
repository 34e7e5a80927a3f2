use std::sync::Arc;

use blastlab_geometry::{Asset, Bond, BondId, ChunkId, MassProperties, PartId};

use super::Tick;
use crate::{
    document::{
        CarPart, Configuration, DebrisBudget, Flaw, Force, ForceId, Front, Part, RuleSet, Scenario,
        Weapon,
    },
    material::{Library, Material},
};

/// Why a scenario cannot be run with a library and a configuration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl From<Flaw> for SetupError {
    fn from(flaw: Flaw) -> Self {
        Self(flaw.message)
    }
}

/// What one part of the asset is made of.
#[derive(Clone, Debug)]
pub(super) struct Substance {
    pub material: Material,
    /// kg/m³
    pub density: f64,
    /// It is a panel unless the body crumples.
    pub car_part: CarPart,
}

impl PartialEq for Substance {
    /// Names and colours do not change a run.
    fn eq(&self, other: &Self) -> bool {
        (self.density, self.car_part) == (other.density, other.car_part)
            && self.material.behaves_like(&other.material)
    }
}

/// All that decides a run besides the asset's geometry, checked and with the materials looked up.
/// Equal setups give equal runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// By part id.
    pub(super) substances: Vec<Substance>,
    /// With what each weapon does in its place.
    pub forces: Vec<Force>,
    pub(super) self_weight: bool,
    pub debris: DebrisBudget,
    pub(super) iteration_cap: u32,
    pub rules: RuleSet,
    pub front: Option<Front>,
    /// Only a vehicle does.
    pub crumples: bool,
    pub last_tick: Tick,
}

impl Setup {
    pub fn new(
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Self, SetupError> {
        let iteration_cap = configuration.stress_solver_iterations;
        let weapons = configuration.weapons();
        let mut flaws = (scenario.run_flaws().into_iter())
            .chain(Configuration::ITERATIONS.check_number(iteration_cap.into()))
            .chain(scenario.missing_materials(library))
            .chain(Weapon::flaws_of(weapons))
            .chain(scenario.missing_weapons(weapons));
        if let Some(flaw) = flaws.next() {
            return Err(flaw.into());
        }

        let family = &scenario.family;
        let substance_of = |part: Part| {
            let car_part = if family.crumples() { part.car_part() } else { CarPart::Panel };
            Some(Substance {
                material: part.material.find(library)?.clone(),
                density: part.density,
                car_part,
            })
        };
        let substances: Vec<_> =
            family.parts_by_id().into_iter().filter_map(substance_of).collect();
        for Substance { material, .. } in &substances {
            if let Some(fault) =
                material.faults().iter().find(|&&fault| fault.is_refused_by(configuration.rules))
            {
                return Err(SetupError(format!("{}: {fault}", material.name)));
            }
        }
        Ok(Self {
            substances,
            // Names do not change a run.
            forces: scenario
                .forces
                .iter()
                .map(|it| Force { muted: it.muted, ..Force::new(it.time, it.action_with(weapons)) })
                .collect(),
            self_weight: scenario.self_weight,
            debris: scenario.debris,
            iteration_cap,
            rules: configuration.rules,
            front: family.front,
            crumples: family.crumples(),
            last_tick: Tick::of_event(scenario.duration),
        })
    }

    /// By part id.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.substances.iter().map(|substance| &substance.material)
    }

    /// Those that are not muted.
    pub(super) fn forces(&self) -> impl Iterator<Item = (ForceId, &Force)> {
        let live = self.forces.iter().enumerate().filter(|(_, force)| !force.muted);
        live.map(|(index, force)| (ForceId::at(index), force))
    }

    /// The part whose material a bond has: of those at its ends, the one with the lower Health, or
    /// else the first.
    pub fn part_of(&self, asset: &Asset, bond: &Bond) -> PartId {
        let [near, far] =
            [bond.chunk, bond.other.unwrap_or(bond.chunk)].map(|it| asset.chunk(it).part);
        let rank = |part: PartId| (self.material(part).health, part);
        if rank(far) < rank(near) { far } else { near }
    }

    /// kg/m³
    pub fn density(&self, part: PartId) -> f64 {
        self.substances[part.index()].density
    }

    pub fn car_part(&self, part: PartId) -> CarPart {
        self.substances[part.index()].car_part
    }

    pub fn material(&self, part: PartId) -> &Material {
        &self.substances[part.index()].material
    }
}

/// The asset together with its setup: everything about a run that never changes.
pub(super) struct Model {
    pub asset: Arc<Asset>,
    pub setup: Setup,
    /// The mean distance from a chunk to its bonds: the length that makes a moment comparable
    /// with a force.
    pub lever: f64,
    /// See [`Setup::part_of`].
    pub bond_parts: Vec<PartId>,
}

impl Model {
    pub fn new(asset: Arc<Asset>, setup: Setup) -> Self {
        let distances: Vec<f64> = (asset.bonds().iter())
            .flat_map(|bond| {
                bond.chunks().map(|id| asset.chunk(id).centroid().distance(bond.centroid))
            })
            .collect();
        let mean = distances.iter().sum::<f64>() / distances.len() as f64;
        let lever = if mean > 0.0 { mean } else { asset.chunk_width() };
        let bond_parts = asset.bonds().iter().map(|bond| setup.part_of(&asset, bond)).collect();
        Self { asset, setup, lever, bond_parts }
    }

    /// kg/m³
    pub fn density_of(&self, chunk: ChunkId) -> f64 {
        self.setup.density(self.asset.chunk(chunk).part)
    }

    pub fn mass_of(&self, chunk: ChunkId) -> MassProperties {
        self.asset.chunk(chunk).unit_mass.scaled(self.density_of(chunk))
    }

    pub fn material_of(&self, bond: BondId) -> &Material {
        self.setup.material(self.bond_parts[bond.index()])
    }

    /// For each part, the highest value of the bonds that have its material; 0 if there are none.
    pub fn highest_by_part(&self, values: impl Iterator<Item = (BondId, f64)>) -> Vec<f64> {
        let mut highest = vec![0.0; self.setup.substances.len()];
        for (bond, value) in values {
            let known = &mut highest[self.bond_parts[bond.index()].index()];
            *known = value.max(*known);
        }
        highest
    }

    /// One number for each bond, from its material.
    pub fn by_bond<T>(&self, value: impl Fn(&Material) -> T) -> Vec<T> {
        self.asset.bond_ids().map(|bond| value(self.material_of(bond))).collect()
    }
}
