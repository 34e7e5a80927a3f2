//! What a hit frees leaves its wall, and a fast projectile marks what it strikes.

use std::ops::ControlFlow;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};
use blastlab_runtime::{PieceId, Triangle};

use super::{vehicles::library, *};
use crate::{
    document::{AssetSource, Configuration, Projectile, Scenario, Shot, Weapon},
    sim::{Keep, Recording},
};

/// A wall of 6 m by 3 m. It has no weight, so that only the hits free anything.
struct Wall {
    material: &'static str,
    thickness: f64,
    fracture: Fracture,
    seed: u64,
    rules: RuleSet,
}

impl Wall {
    fn new(material: &'static str, pattern: Pattern, chunks: u32, seed: u64) -> Self {
        let fracture = Fracture::new(pattern, chunks);
        Self { material, thickness: 0.25, fracture, seed, rules: RuleSet::Documented }
    }

    fn shot(&self, weapon: &str, [x, z]: [f64; 2], time: f64) -> Force {
        let weapon = Weapon::standard().iter().find(|stock| stock.is_called(weapon)).unwrap();
        weapon.fired(time, Shot { point: dvec3(x, -self.thickness / 2.0, z), direction: DVec3::Y })
    }

    fn run(&self, forces: Vec<Force>, duration: f64) -> Recording {
        let library = library();
        let size = dvec3(6.0, self.thickness, 3.0);
        let wall = BuiltIn { size, ..BuiltIn::new(Shape::Wall, self.fracture.clone()) };
        let plain = Scenario::of_asset(AssetSource::BuiltIn(wall), self.seed, &library);
        let mut scenario = Scenario { forces, duration, self_weight: false, ..plain };
        scenario.assign(library.by_name(self.material).unwrap());

        let configuration = Configuration { rules: self.rules, ..Configuration::default() };
        let setup = Setup::new(&scenario, &library, &configuration).unwrap();
        let asset = scenario.build_asset(&Progress::default()).unwrap();
        let go_on = |_: &Recording| ControlFlow::<()>::Continue(());
        Recording::run(asset.into(), setup, Keep::FirstAndLatest, go_on).0
    }
}

/// Where the centre of each chunk that has come off the wall is at the end.
fn freed_centers(run: &Recording) -> Vec<DVec3> {
    let end = run.latest();
    let is_freed =
        |&chunk: &ChunkId| end.shows(chunk) && end.piece_of[chunk.index()] != PieceId::MAIN;
    let center = |chunk| end.pose_of(chunk).to_world(run.asset.chunk(chunk).centroid());
    run.asset.chunk_ids().filter(is_freed).map(center).collect()
}

#[test]
fn a_blast_takes_about_as_much_cover_as_it_frees_of_any_wall() {
    let walls = [
        ("Rocket", Wall::new("Brick", Pattern::Voronoi, 200, 1)),
        ("Rocket", Wall::new("Brick", Pattern::Bricks, 300, 2)),
        ("Rocket", Wall { rules: RuleSet::O3de, ..Wall::new("Brick", Pattern::Voronoi, 150, 3) }),
        ("Tank shell", Wall::new("Concrete", Pattern::Slices, 150, 4)),
        ("Grenade", Wall { thickness: 0.5, ..Wall::new("Brick", Pattern::Voronoi, 500, 5) }),
        ("Grenade", Wall { thickness: 0.4, ..Wall::new("Brick", Pattern::Bricks, 400, 6) }),
    ];
    for (weapon, wall) in walls {
        let run = wall.run(vec![wall.shot(weapon, [0.4, 1.7], 0.05)], 1.5);
        let loose = run.latest().totals.mass_loose;
        let gone = 1.0 - run.measure_cover();
        // Either weapon deals its full damage within 0.8 m, which is a ninth of the wall. The heap
        // of rubble and the ragged edge of the hole account for the rest of what is loose.
        assert!(loose > 0.11 && gone > 0.7 * loose, "seed {}: {gone} of {loose}", wall.seed);
    }
}

