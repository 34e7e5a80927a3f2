//! Crumpling vehicles that drive, and meet each other.

use blastlab_geometry::Shape::{Pickup, Sedan, Van};
use blastlab_runtime::GRAVITY;
use rayon::prelude::*;

use super::{
    scenes::{Scene, Thing},
    vehicles::crash,
    *,
};
use crate::{
    document::{CrashFigure, CrashKind},
    sections::Location,
};

/// A sedan into the rig's wall.
pub(super) fn sedan_on_the_rig(sedan: Thing, speed: f64) -> Scene {
    Scene::of(&[sedan.with(0.1, crash(CrashKind::Front, speed, 0.0))]).run(0.7)
}

/// The first 7 ticks of a crash may change the momentum of all by 1 % of what they brought, along
/// the `axes` that are 1. No tick may have more energy than the first.
#[track_caller]
fn assert_keeps_momentum_and_gains_no_energy(scene: &Scene, axes: DVec3) {
    let before = Tick(scene.impacts(0)[0].first.0 - 1);
    let brought: f64 =
        scene.mechanics.iter().map(|ticks| ticks[before.0 as usize].momentum.length()).sum();
    let change = scene.momentum_at(Tick(before.0 + 7)) - scene.momentum_at(before);
    assert!((change * axes).length() < 0.01 * brought, "{change} of {brought}");

    let energies = scene.energies();
    assert!(energies[1..].iter().all(|&energy| energy < energies[0]), "{energies:?}");
}

/// The Taurus of NHTSA test 7292 struck a parked one in this way. Their speeds changed by 54 and 50 km/h.
#[test]
fn an_offset_crash_into_a_parked_twin_at_113_changes_each_speed_by_45_to_60() {
    let sedan = Thing::vehicle(Sedan);
    // The noses overlap by half their width.
    let moving = sedan.clone().at(0.0, 5.5, 0.0).driving(113.0);
    let scene = Scene::of(&[moving, sedan.at(1.18, 0.0, 0.0).turned(187.0)]).run(0.5);
    for car in 0..2 {
        let delta_v = scene.figure(car, CrashFigure::DeltaV);
        assert!((45.0..=60.0).contains(&delta_v), "{delta_v}");
        assert_eq!(scene.impacts(car)[0].cause, Some(Source::Object));
    }
    // Across their way the tyres grip, and pass momentum on to the road.
    assert_keeps_momentum_and_gains_no_energy(&scene, DVec3::Y);
}

/// By symmetry, the plane between the two is a wall.
#[test]
fn twins_that_meet_head_on_each_crush_as_against_the_rigs_wall() {
    let sedan = Thing::vehicle(Sedan);
    let alone = sedan_on_the_rig(sedan.clone(), 50.0);
    let scene = Scene::of(&[
        sedan.clone().at(0.0, 2.6, 0.0).driving(50.0),
        sedan.at(0.0, -2.6, 0.0).turned(180.0).driving(50.0),
    ])
    .run(0.6);
    for car in 0..2 {
        for figure in [CrashFigure::DynamicCrush, CrashFigure::DeltaV] {
            let ratio = scene.figure(car, figure) / alone.figure(0, figure);
            assert!((0.85..1.15).contains(&ratio), "{figure:?} {ratio}");
        }
        assert_eq!(scene.impacts(car)[0].location(), Some(Location::Front));
    }
    assert_keeps_momentum_and_gains_no_energy(&scene, DVec3::ONE);
}

#[test]
fn unlike_cars_that_close_at_200_stay_out_of_each_other() {
    let [sedan, van, pickup] = [Sedan, Van, Pickup].map(Thing::vehicle);
    let coming = |car: &Thing, speed: f64| car.clone().at(0.0, 6.0, 0.0).driving(speed);
    let crashes = [
        [coming(&sedan, 100.0), pickup.clone().turned(180.0).driving(100.0)],
        [coming(&van, 200.0), sedan.clone().turned(90.0)],
        [coming(&sedan, 200.0), van.clone()],
    ];
    crashes.par_iter().for_each(|cars| {
        // In the air, because tyres that are pushed sideways give the road 1 % in a tenth of a second.
        let mut cars = cars.clone();
        cars.iter_mut().for_each(|car| car.setup.start.pose.translation.z = 2.0);
        let scene = Scene::of(&cars).run(0.4);
        assert_keeps_momentum_and_gains_no_energy(&scene, DVec3::ONE);
        // The striker is still behind. It may slide under the other, but has lost 95 % of its lead in speed.
        let [striker, struck] = [0, 1].map(|car| scene.now(car));
        assert!(striker.center.y - struck.center.y > 1.5, "{striker:?} {struck:?}");
        let gain = struck.momentum.y / struck.mass - striker.momentum.y / striker.mass;
        assert!(gain < 0.05 * 200.0 / 3.6, "{gain}");
    });
}

