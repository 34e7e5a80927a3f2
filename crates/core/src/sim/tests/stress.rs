//! Stress damage from impacts.

use super::*;
use crate::document::Projectile;

fn sturdy() -> Material {
    material(10_000.0, 0.0, 1.0)
}

/// A cube held by four world bonds, with J = 1000 at `offset` from its centre, and D = 10.
fn held_cube(material: Material, offset: f64) -> Cubes {
    let cube = Cubes::row(ALOFT, DVec3::X, 1, Material { force_divider: 10.0, ..material });
    let faces = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
    let cube = faces.into_iter().fold(cube, |cube, face| cube.anchored(0, face));
    cube.with(1, blow(ALOFT + DVec3::X * offset, DVec3::Y * 1000.0))
}

fn struck_cantilever(material: Material) -> Cubes {
    Cubes::cantilever(3, material).with(1, blow(ALOFT + DVec3::X * 2.0, DVec3::NEG_Z * 600.0))
}

#[test]
fn stress_is_the_impulse_over_divider_and_bonds() {
    assert_close(&held_cube(sturdy(), 0.0).stress(), &[25.0; 4]);
    let doubled = Material { stress_linear_factor: 2.0, ..sturdy() };
    assert_close(&held_cube(doubled, 0.0).stress(), &[50.0; 4]);
}

#[test]
fn stress_must_exceed_health_and_else_changes_nothing() {
    assert_eq!(held_cube(material(25.0, 0.0, 1.0), 0.0).lost(5), [0.0; 4]);
    let totals = held_cube(material(24.9, 0.0, 1.0), 0.0).run(1).totals();
    assert_eq!(totals.bonds_broken, 4);
    assert_close(&[totals.damage.by(Source::Impulse)], &[4.0 * 24.9]);
}

#[test]
fn the_thresholds_play_no_part_in_stress() {
    assert_eq!(held_cube(material(24.9, 1e6, 1e6), 0.0).run(1).totals().bonds_broken, 4);
    assert_eq!(held_cube(material(24.9, 0.0, 0.0), 0.0).run(1).totals().bonds_broken, 4);
}

#[test]
fn stress_is_compared_with_the_health_that_is_left() {
    let cube = held_cube(material(30.0, 0.0, 100.0), 0.0);
    assert_eq!(cube.clone().with(1, everywhere(5.0)).run(1).totals().bonds_broken, 0);
    assert_eq!(cube.with(1, everywhere(6.0)).run(1).totals().bonds_broken, 4);
}

#[test]
fn an_impact_off_centre_adds_its_moment() {
    let material = Material { stress_angular_factor: 0.5, ..sturdy() };
    assert_close(&held_cube(material, 0.2).stress(), &[27.5; 4]);
}

#[test]
fn a_cantilever_carries_shear_and_bending() {
    assert_close(&struck_cantilever(sturdy()).stress(), &[1050.0, 750.0, 900.0]);
    let no_bending = Material { stress_angular_factor: 0.0, ..sturdy() };
    assert_close(&struck_cantilever(no_bending).stress(), &[300.0, 300.0, 600.0]);
}

#[test]
fn a_free_body_takes_up_part_of_the_impulse_by_moving() {
    let row = Cubes::row(ALOFT, DVec3::X, 3, sturdy()).with(1, blow(ALOFT, DVec3::X * 300.0));
    assert_close(&row.stress(), &[300.0, 100.0]);
}

#[test]
fn a_free_body_takes_up_part_of_the_moment_by_turning() {
    // Two cubes, struck across the row at the first one's centre with J = 1000. Their inertia is
    // 2500/3, so they spin at 0.6 rad/s and the second cube moves at 0.5 - 0.3 m/s: P = 200.
    // It needs a moment of 100 to turn, which P supplies at an arm of 0.5 m, leaving Q = 0.
    let only_bending = Material { stress_linear_factor: 0.0, ..sturdy() };
    let pair = Cubes::row(ALOFT, DVec3::X, 2, only_bending);
    assert_close(&pair.clone().with(1, blow(ALOFT, DVec3::Y * 1000.0)).stress(), &[0.0]);

    // With a third cube the inertia is 2500 and
    // the spin 0.4 rad/s, so the last cube needs P = 1000/3 - 400 and Q = 400/6 + 200/6.
    let mut three = pair.with(1, blow(ALOFT, DVec3::Y * 1000.0));
    three.centers.push(ALOFT + DVec3::X * 2.0);
    assert_close(&three.stress()[1..], &[100.0]);
}

#[test]
fn zero_iterations_turn_stress_off() {
    let cubes = Cubes { iteration_cap: 0, ..struck_cantilever(material(1.0, 0.0, 1.0)) };
    assert_eq!(cubes.run(2).totals().bonds_broken, 0);
}

#[test]
fn the_solver_reports_when_the_cap_cut_it_short() {
    let long = Cubes::cantilever(40, material(1e9, 0.0, 1.0));
    let long = long.with(1, blow(ALOFT + DVec3::X * 39.0, DVec3::Z * 600.0));
    let full = long.run(1).totals().solver;
    assert!(full.ticks_cut_short == 0 && full.residual < 1e-3 && full.iterations > 2, "{full:?}");
    let capped = Cubes { iteration_cap: 2, ..long }.run(1).totals().solver;
    assert!(capped.ticks_cut_short == 1 && capped.residual > 1e-3 && capped.iterations == 2);
}

#[test]
fn a_projectile_delivers_its_momentum_at_its_time() {
    for (speed, mass, radius) in [(8.0, 125.0, 0.2), (40.0, 25.0, 0.1), (800.0, 1.25, 0.01)] {
        let target = ALOFT - DVec3::Y / 2.0;
        let ball = Projectile { target, direction: DVec3::Y, speed, mass, radius };
        let mut cube = held_cube(Material { stress_angular_factor: 0.0, ..sturdy() }, 0.0);
        cube.forces.clear();
        let cube = cube.with(30, Action::Projectile(ball));
        let stress = |ticks| f64::from(cube.run(ticks).frame().stress[0]) * 10_000.0;
        assert_eq!(stress(28), 0.0, "at {speed} m/s");
        assert!((stress(31) / 25.0 - 1.0).abs() < 0.03, "{} at {speed} m/s", stress(31));
    }
}

#[test]
fn landing_is_an_impact_and_resting_is_not() {
    // Two cubes, one on the other, dropped 1.25 m: they land at 4.95 m/s, so J = 9900.
    let dropped = |height: f64, health: f32| {
        let material = Material { stress_angular_factor: 0.0, ..material(health, 0.0, 1.0) };
        Cubes::row(DVec3::Z * (0.5 + height), DVec3::Z, 2, material).run(120).totals()
    };
    assert_eq!(dropped(1.25, 10_800.0).bonds_broken, 0);
    assert_eq!(dropped(1.25, 9000.0).damage.by(Source::Ground), 9000.0);
    // At rest the ground pushes with 327 N·s a tick, which is far more than this Health.
    assert_eq!(dropped(0.0, 1.0).bonds_broken, 0);
}

#[test]
fn falling_debris_breaks_what_it_lands_on() {
    let mut shelf = Cubes::cantilever(2, material(1000.0, 0.0, 1.0));
    shelf.centers.push(ALOFT + dvec3(1.0, 0.0, 3.0));
    assert_eq!(shelf.run(30).totals().bonds_broken, 0);
    assert_eq!(shelf.run(60).totals().damage.by(Source::Debris), 2000.0);
}
