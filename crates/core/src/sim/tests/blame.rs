//! Which force each bond's damage is blamed on.

use blastlab_runtime::Reach;

use super::*;
use crate::document::{Projectile, Wind};

/// The damage that is blamed on each force.
fn damage(cubes: &Cubes, ticks: u32) -> Vec<f64> {
    cubes.run(ticks).frame().effects.iter().map(|effect| effect.damage).collect()
}

fn wind(speed: f64) -> Action {
    Action::Wind(Wind { direction: DVec3::X, speed, duration: 9.0 })
}

/// One cube on one bond, which holds a blow of 100 N·s.
fn post() -> Cubes {
    Cubes::cantilever(1, Material { stress_angular_factor: 0.0, ..material(100.0, 0.0, 1.0) })
}

#[test]
fn blows_in_one_tick_share_a_bond_as_each_would_load_it() {
    let struck = |first: f64, second: f64| {
        damage(
            &post().with(1, blow(ALOFT, DVec3::Y * first)).with(1, blow(ALOFT, DVec3::Y * second)),
            1,
        )
    };
    assert_close(&struck(900.0, 300.0), &[75.0, 25.0]);
    assert_close(&struck(900.0, 99.0), &[100.0, 0.0]);
    assert_close(&struck(90.0, 60.0), &[60.0, 40.0]);
    assert_close(&struck(99.0, 2.0), &[100.0, 0.0]);
}

#[test]
fn blows_on_the_two_ends_of_a_piece_each_answer_for_their_own_end() {
    for rules in [RuleSet::Documented, RuleSet::O3de] {
        let beam = Cubes::row(ALOFT, DVec3::X, 3, material(100.0, 0.0, 1.0)).anchored(1, DVec3::Z);
        let pulled = |left: f64, right: f64| {
            let beam = Cubes { rules, ..beam.clone() }.with(1, blow(ALOFT, DVec3::NEG_X * left));
            damage(&beam.with(1, blow(ALOFT + DVec3::X * 2.0, DVec3::X * right)), 3)
        };
        assert_close(&pulled(151.0, 150.0), &[100.0, 100.0]);
        assert_close(&pulled(20.0, 110.0), &[0.0, 100.0]);
    }
}

#[test]
fn a_breeze_is_not_blamed_for_a_gale_nor_for_the_weight() {
    let cube = Cubes::stack(1, material(1e4, 10.0, 1e4));
    // 31 m/s gives 11.772 a tick, and 40 m/s 19.6.
    assert_close(&damage(&cube.clone().with(1, wind(1.0)).with(1, wind(30.0)), 1), &[0.0, 11.772]);
    assert_close(&damage(&cube.clone().with(1, wind(20.0)).with(1, wind(20.0)), 1), &[9.8, 9.8]);

    let sagging = Cubes { self_weight: true, ..cube }.with(1, wind(1.0)).run(1);
    assert_eq!(sagging.frame().effects[0].damage, 0.0);
    assert_close(&[sagging.totals().damage.by(Source::Gravity)], &[163.5]);
}

#[test]
fn a_hit_answers_for_what_its_debris_breaks() {
    // The lamp's one bond is cut, and it falls on a shelf with two. A pellet grazes it on the way.
    let lamp = ALOFT + dvec3(1.0, 0.0, 3.0);
    let mut room = Cubes::cantilever(2, material(1000.0, 0.0, 1000.0));
    room.centers.push(lamp);
    let cut = ShockWave {
        center: lamp + DVec3::Z / 2.0,
        damage: 1e3,
        inner_radius: 0.1,
        outer_radius: 0.1,
        push: 0.0,
    };
    let pellet = Projectile {
        target: lamp - dvec3(0.0, 0.5, 0.5),
        direction: DVec3::Y,
        speed: 90.0,
        mass: 0.01,
        radius: 0.01,
    };
    let run = room
        .anchored(2, DVec3::Z)
        .with(1, Action::ShockWave(cut))
        .with(20, Action::Projectile(pellet))
        .run(60);
    assert_eq!(run.totals().damage.by(Source::Debris), 2000.0);
    assert_eq!(
        run.frame().effects.iter().map(|effect| (effect.damage, effect.reach)).collect::<Vec<_>>(),
        [(3000.0, Reach::Bonds), (0.0, Reach::Rubble)]
    );
}