#[test]
fn each_car_of_a_t_bone_has_its_own_location_and_the_force_behind_the_striker_is_blamed() {
    let sedan = Thing::vehicle(Sedan);
    // A blast that harms nothing throws the first car. It does not reach the second.
    let push = ShockWave {
        center: dvec3(0.0, 8.0, 0.6),
        damage: 0.0,
        inner_radius: 4.0,
        outer_radius: 4.0,
        push: 8000.0,
    };
    let thrown = sedan.clone().at(0.0, 3.6, 0.0).with(0.05, Action::ShockWave(push.clone()));
    let scene = Scene::of(&[thrown, sedan.clone().turned(90.0)]).run(0.6);
    let struck = scene.frame(1);
    let by_the_other_car = struck.totals.damage.by(Source::Object);
    assert!(by_the_other_car > 0.0 && struck.effects[0].damage >= 0.999 * by_the_other_car);
    assert_eq!(scene.impacts(0)[0].location(), Some(Location::Front));
    assert_eq!(scene.impacts(1)[0].location(), Some(Location::LeftCenter));

    // No force is behind a car that only has a starting velocity.
    let far_blast = Action::ShockWave(ShockWave { center: dvec3(90.0, 0.0, 0.0), ..push });
    let driven = sedan.clone().at(0.0, 3.6, 0.0).driving(40.0).with(0.05, far_blast);
    let struck = Scene::of(&[driven, sedan.turned(90.0)]).run(0.4).frame(1);
    assert!(struck.totals.damage.by(Source::Object) > 0.0 && struck.effects[0].damage == 0.0);
}

#[test]
fn a_car_coasts_along_its_heading_unharmed_and_skids_across_it() {
    let sedan = Thing::vehicle(Sedan).at(30.0, -20.0, 0.0).turned(35.0).driving(50.0);
    let scene = Scene::of(std::slice::from_ref(&sedan)).run(1.0);
    // Tyres take 1 to 2 % of g, which is 0.35 to 0.7 km/h in a second.
    assert!((49.3..49.65).contains(&scene.now(0).kilometres_an_hour()), "{:?}", scene.now(0));
    assert_eq!(scene.impacts(0), []);

    let sideways = Scene::of(&[sedan.turned(125.0)]).run(0.5);
    let skidded = 50.0 - 3.6 * 0.7 * GRAVITY.length() * 0.5;
    assert!((sideways.now(0).kilometres_an_hour() - skidded).abs() < 1.0, "{:?}", sideways.now(0));
}

#[test]
fn a_parked_car_is_pushed_away_and_wrecks_come_to_rest() {
    let sedan = Thing::vehicle(Sedan);
    let scene = Scene::of(&[sedan.clone().at(0.0, 4.7, 0.0).driving(5.0), sedan.clone()]).run(1.0);
    // Equal masses share the speed, unless they bounce. Braked, the parked one would go 4 cm.
    let speed = scene.now(1).kilometres_an_hour();
    assert!((2.0..5.0).contains(&speed) && scene.pose(1).translation.y < -0.4, "{speed}");

    // After a second of rolling, 30 km/h are braked away in 1.2 s.
    let scene = Scene::of(&[sedan.clone().at(0.0, 4.7, 0.0).driving(60.0), sedan]).run(3.5);
    assert!((0..2).all(|car| scene.now(car).momentum == DVec3::ZERO));
}

#[test]
fn the_rig_crashes_a_car_alike_wherever_it_stands_and_leaves_the_next_one_parked() {
    let sedan = Thing::vehicle(Sedan);
    let at_home = sedan_on_the_rig(sedan.clone(), 40.0);
    let placed = sedan.clone().at(-40.0, 25.0, 0.0).turned(70.0);
    let scene = Scene::of(&[placed.with(0.1, crash(CrashKind::Front, 40.0, 0.0)), sedan]).run(0.7);
    let ratio = scene.impacts(0)[0].damage() / at_home.impacts(0)[0].damage();
    assert!((ratio - 1.0).abs() < 0.02, "{ratio}");
    assert_eq!(scene.impacts(0)[0].location(), Some(Location::Front));
    assert_eq!(scene.pose(1), Default::default());
}
