//! Splitting, falling, breaking through, and the repeatability of it all.

use blastlab_runtime::{Effect, LedgerEntry};

use super::*;
use crate::{
    document::{Configuration, Projectile, Scenario, Wind},
    project::Samples,
    sim::Frame,
};

fn position_of(simulation: &Simulation, cube: usize) -> DVec3 {
    let chunk = ChunkId::at(cube);
    simulation.frame().pose_of(chunk).to_world(simulation.asset().chunk(chunk).centroid())
}

fn wall_of(name: &str, change: impl FnOnce(&mut Scenario)) -> Simulation {
    let library = Samples::library().unwrap().content;
    let mut scenario = Samples::scenario("wall").unwrap().content;
    scenario.assign(library.by_name(name).unwrap());
    change(&mut scenario);
    Simulation::new(&scenario, &library, &Configuration::default()).unwrap()
}

#[test]
fn what_comes_loose_falls_freely_even_with_self_weight_off() {
    let center = ALOFT + DVec3::X / 2.0;
    let cut = ShockWave { center, damage: 9.0, inner_radius: 0.1, outer_radius: 0.1, push: 0.0 };
    let simulation =
        Cubes::cantilever(3, material(1.0, 0.0, 9.0)).with(1, Action::ShockWave(cut)).run(60);
    assert_eq!(simulation.totals().pieces, 2);
    assert!(position_of(&simulation, 0).abs_diff_eq(ALOFT, 1e-9));
    for cube in [1, 2] {
        let expected = ALOFT + dvec3(cube as f64, 0.0, -9.81 / 2.0);
        assert!(position_of(&simulation, cube).distance(expected) < 0.05);
    }
}

#[test]
fn pieces_collide_and_settle_on_each_other() {
    let mut cubes = Cubes::row(DVec3::Z * 2.0, DVec3::Z, 2, material(1.0, 0.0, 9.0));
    cubes = cubes.with(1, everywhere(9.0));
    let mut simulation = cubes.run(300);
    assert!((position_of(&simulation, 0).z - 0.5).abs() < 0.04);
    assert!((position_of(&simulation, 1).z - 1.5).abs() < 0.06);
    let settled = simulation.frame().poses;
    simulation.step();
    assert!(Arc::ptr_eq(&settled, &simulation.frame().poses), "the bodies are not asleep");
}

#[test]
fn a_shock_wave_throws_what_it_frees() {
    // Half strength on 1 m² gives 1000 kg an impulse of 2000 N·s, and so 2 m/s.
    let center = ALOFT - DVec3::Y * 2.0;
    let wave =
        ShockWave { center, damage: 99.0, inner_radius: 0.0, outer_radius: 4.0, push: 4000.0 };
    let thrown = |health| {
        Cubes::cantilever(1, material(health, 0.0, 99.0)).with(1, Action::ShockWave(wave.clone()))
    };
    assert_close(&[position_of(&thrown(1.0).run(60), 0).y], &[2.0]);
    assert!(position_of(&thrown(100.0).run(60), 0).abs_diff_eq(ALOFT, 1e-9));
}

#[test]
fn a_material_with_no_health_starts_in_pieces() {
    let totals = Cubes::stack(3, material(0.0, 0.0, 1.0)).run(1).totals();
    assert_eq!((totals.bonds_broken, totals.pieces, totals.mean_health), (3, 3, 0.0));
}

#[test]
fn a_bond_that_breaks_takes_only_the_impulse_that_it_held() {
    // 3000 kg at 20 m/s hits a cube whose one bond holds 20 000 N·s. The other 40 000 N·s are
    // shared by 4000 kg, so ball and cube go on at 10 m/s.
    let material = Material { stress_angular_factor: 0.0, ..material(20_000.0, 0.0, 1.0) };
    let target = ALOFT - DVec3::Y / 2.0;
    let ball = Projectile { target, direction: DVec3::Y, speed: 20.0, mass: 3000.0, radius: 0.3 };
    let cube = Cubes::cantilever(1, material).with(5, Action::Projectile(ball));
    let speed = (position_of(&cube.run(16), 0).y - position_of(&cube.run(10), 0).y) * 10.0;
    assert!((speed - 10.0).abs() < 0.3, "{speed}");
}

#[test]
fn a_heavy_projectile_passes_through_a_weak_wall_and_not_a_strong_one() {
    let speed_after = |name| {
        let target = dvec3(0.0, -0.125, 1.8);
        let ball =
            Projectile { target, direction: DVec3::Y, speed: 30.0, mass: 2000.0, radius: 0.4 };
        let mut simulation = wall_of(name, |scenario| {
            scenario.forces = vec![Force::new(0.1, Action::Projectile(ball))];
        });
        let mut depth_at = |tick| {
            while simulation.totals().time < Tick(tick).seconds() {
                simulation.step();
            }
            simulation.frame().balls[0].center.y
        };
        (-depth_at(18) + depth_at(24)) * 10.0
    };
    assert!(speed_after("Glass") > 0.75 * 30.0, "{}", speed_after("Glass"));
    assert!(speed_after("Steel") < 0.1 * 30.0, "{}", speed_after("Steel"));
}

#[test]
fn health_never_rises_and_all_of_its_loss_has_a_source() {
    let mut simulation = wall_of("Brick", |scenario| scenario.duration = 3.0);
    let mut before = simulation.frame();
    while !simulation.is_finished() {
        simulation.step();
        let now = simulation.frame();
        assert!(now.health.iter().zip(before.health.iter()).all(|(now, before)| now <= before));
        assert!(now.poses.iter().all(|pose| pose.translation.is_finite()));
        before = now;
    }
    let full = f64::from(Samples::library().unwrap().content.by_name("Brick").unwrap().health);
    let totals = before.totals;
    let lost = (1.0 - totals.mean_health) * totals.bonds as f64 * full;
    let blamed: f64 = Source::ALL.iter().map(|&source| totals.damage.by(source)).sum();
    assert!(lost > 0.0 && (blamed / lost - 1.0).abs() < 1e-5);
}

