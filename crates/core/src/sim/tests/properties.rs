//! What holds of every run, tried on seeded random ones.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape, test_support::models};
use blastlab_runtime::PieceId;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::*;
use crate::{
    document::{Crash, CrashKind, Projectile, Wind},
    material::Property,
    sim::{model::ObjectId, physics::Body},
};

fn setup_of(
    asset: &Asset,
    material: Material,
    rules: RuleSet,
    forces: Vec<Force>,
    ticks: u32,
) -> Setup {
    let parts = asset.support_chunks().iter().map(|chunk| chunk.part.index() + 1).max().unwrap();
    Setup {
        later_rounds: Vec::new(),
        forces,
        rules,
        self_weight: true,
        ..Cubes { materials: vec![material; parts], ..Cubes::stack(1, Material::new("")) }
            .setup(ticks)
    }
}

#[test]
fn health_never_rises_mass_is_kept_and_nothing_is_nan_however_extreme_the_values() {
    let mut broken = 0;
    for seed in 0..48 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let shape = *[Shape::Wall, Shape::Bridge, Shape::Sedan].choose(random).unwrap();
        let asset = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, 24))
            .build(seed, &Progress::default())
            .unwrap();
        let mut material = Material::new("Test");
        for &property in Property::ALL {
            material.set(property, *[1e-30, 0.1, 1.0, 100.0, 5000.0, 1e30].choose(random).unwrap());
        }
        let (center, size) = (asset.bounds().center(), *[1.0, 1e4, 1e9].choose(random).unwrap());
        let mut actions = vec![
            Action::ShockWave(ShockWave {
                center,
                damage: size,
                inner_radius: 0.2,
                outer_radius: 1.5,
                push: size.min(1e6),
            }),
            Action::Projectile(Projectile {
                target: center,
                direction: DVec3::Y,
                speed: size.min(2000.0),
                mass: size.min(1e6),
                radius: 0.2,
            }),
            Action::Wind(Wind { direction: DVec3::X, speed: size.min(300.0), duration: 0.2 }),
        ];
        let mut vehicle = None;
        if shape.is_vehicle() {
            vehicle = Some(rigid_vehicle());
            actions
                .push(Action::Crash(Crash { speed: 1000.0, ..Crash::of_kind(CrashKind::Front) }));
        }
        let forces = actions
            .into_iter()
            .map(|action| Force::new(random.random_range(0.0..0.4), action))
            .collect();
        let setup = setup_of(&asset, material, RuleSet::ALL[seed as usize % 2], forces, 40);
        let mass = 1000.0 * asset.volume();
        let mut simulation = Simulation::start(asset.into(), Setup { vehicle, ..setup });

        let mut before = simulation.frame();
        while !simulation.is_finished() {
            simulation.step();
            let now = simulation.frame();
            assert!(
                now.health.iter().zip(before.health.iter()).all(|(now, before)| now <= before),
                "{seed}"
            );
            assert!(
                now.poses
                    .iter()
                    .all(|pose| pose.translation.is_finite() && pose.rotation.is_finite()),
                "{seed}"
            );
            assert!(
                !now.stress.iter().chain(now.load.iter()).any(|value| value.is_nan())
                    && !format!("{:?}", now.totals).contains("NaN"),
                "{seed}"
            );
            let in_pieces: f64 = simulation.objects[0]
                .instance()
                .pieces()
                .iter()
                .map(|(_, piece)| piece.mass.mass)
                .sum();
            assert!((in_pieces / mass - 1.0).abs() < 1e-9, "{seed}");
            before = now;
        }
        broken += u32::from(before.totals.pieces > 1);
    }
    assert!((10..48).contains(&broken), "{broken}");
}

#[test]
fn the_chunks_of_a_mesh_do_not_push_each_other_apart_when_it_splits() {
    for (seed, pattern) in (0..).zip(Pattern::ALL) {
        let soup = if seed % 2 == 0 {
            models::torus(1.0, 0.4)
        } else {
            models::blob(&mut Pcg64::seed_from_u64(seed))
        };
        let asset = models::cut(&[soup], pattern, 30, seed);
        let setup = setup_of(
            &asset,
            material(1.0, 0.0, 10.0),
            RuleSet::Documented,
            vec![Force::new(0.0, everywhere(5.0))],
            6,
        );
        let centers: Vec<DVec3> = asset.support_chunks().iter().map(Chunk::centroid).collect();
        let mut simulation = Simulation::start(asset.into(), setup);
        while !simulation.is_finished() {
            simulation.step();
        }
        // No chunk can have gone further than it would have fallen.
        let (frame, fall) = (simulation.frame(), 0.5 * 9.81 * (7.0 * Tick::SECONDS).powi(2));
        assert_eq!(frame.totals.pieces, centers.len());
        for (index, &center) in centers.iter().enumerate() {
            let moved = frame.pose_of(ChunkId::at(index)).to_world(center) - center;
            assert!(moved.length() < 1.2 * fall && moved.z < 0.1 * fall, "{pattern:?}: {moved}");
        }
    }
}

#[test]
fn wind_drags_a_loose_piece_of_a_mesh_by_a_quarter_of_its_surface() {
    let soup = models::torus(1.0, 0.4);
    let surface: f64 = soup.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    let mass = 1000.0 * models::volume_of(&soup).abs();
    let asset = models::cut(&[soup], Pattern::Voronoi, 1, 0);

    // From below, and strong enough to lift it off the ground.
    let gale = Action::Wind(Wind { direction: DVec3::Z, speed: 300.0, duration: 1.0 });
    let forces = vec![Force::new(0.0, gale)];
    let setup = setup_of(&asset, material(1e9, 1e8, 1e9), RuleSet::Documented, forces, 1);
    let mut simulation = Simulation::start(asset.into(), setup);
    simulation.step();

    let drag = 0.5 * 1.225 * 1.2 * 300.0 * 300.0 * surface / 4.0;
    let rise = simulation.physics.motion(Body::Piece(ObjectId::at(0), PieceId::MAIN)).velocity.z;
    assert_close(&[rise], &[(drag / mass - 9.81) / 60.0]);
}