#[test]
fn a_chunk_that_a_bullet_frees_leaves_the_middle_of_a_wall() {
    for (seed, rules) in (1..=8).zip(RuleSet::ALL.into_iter().cycle()) {
        // With more chunks the wall has several layers, and the chunk cannot go through.
        let chunks = [60, 400, 1500][seed as usize % 3];
        let wall = Wall { rules, ..Wall::new("Plaster", Pattern::Voronoi, chunks, seed) };
        let run = wall.run(vec![wall.shot("Rifle", [0.3 * seed as f64 - 1.0, 1.6], 0.05)], 1.2);

        let centers = freed_centers(&run);
        assert!(!centers.is_empty(), "seed {seed}");
        assert!(centers.iter().all(|center| center.z < 0.6), "seed {seed}: {centers:?}");
    }
}

#[test]
fn a_chip_comes_out_of_the_face_that_was_struck_if_the_wall_behind_it_stands() {
    let wall = Wall { thickness: 1.0, ..Wall::new("Plaster", Pattern::Voronoi, 700, 1) };
    let shots = (1..=4).map(|round| wall.shot("Pistol", [0.0, 1.6], 0.02 * f64::from(round)));
    let run = wall.run(shots.collect(), 1.2);
    let centers = freed_centers(&run);
    assert!(!centers.is_empty() && centers.iter().all(|center| center.y < -0.5), "{centers:?}");
    assert_eq!(run.measure_cover(), 1.0);
}

#[test]
fn the_crumbs_of_a_chunk_leave_too() {
    let mut wall = Wall::new("Brick", Pattern::Voronoi, 60, 1);
    wall.fracture.levels = 2;
    let run = wall.run(vec![wall.shot("Rocket", [0.0, 1.7], 0.05)], 1.5);
    let totals = run.latest().totals;
    assert!(totals.pieces > 60 && 1.0 - run.measure_cover() > 0.7 * totals.mass_loose);
}

#[test]
fn a_shock_wave_without_a_push_and_the_engines_bare_call_throw_nothing() {
    for (rules, push) in [(RuleSet::Documented, 0.0), (RuleSet::O3de, 4000.0)] {
        let center = dvec3(0.0, -0.2, 1.5);
        let wave = ShockWave { center, damage: 8000.0, inner_radius: 0.5, outer_radius: 0.6, push };
        let wall = Wall { rules, ..Wall::new("Brick", Pattern::Bricks, 400, 1) };
        let run = wall.run(vec![Force::new(0.05, Action::ShockWave(wave))], 1.0);
        let centers = freed_centers(&run);
        assert!(!centers.is_empty() && centers.iter().all(|center| center.y.abs() < 0.1));
    }
}

#[test]
fn a_slice_takes_off_all_that_is_above_it() {
    for (seed, pattern) in [(1, Pattern::Voronoi), (2, Pattern::Bricks), (3, Pattern::Clustered)] {
        let [a, b, c] = [[-9.0, -1.0], [9.0, -1.0], [0.0, 9.0]].map(|[x, y]| dvec3(x, y, 2.0));
        let blade = Action::Triangle(Triangle { a, b, c, damage: 14_000.0 });
        let run = Wall::new("Concrete", pattern, 200, seed).run(vec![Force::new(0.05, blade)], 2.0);
        // The lower two of the wall's three metres are left, and the top has gone the blade's way.
        let cover = run.measure_cover();
        assert!((cover - 2.0 / 3.0).abs() < 0.05, "{pattern:?}: {cover}");
        assert!(freed_centers(&run).iter().all(|center| center.y > 0.125), "{pattern:?}");
    }
}

#[test]
fn a_fast_projectile_deals_its_energy_to_the_bonds_of_the_chunk_that_stops_it() {
    let lost = |speed, iteration_cap| {
        let tough = Material { force_divider: 1e6, ..material(1e5, 0.0, 1e5) };
        let target = ALOFT + dvec3(2.0, -0.5, 0.0);
        let ball = Projectile { target, direction: DVec3::Y, speed, mass: 20.0, radius: 0.08 };
        let beam = Cubes { iteration_cap, ..Cubes::cantilever(5, tough) };
        beam.with(5, Action::Projectile(ball)).lost(12)
    };
    // 0.3 × ½ × 20 kg × (120² − 30²) m²/s² = 40 500.
    let at_speed = lost(120.0, 180);
    assert_eq!([at_speed[0], at_speed[1], at_speed[4]], [0.0; 3]);
    assert!(at_speed[2..4].iter().all(|lost| (lost / 40_500.0 - 1.0).abs() < 0.03), "{at_speed:?}");

    assert_eq!(lost(25.0, 180), [0.0; 5]);
    assert_eq!(lost(120.0, 0), [0.0; 5]);
}
