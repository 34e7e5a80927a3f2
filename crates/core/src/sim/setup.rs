//! A scenario that has been checked, with its materials and weapons looked up.

use blastlab_geometry::Asset;
use blastlab_runtime::{Bond, DebrisBudget, ForceId, Hit, PartId, Pose, Tick};
use glam::DVec3;

use crate::{
    document::{
        Action, AssetSource, BodyKind, CarPart, Configuration, Flaw, Force, Front, Scenario, Weapon,
    },
    material::{Fault, Library, Material, RuleSet},
};

/// Why a scenario cannot be run with a library and a configuration.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A setting cannot be used. The flaw has the path to that setting in its document.
    #[error("{}", .0.message)]
    Flaw(Flaw),
    /// A material on the asset has a value that the rule set cannot work with.
    #[error("{name}: {fault}")]
    Material {
        /// The material's name.
        name: String,
        /// What is wrong with it.
        fault: Fault,
    },
}

impl From<Flaw> for SetupError {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(flaw)
    }
}

/// What one part of the asset is made of.
#[derive(Clone, Debug)]
pub(super) struct PartSetup {
    pub material: Material,
    /// In kg/m³.
    pub density: f64,
    /// What the part is on a vehicle. On any other asset every part is a panel.
    pub car_part: CarPart,
}

impl PartialEq for PartSetup {
    /// A material's name and colour are left out, because they do not change a run.
    fn eq(&self, other: &Self) -> bool {
        self.density == other.density
            && self.car_part == other.car_part
            && self.material.behaves_like(&other.material)
    }
}

/// What makes an asset a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VehicleSetup {
    pub front: Front,
    pub body: BodyKind,
    /// A built-in shape has a chassis under its skin, which a mesh may lack.
    pub is_built_in: bool,
}

/// Where an object is in the first tick, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Start {
    /// A turn about Z, and a shift.
    pub pose: Pose,
    /// In m/s, in the world.
    pub velocity: DVec3,
}

/// All that decides an object's run besides its geometry and the other objects. Equal setups give equal runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// Indexed by `PartId`.
    pub(super) parts: Vec<PartSetup>,
    /// The scenario's forces, indexed by `ForceId`. Each weapon is replaced by what it does.
    pub forces: Vec<Force>,
    /// The time of each round of a burst but the first, which is at its force's own time.
    pub(super) later_rounds: Vec<(ForceId, f64)>,
    /// The forces that are shots of the project's weapons, in rising order.
    pub(super) weapon_shots: Vec<ForceId>,
    pub(super) self_weight: bool,
    pub debris: DebrisBudget,
    pub(super) iteration_cap: u32,
    pub rules: RuleSet,
    pub vehicle: Option<VehicleSetup>,
    pub start: Start,
    /// True if the object neither moves nor breaks.
    pub is_scenery: bool,
    pub last_tick: Tick,
}

impl Setup {
    /// The time, in seconds, for which an asset is followed to tell whether it stands. The engine's
    /// stress creeps up for as long as it runs, but by then it is near enough to its end.
    pub const STANDING_TIME: f64 = 60.0;