#[test]
fn a_wind_does_not_take_over_a_piece_that_flies_against_it() {
    let column = Cubes::row(DVec3::Z / 2.0, DVec3::Z, 4, material(1000.0, 1e6, 1e6));
    let center = dvec3(1.0, 0.0, 3.5);
    let shove =
        ShockWave { center, damage: 1.0, inner_radius: 1.2, outer_radius: 1.3, push: 20_000.0 };
    let gust = Action::Wind(Wind { direction: DVec3::X, speed: 200.0, duration: 0.02 });
    let run = column.with(200, Action::ShockWave(shove)).with(230, gust).run(420);
    let (all, effects) = (run.totals().damage, run.frame().effects.clone());
    assert!(all.by(Source::Ground) > 0.0);
    assert_eq!((effects[0].damage, effects[1].damage), (all.total(), 0.0));
}

#[test]
fn a_push_that_harms_nothing_answers_for_the_fall_that_follows() {
    let column = Cubes::row(DVec3::Z / 2.0, DVec3::Z, 4, material(1000.0, 1e6, 1e6));
    let center = dvec3(-1.0, 0.0, 3.5);
    let shove =
        ShockWave { center, damage: 1.0, inner_radius: 1.2, outer_radius: 1.3, push: 4000.0 };
    for force in [Action::ShockWave(shove), wind(120.0)] {
        let run = column.clone().with(200, force).run(420);
        let all = run.totals().damage;
        assert!(all.by(Source::Ground) > 0.0);
        assert_eq!(run.frame().effects[0].damage, all.total());
    }
}

#[test]
fn a_force_has_landed_only_if_it_reached_a_chunk() {
    for rules in [RuleSet::Documented, RuleSet::O3de] {
        for (aside, reach) in [(0.0, Reach::Bonds), (9.0, Reach::Nothing)] {
            let point = ALOFT + dvec3(aside, -0.5, 0.0);
            let wave = ShockWave {
                center: point,
                damage: 1.0,
                inner_radius: 0.0,
                outer_radius: 0.1,
                push: 0.0,
            };
            let ball = Projectile {
                target: point,
                direction: DVec3::Y,
                speed: 9.0,
                mass: 1.0,
                radius: 0.1,
            };
            let cubes = Cubes { rules, ..post() }.with(1, Action::ShockWave(wave));
            let run =
                cubes.with(1, blow(point, DVec3::Y)).with(5, Action::Projectile(ball)).run(20);
            assert!(
                run.frame()
                    .effects
                    .iter()
                    .all(|effect| (effect.damage, effect.reach) == (0.0, reach))
            );
        }
    }
}

#[test]
fn a_hit_that_finds_every_bond_broken_has_tested_nothing() {
    let run = post()
        .with(1, blow(ALOFT, DVec3::Y * 900.0))
        .with(2, everywhere(9.0))
        .with(2, blow(ALOFT, DVec3::Y))
        .run(2);
    assert_eq!(
        run.frame().effects.iter().map(|effect| effect.reach).collect::<Vec<_>>(),
        [Reach::Bonds, Reach::Rubble, Reach::Rubble]
    );
}

#[test]
fn the_engines_late_break_under_weight_is_not_blamed_on_a_tap() {
    // With one sweep the stress creeps past 8000 in tick 3.
    let stack = Cubes {
        self_weight: true,
        iteration_cap: 0,
        rules: RuleSet::O3de,
        ..Cubes::stack(2, material(8000.0, 0.0, 1.0))
    };
    let run = stack.with(2, blow(DVec3::Z * 1.5, DVec3::X)).run(3);
    assert_eq!(
        (run.totals().damage.by(Source::Gravity), run.frame().effects[0].damage),
        (8000.0, 0.0)
    );
}
