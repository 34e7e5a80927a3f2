//! Bullets and shells, on cubes of 1 m and 1000 kg/m³ and on fractured walls.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};
use blastlab_runtime::{AtRest, Bullet, Destructible, ForceId, Hit, Reach, Settings, Shell};

use super::{vehicles::library, *};
use crate::{
    document::{AssetSource, Configuration, Scenario, Shot, Weapon, WeaponForce, WeaponIcon},
    sim::model::ObjectModel,
};

fn bullet(point: DVec3, direction: DVec3, damage: f64, penetration: f64) -> Bullet {
    Bullet {
        point,
        direction,
        damage,
        penetration,
        pellets: 1,
        spread: 0.0,
        distance: 10.0,
        impulse: 0.0,
    }
}

/// A bullet that enters a cantilever of five cubes at its free end, and flies towards the wall.
fn along_the_row(damage: f64, penetration: f64) -> Action {
    Action::Bullet(bullet(ALOFT + DVec3::X * 4.5, DVec3::NEG_X, damage, penetration))
}

/// A bullet across a cantilever, at one of its cubes.
fn at_cube(cube: u8, damage: f64) -> Bullet {
    bullet(ALOFT + DVec3::X * f64::from(cube), DVec3::Y, damage, 0.0)
}

fn row(health: f32, min: f32, max: f32) -> Cubes {
    Cubes::cantilever(5, material(health, min, max))
}