    /// The setup of the scenario's active object.
    pub fn new(
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Self, SetupError> {
        Ok(Self::of_each(scenario, library, configuration)?.swap_remove(scenario.active()))
    }

    /// The setup of each of the scenario's objects.
    pub fn of_each(
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Vec<Self>, SetupError> {
        let iteration_cap = configuration.stress_solver_iterations;
        let weapons = configuration.weapons();

        let mut flaws = scenario.run_flaws();
        flaws.extend(Configuration::ITERATIONS.check_number(iteration_cap.into()));
        flaws.extend(scenario.missing_materials(library));
        flaws.extend(Weapon::flaws_of(weapons));
        flaws.extend(scenario.missing_weapons(weapons));
        if let Some(flaw) = flaws.into_iter().next() {
            return Err(flaw.into());
        }
        let setup_of = |index| Self::of_object(scenario, index, library, configuration);
        (0..scenario.objects.len()).map(setup_of).collect()
    }

    /// The scenario must have been checked.
    fn of_object(
        scenario: &Scenario,
        index: usize,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Self, SetupError> {
        let weapons = configuration.weapons();
        let object = &scenario.objects[index];
        let family = &object.family;
        let crumples = family.crumples() && !object.is_fixed;
        let mut parts = Vec::new();
        for part in family.parts_by_id() {
            let Some(material) = part.material.find(library) else { continue };
            let refused = material
                .faults()
                .into_iter()
                .find(|fault| fault.is_refused_by(configuration.rules));
            if let Some(fault) = refused {
                return Err(SetupError::Material { name: material.name.clone(), fault });
            }
            let car_part = if object.is_vehicle() { part.car_part() } else { CarPart::Panel };
            parts.push(PartSetup { material: material.clone(), density: part.density, car_part });
        }

        let is_crash_of_another = |force: &Force| {
            matches!(force.action, Action::Crash(_)) && scenario.vehicle_in(force) != Some(index)
        };
        // Names are dropped, so that renaming a force does not start another run.
        let without_name = |force: &Force| Force {
            muted: force.muted || is_crash_of_another(force),
            ..Force::new(force.time, force.action_with(weapons))
        };
        let mut later_rounds = Vec::new();
        for (index, force) in scenario.forces.iter().enumerate().filter(|(_, force)| !force.muted) {
            let times = force.round_times(weapons).into_iter().skip(1);
            later_rounds.extend(times.map(|time| (ForceId::at(index), time)));
        }

        let mut weapon_shots = Vec::new();
        for (index, force) in scenario.forces.iter().enumerate() {
            if matches!(force.action, Action::Weapon(_)) {
                weapon_shots.push(ForceId::at(index));
            }
        }
        let body = if crumples { BodyKind::Crumpling } else { BodyKind::Fracturing };
        let is_built_in = matches!(family.asset, AssetSource::BuiltIn(_));
        Ok(Self {
            parts,
            forces: scenario.forces.iter().map(without_name).collect(),
            later_rounds,
            weapon_shots,
            self_weight: scenario.self_weight,
            debris: scenario.debris,
            iteration_cap: configuration.stress_solver_iterations,
            rules: configuration.rules,
            vehicle: family.front.filter(|_| !object.is_fixed).map(|front| VehicleSetup {
                front,
                body,
                is_built_in,
            }),
            start: Start { pose: object.placement.pose(), velocity: object.placement.velocity },
            is_scenery: object.is_fixed,
            last_tick: Tick::of_event(scenario.duration),
        })
    }

    /// The same asset on the ground, left to its weight and the wind for `seconds`. Scenarios with
    /// equal results here stand alike.
    pub fn at_rest(&self, seconds: f64) -> Self {
        let mut setup = Self { last_tick: Tick::nearest(seconds), ..self.clone() };
        setup.start.pose.translation = glam::Vec3::ZERO;
        setup.start.velocity = DVec3::ZERO;
        setup.weapon_shots.clear();
        setup.forces.retain(|force| matches!(force.action, Action::Wind(_)));
        setup.later_rounds.clear();
        setup
    }

    /// As [`Self::at_rest`], but without the wind.
    pub fn in_still_air(&self, seconds: f64) -> Self {
        Self { forces: Vec::new(), start: Start::default(), ..self.at_rest(seconds) }
    }

    /// True if the two objects are made alike, wherever they are.
    pub(super) fn is_made_like(&self, other: &Self) -> bool {
        self.parts == other.parts && self.vehicle == other.vehicle
    }

    /// The side that a vehicle faces, or `None` if the asset is no vehicle.
    pub fn front(&self) -> Option<Front> {
        self.vehicle.map(|vehicle| vehicle.front)
    }

    /// True if a game can run the asset as it is set up. Vehicles and the engine's rules are not part
    /// of the runtime.
    pub(super) fn is_for_a_game(&self) -> bool {
        self.vehicle.is_none() && self.rules == RuleSet::Documented
    }

    /// True if the asset crumples instead of fracturing. Only vehicles can crumple.
    pub fn crumples(&self) -> bool {
        self.vehicle.is_some_and(|vehicle| vehicle.body == BodyKind::Crumpling)
    }

    /// Each part's material, in the order of the parts' ids.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.parts.iter().map(|part| &part.material)
    }

    /// True if `hit`, which is what `force` does, throws out what it frees. A weapon always does, and
    /// the engine's bare damage calls never do.
    pub(super) fn throws(&self, force: ForceId, hit: &Hit) -> bool {
        let is_a_weapon =
            self.weapon_shots.contains(&force) || matches!(hit, Hit::Bullet(_) | Hit::Shell(_));
        is_a_weapon || (self.rules == RuleSet::Documented && hit.throws())
    }

    /// The forces that are not muted.
    pub(super) fn active_forces(&self) -> impl Iterator<Item = (ForceId, &Force)> {
        let active = self.forces.iter().enumerate().filter(|(_, force)| !force.muted);
        active.map(|(index, force)| (ForceId::at(index), force))
    }

    /// The part whose material a bond has; see [`blastlab_runtime::BondGraph::part_of_bond`].
    pub fn part_of(&self, asset: &Asset, bond: &Bond) -> PartId {
        asset.part_of_bond(bond, |part| self.material(part).health)
    }

    /// In kg/m³.
    pub fn density(&self, part: PartId) -> f64 {
        self.parts[part.index()].density
    }

    pub fn car_part(&self, part: PartId) -> CarPart {
        self.parts[part.index()].car_part
    }

    pub fn material(&self, part: PartId) -> &Material {
        &self.parts[part.index()].material
    }
}
