//! The rules, tried on structures small enough to work out by hand.

mod blame;
mod breaches;
mod car_to_car;
mod car_to_pieces;
mod collisions;
mod cover;
mod crash_record;
mod crumpling;
mod debris;
mod engine;
mod guns;
mod levels;
mod motion;
mod objects;
mod placements;
mod properties;
mod recordings;
mod scenes;
mod shapes;
mod stress;
mod stress_solver;
mod sustained;
mod vehicles;

use std::sync::Arc;

use blastlab_geometry::{Asset, Bounds, Chunk, Solid};
use blastlab_runtime::{Bond, ChunkId, DebrisBudget, PartId, ShockWave, Source, Tick};
use glam::{DVec3, dvec3};

use super::{
    Setup, Simulation,
    setup::{PartSetup, VehicleSetup},
};
use crate::{
    document::{Action, BodyKind, Force, Front, Impulse},
    material::{Material, RuleSet},
};

/// Cubes of 1 m and 1000 kg. Those that touch are bonded, in the order in which they are listed;
/// bonds to the world come first.
#[derive(Clone)]
struct Cubes {
    centers: Vec<DVec3>,
    /// A cube, and the direction of the face that is bonded to the world.
    anchors: Vec<(usize, DVec3)>,
    /// Each cube's material. The last one also serves all later cubes.
    materials: Vec<Material>,
    forces: Vec<Force>,
    self_weight: bool,
    debris: DebrisBudget,
    iteration_cap: u32,
    rules: RuleSet,
}

/// High enough that nothing reaches the ground in a short test.
const ALOFT: DVec3 = dvec3(0.0, 0.0, 100.0);

impl Cubes {
    fn row(start: DVec3, step: DVec3, count: u8, material: Material) -> Self {
        Self {
            centers: (0..count).map(|index| start + step * f64::from(index)).collect(),
            anchors: Vec::new(),
            materials: vec![material],
            forces: Vec::new(),
            self_weight: false,
            debris: DebrisBudget::default(),
            iteration_cap: 180,
            rules: RuleSet::Documented,
        }
    }

    /// A row along X, out from a wall at its start.
    fn cantilever(count: u8, material: Material) -> Self {
        Self::row(ALOFT, DVec3::X, count, material).anchored(0, DVec3::NEG_X)
    }

    /// A column on the ground.
    fn stack(count: u8, material: Material) -> Self {
        Self::row(DVec3::Z / 2.0, DVec3::Z, count, material).anchored(0, DVec3::NEG_Z)
    }

    fn anchored(mut self, cube: usize, face: DVec3) -> Self {
        self.anchors.push((cube, face));
        self
    }

    fn with(mut self, tick: u32, action: Action) -> Self {
        self.forces.push(Force::new(Tick(tick).seconds(), action));
        self
    }

    fn run(&self, ticks: u32) -> Simulation {
        self.run_on(self.asset(), ticks)
    }

    fn asset(&self) -> Asset {
        let part_of = |cube: usize| PartId::at(cube.min(self.materials.len() - 1));
        let chunk = |(cube, &center): (usize, &DVec3)| {
            let bounds = Bounds { min: center - 0.5, max: center + 0.5 };
            Chunk::new(part_of(cube), vec![Solid::cuboid(bounds)])
        };
        let bond = |cube: usize, other: Option<usize>, normal: DVec3| Bond {
            chunk: ChunkId::at(cube),
            other: other.map(ChunkId::at),
            centroid: self.centers[cube] + normal / 2.0,
            normal,
            area: 1.0,
        };
        let mut bonds: Vec<_> =
            self.anchors.iter().map(|&(cube, face)| bond(cube, None, face)).collect();
        for near in 0..self.centers.len() {
            for far in near + 1..self.centers.len() {
                let offset = self.centers[far] - self.centers[near];
                if offset.length() == 1.0 {
                    bonds.push(bond(near, Some(far), offset));
                }
            }
        }
        Asset::new(self.centers.iter().enumerate().map(chunk).collect(), bonds)
    }

    fn setup(&self, ticks: u32) -> Setup {
        let part = |material: &Material| PartSetup {
            material: material.clone(),
            density: 1000.0,
            car_part: Default::default(),
        };
        Setup {
            parts: self.materials.iter().map(part).collect(),
            forces: self.forces.clone(),
            later_rounds: Vec::new(),
            weapon_shots: Vec::new(),
            self_weight: self.self_weight,
            debris: self.debris,
            iteration_cap: self.iteration_cap,
            rules: self.rules,
            vehicle: None,
            start: Default::default(),
            is_scenery: false,
            last_tick: Tick(ticks),
        }
    }

    fn run_on(&self, asset: Asset, ticks: u32) -> Simulation {
        let mut simulation = Simulation::start(Arc::new(asset), self.setup(ticks)).with_ledger();
        while !simulation.is_finished() {
            simulation.step();
        }
        simulation
    }

    /// The health that each bond has lost after `ticks`.
    fn lost(&self, ticks: u32) -> Vec<f64> {
        let full = f64::from(self.materials[0].health);
        self.run(ticks)
            .frame()
            .health
            .iter()
            .map(|&share| full * (1.0 - f64::from(share)))
            .collect()
    }

    /// Each bond's highest stress in the first tick.
    fn stress(&self) -> Vec<f64> {
        let full = f64::from(self.materials[0].health);
        self.run(1).frame().stress.iter().map(|&share| full * f64::from(share)).collect()
    }
}

fn material(health: f32, min: f32, max: f32) -> Material {
    let mut material = Material::new("Test");
    material.health = health;
    material.min_damage_threshold = min;
    material.max_damage_threshold = max;
    material
}

/// The setup of a vehicle that fractures.
fn rigid_vehicle() -> VehicleSetup {
    VehicleSetup { front: Front::MinusY, body: BodyKind::Fracturing, is_built_in: false }
}

fn blow(point: DVec3, impulse: DVec3) -> Action {
    Action::Impulse(Impulse { point, direction: impulse, impulse: impulse.length() })
}

/// A shock wave that brings the same amount to every bond.
fn everywhere(damage: f64) -> Action {
    Action::ShockWave(ShockWave {
        center: DVec3::ZERO,
        damage,
        inner_radius: 1e3,
        outer_radius: 2e3,
        push: 0.0,
    })
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = |(found, expected): (&f64, &f64)| {
        (found - expected).abs() <= 2e-3 * expected.max(1.0).sqrt()
    };
    let all_close = found.len() == expected.len() && found.iter().zip(expected).all(close);
    assert!(all_close, "found {found:?}, expected {expected:?}");
}