#[test]
fn a_bullet_reaches_every_bond_of_its_chunk_through_both_thresholds() {
    let lost = |cube, damage| {
        row(1000.0, 30.0, 80.0).with(1, Action::Bullet(at_cube(cube, damage))).lost(1)
    };
    assert_close(&lost(2, 30.0), &[0.0; 5]);
    assert_close(&lost(2, 50.0), &[0.0, 0.0, 50.0, 50.0, 0.0]);
    // The first bond is the anchor.
    assert_close(&lost(0, 500.0), &[80.0, 80.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_bullet_loses_its_damage_by_the_mass_that_it_crosses() {
    // Each cube takes 1 / 2.5 of the damage, and a bond between two struck cubes takes the larger amount.
    let shot = row(1000.0, 0.0, 1000.0).with(1, along_the_row(100.0, 2.5));
    assert_close(&shot.lost(1), &[0.0, 0.0, 20.0, 60.0, 100.0]);

    let mut twice_as_dense = shot.setup(1);
    twice_as_dense.parts[0].density = 2000.0;
    let mut run = Simulation::start(shot.asset().into(), twice_as_dense);
    run.step();
    assert_close(&[run.totals().damage.by(Source::Bullet)], &[100.0 + 20.0]);
}

#[test]
fn a_material_that_ignores_a_bullet_stops_it() {
    let mut shot = row(1000.0, 0.0, 1000.0).with(1, along_the_row(100.0, 1000.0));
    let soft = shot.materials[0].clone();
    shot.materials =
        vec![soft.clone(), soft.clone(), soft.clone(), material(2000.0, 100.0, 1000.0), soft];
    // The armour's two bonds have their weaker neighbours' material.
    assert_close(&shot.lost(1), &[0.0, 0.0, 0.0, 99.9, 100.0]);
}

#[test]
fn pellets_widen_a_shot_and_do_not_add_up() {
    // At 10 m, 2° is 0.35 m and stays on one cube. 5° is 0.87 m, and reaches both of its neighbours.
    let lost = |spread| {
        let shot = Bullet { pellets: 60, spread, ..at_cube(2, 100.0) };
        row(1000.0, 0.0, 1000.0).with(1, Action::Bullet(shot)).lost(1)
    };
    assert_close(&lost(2.0), &[0.0, 0.0, 100.0, 100.0, 0.0]);
    assert_close(&lost(5.0), &[0.0, 100.0, 100.0, 100.0, 100.0]);
}

#[test]
fn a_bullet_pushes_what_it_frees_within_the_speed_limit() {
    for (impulse, speed) in [(2000.0, 2.0), (1e6, 6.0)] {
        let shot = Action::Bullet(Bullet { impulse, ..at_cube(0, 100.0) });
        let run = Cubes::cantilever(1, material(100.0, 0.0, 100.0)).with(1, shot).run(30);
        let flown = f64::from(run.frame().poses[0].translation.y);
        assert!((flown - speed * 0.5).abs() < 0.03 * speed, "{flown} m by {impulse} N·s");
    }
}

#[test]
fn a_bullet_finds_a_piece_where_it_has_fallen_to() {
    // The last two cubes fall together, by 4.9 m in a second.
    let cut = Action::Bullet(at_cube(2, 1000.0));
    let effect_at = |drop: f64| {
        let shot = bullet(ALOFT + dvec3(4.0, 0.0, -drop), DVec3::Y, 100.0, 0.0);
        let cubes = row(1000.0, 0.0, 1000.0).with(1, cut.clone()).with(61, Action::Bullet(shot));
        let effect = cubes.run(61).frame().effects[1];
        (effect.reach, effect.damage)
    };
    assert_eq!(effect_at(0.0), (Reach::Nothing, 0.0));
    assert_eq!(effect_at(4.9), (Reach::Bonds, 100.0));
}

#[test]
fn a_bullet_goes_on_through_a_loose_chunk_with_all_of_its_damage() {
    let shot = along_the_row(100.0, 0.0);
    let cubes = row(100.0, 0.0, 100.0).with(1, shot.clone()).with(1, shot);
    assert_close(&cubes.lost(1), &[0.0, 0.0, 0.0, 100.0, 100.0]);
}

/// A shell that is aimed at the middle of a cantilever, along it, and so strikes its free end.
fn shell() -> Shell {
    Shell {
        point: ALOFT + DVec3::X * 2.0,
        direction: DVec3::NEG_X,
        damage: 500.0,
        penetration: 0.0,
        distance: 10.0,
        blast_damage: 400.0,
        inner_radius: 0.0,
        outer_radius: 4.0,
        push: 0.0,
    }
}

#[test]
fn a_shell_explodes_where_it_strikes_and_a_bond_takes_the_larger_amount() {
    // The blast is 4 / 20 m off the end, so the bonds are 5.2, 4.2, 3.2, 2.2 and 1.2 m from it.
    let shot = row(1000.0, 0.0, 1000.0).with(1, Action::Shell(shell()));
    assert_close(&shot.lost(1), &[0.0, 0.0, 80.0, 180.0, 500.0]);
    assert_close(&[shot.run(1).totals().damage.by(Source::Shell)], &[760.0]);
}

#[test]
fn a_shell_that_strikes_nothing_explodes_at_its_aim() {
    // The blast is 2 m over the last bond.
    let point = ALOFT + dvec3(3.5, 0.2, 2.0);
    let shot = Action::Shell(Shell { point, direction: DVec3::Y, ..shell() });
    assert_close(&row(1000.0, 0.0, 1000.0).with(1, shot).lost(1)[4..], &[200.0]);
}

#[test]
fn in_the_engine_a_bullet_is_one_call_and_a_shell_is_two() {
    let lost = |action| {
        let mut cubes = Cubes { rules: RuleSet::O3de, ..row(1000.0, 0.0, 1000.0) };
        cubes.materials[0].force_divider = 1e9;
        cubes.with(1, action).lost(1)
    };
    let buckshot = Bullet { pellets: 9, spread: 1.0, ..at_cube(2, 100.0) };
    assert_close(&lost(Action::Bullet(buckshot)), &[0.0, 0.0, 100.0, 100.0, 0.0]);
    // A call has one amount, so the bullet does not weaken on its way.
    assert_close(&lost(along_the_row(100.0, 2.5)), &[0.0, 0.0, 100.0, 100.0, 100.0]);
    assert_close(&lost(Action::Shell(shell())), &[0.0, 0.0, 80.0, 180.0, 500.0 + 280.0]);
}

#[test]
fn the_hits_until_the_first_piece_follow_from_the_material_on_any_cut() {
    // Wood has a Health of 1800, and both amounts are between its thresholds.
    let guns = [(WeaponForce::SHOTGUN, 4), (WeaponForce::RIFLE, 2)];
    let library = library();
    for pattern in Pattern::ALL {
        for (chunks, seed) in [(4, 1), (60, 2), (400, 3)] {
            let wall = BuiltIn::new(Shape::Wall, Fracture::new(pattern, chunks));
            let mut scenario = Scenario::of_asset(AssetSource::BuiltIn(wall), seed, &library);
            scenario.assign(library.by_name("Wood").unwrap());
            let setup = Setup::new(&scenario, &library, &Configuration::default()).unwrap();
            let asset = scenario.build_asset(&Progress::default()).unwrap();
            let model = ObjectModel::new(asset.into(), setup);

            let bounds = model.asset.bounds();
            for (gun, expected) in guns {
                // The middle is on a joint of the regular patterns.
                for place in [[0.5, 0.5], [0.02, 0.01], [0.31, 0.77], [0.9, 0.99]] {
                    let point = bounds.min + bounds.size() * dvec3(place[0], 0.0, place[1]);
                    let hit = gun.aimed(Shot { point, direction: DVec3::Y }).hit().unwrap();
                    let case = format!("{gun:?} at {place:?} of {chunks} {pattern:?}");
                    assert_eq!(hits_until_loose(&model, &hit), Some(expected), "{case}");
                }
            }
        }
    }
}

fn hits_until_loose(model: &ObjectModel, hit: &Hit) -> Option<u32> {
    let settings = Settings { self_weight: false, ..Settings::default() };
    let mut wall = Destructible::new(model.runtime_asset.clone(), settings);
    (1..=20).find(|_| {
        wall.hit(hit, ForceId::at(0), &AtRest);
        wall.instance().pieces().loose_share() > 1e-9
    })
}

#[test]
fn a_ray_is_tried_against_few_of_a_large_walls_chunks() {
    let wall = BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, 2000));
    let scenario = Scenario::of_asset(AssetSource::BuiltIn(wall), 1, &library());
    let asset = scenario.build_asset(&Progress::default()).unwrap();
    let direction = dvec3(0.2, 1.0, -0.1).normalize();
    let ray =
        blastlab_geometry::Ray { origin: asset.bounds().center() - direction * 5000.0, direction };

    let near = asset.shapes().chunks_near_ray(ray);
    let is_crossed = |&chunk: &ChunkId| !asset.chunk(chunk).shape().spans_inside(ray).is_empty();
    let crossed = Vec::from_iter(asset.chunk_ids().filter(is_crossed));
    assert!(!crossed.is_empty() && crossed.iter().all(|chunk| near.contains(chunk)));
    assert!(near.len() < 40, "{}", near.len());
}

#[test]
fn a_burst_lands_its_rounds_at_the_weapons_rate_of_fire() {
    let library = library();
    let ball = WeaponForce::Projectile { speed: 20.0, mass: 0.1, radius: 0.02 };
    let run_of = |force: WeaponForce| {
        // 600 rounds a minute are one in 6 ticks.
        let weapon = Weapon { rate_of_fire: 600.0, ..Weapon::new("Gun", WeaponIcon::Rifle, force) };
        let mut scenario = Scenario { duration: 1.0, ..Scenario::plain_wall(&library) };
        scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 8));
        scenario.assign(library.by_name("Cover").unwrap());
        scenario.self_weight = false;
        let shot = Shot { point: dvec3(0.3, -0.125, 1.0), direction: DVec3::Y };
        scenario.forces = vec![Force { rounds: 3, ..weapon.fired(0.5, shot) }];
        let configuration = Configuration { weapons: Some(vec![weapon]), ..Default::default() };
        Simulation::new(&scenario, &library, &configuration).unwrap()
    };

    let mut run = run_of(WeaponForce::RIFLE);
    let mut ticks_with_damage = Vec::new();
    for tick in 1..=60 {
        let before = run.totals().damage.by(Source::Bullet);
        run.step();
        if run.totals().damage.by(Source::Bullet) > before {
            ticks_with_damage.push(tick);
        }
    }
    assert_eq!(ticks_with_damage, [30, 36, 42]);

    let mut run = run_of(ball);
    while !run.is_finished() {
        run.step();
    }
    assert_eq!(run.frame().balls.len(), 3);
}