#[test]
fn the_hash_is_the_same_on_any_number_of_threads_and_follows_the_inputs() {
    let hash = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut simulation =
                wall_of("Plaster", |scenario| (scenario.duration, scenario.seed) = (3.0, seed));
            while !simulation.is_finished() {
                simulation.step();
            }
            assert!(simulation.totals().pieces > 100);
            simulation.hash()
        })
    };
    let alone = hash(1, 1);
    assert_eq!([hash(2, 1), hash(5, 1)], [alone; 2]);
    assert_ne!(hash(1, 2), alone);
}

/// The hashes come from this program, so they say only that nothing has changed, on any machine. After a
/// change that is meant to alter runs, put in the new ones and tell users to save baselines again.
#[test]
fn the_hashes_are_pinned() {
    use crate::document::BodyKind::{Crumpling, Fracturing};
    let hash = |(sample, rules, body)| {
        let mut scenario = crate::project::Samples::scenario(sample).unwrap().content;
        scenario.family_mut().body = body;
        let library = crate::project::Samples::library().unwrap().content;
        let configuration = crate::document::Configuration { rules, ..Default::default() };
        let mut simulation = Simulation::new(&scenario, &library, &configuration).unwrap();
        for _ in 0..66 {
            simulation.step();
        }
        assert!(simulation.totals().bonds_broken > 0);
        format!("{:016x}", simulation.hash())
    };
    let runs = [
        ("wall", RuleSet::Documented, Fracturing),
        ("wall", RuleSet::O3de, Fracturing),
        ("car-front", RuleSet::Documented, Fracturing),
        ("car-front", RuleSet::Documented, Crumpling),
    ];
    assert_eq!(
        runs.map(hash),
        ["272e7ab403ba3f4e", "e428e3e2e5a3566a", "1d3f9b21f94d1d2d", "5c637eb1a63dc530"]
    );
}

#[test]
fn runs_that_share_a_pool_do_not_wait_for_each_other_for_ever() {
    let hash = || Cubes::row(DVec3::Z * 2.0, DVec3::Z, 4, material(1.0, 0.0, 1.0)).run(120).hash();
    let (alone, (sender, hashes)) = (hash(), std::sync::mpsc::channel());
    // Each of the pool's threads is inside a run, so none is free for work that another waits for.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for _ in 0..40 {
        let sender = sender.clone();
        pool.spawn(move || sender.send(hash()).unwrap());
    }
    for _ in 0..40 {
        let patience = std::time::Duration::from_secs(120);
        assert_eq!(hashes.recv_timeout(patience), Ok(alone), "the runs are stuck or differ");
    }
}

#[test]
fn a_shot_that_pierces_a_wall_leaves_the_rest_of_it_standing() {
    for seed in 1..=3 {
        let mut simulation =
            wall_of("Concrete", |scenario| (scenario.duration, scenario.seed) = (2.0, seed));
        while !simulation.is_finished() {
            simulation.step();
        }
        assert!(simulation.frame().balls[0].center.y > 2.0, "seed {seed}");
        assert!((1.0..15.0).contains(&simulation.totals().percent_broken()), "seed {seed}");
    }
}

#[test]
fn a_gale_topples_a_piece_that_had_come_to_rest() {
    let gale = Wind { direction: DVec3::X, speed: 120.0, duration: 9.0 };
    let column = Cubes::row(DVec3::Z / 2.0, DVec3::Z, 4, material(1e9, 0.0, 1.0))
        .with(200, Action::Wind(gale));
    assert!(position_of(&column.run(199), 3).z > 3.4);
    assert!(position_of(&column.run(400), 3).z < 1.5);
}

#[test]
fn a_projectile_that_is_shot_upwards_arrives_at_its_target() {
    let target = dvec3(0.0, -9.0, 1.5);
    let ball =
        Projectile { target, direction: dvec3(0.0, 1.0, 1.0), speed: 45.0, radius: 0.3, mass: 5.0 };
    let frame =
        Cubes::stack(1, material(1.0, 0.0, 0.0)).with(48, Action::Projectile(ball)).run(47).frame();
    // Half a tick before it lands.
    let expected = target - dvec3(0.0, 1.0, 1.0).normalize() * (0.3 + 45.0 / 120.0);
    let found = frame.balls[0].center.as_dvec3();
    assert!(found.distance(expected) < 0.8 && (found - target).x.abs() < 1e-3, "{found}");
    assert!(((found - target).y - (found - target).z).abs() < 0.02, "{found} is off its line");
}

#[test]
fn a_recording_counts_only_the_lists_that_a_tick_changed() {
    let stack = Cubes::stack(3, material(1000.0, 0.0, 1000.0)).with(3, everywhere(10.0));
    let mut simulation = stack.run(1);
    let mut bytes_of_a_tick = || {
        let before = simulation.frame();
        simulation.step();
        simulation.frame().bytes_beyond(&before) - size_of::<Frame>()
    };
    // The hit gives three entries and three healths, and changes its own sum.
    let of_the_hit = 3 * size_of::<LedgerEntry>() + 3 * size_of::<f32>() + size_of::<Effect>();
    assert_eq!([(); 3].map(|()| bytes_of_a_tick()), [0, of_the_hit, 0]);
}
