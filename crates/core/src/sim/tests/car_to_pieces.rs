//! Crumpling vehicles that meet walls, slabs and rubble.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape::Sedan};

use super::{
    car_to_car::sedan_on_the_rig,
    scenes::{Scene, Thing},
    *,
};
use crate::{document::CrashFigure, sections::Location};

/// Its nose is 0.3 m from a wall at the origin.
fn sedan_at(speed: f64) -> Thing {
    Thing::vehicle(Sedan).at(0.0, 2.72, 0.0).driving(speed)
}

fn brick_wall() -> Thing {
    Thing::wall("Brick", dvec3(4.0, 0.22, 2.0), 200, false)
}

#[test]
fn an_unbreakable_wall_crushes_a_car_as_the_rigs_does() {
    let on_the_rig = sedan_on_the_rig(Thing::vehicle(Sedan), 50.0);
    let scene = Scene::of(&[sedan_at(50.0), brick_wall().into_scenery()]).run(0.6);
    for figure in [CrashFigure::DynamicCrush, CrashFigure::DeltaV] {
        let ratio = scene.figure(0, figure) / on_the_rig.figure(0, figure);
        assert!((0.9..1.1).contains(&ratio), "{figure:?} {ratio}");
    }
    assert_eq!(scene.impacts(0)[0].location(), Some(Location::Front));
}

#[test]
fn a_car_stops_against_a_brick_wall_at_walking_pace_and_goes_through_it_at_speed() {
    let slow = Scene::of(&[sedan_at(5.0), brick_wall()]).run(0.8);
    assert!(slow.now(0).momentum.y >= 0.0 && slow.pose(0).translation.y > 2.3);
    assert_eq!(slow.frame(1).totals.mass_loose, 0.0);

    let wide_wall = Thing::wall_on_a_footing("Brick", dvec3(8.0, 0.12, 2.4), 400);
    let fast = Scene::of(&[sedan_at(80.0), wide_wall]).run(1.0);
    assert!(fast.pose(0).translation.y < -2.3, "{:?}", fast.pose(0));
    assert!(fast.frame(1).totals.mass_loose < 0.3, "it leaves a hole, and the rest stands");
    assert!(fast.frame(1).totals.damage.by(Source::Object) > 0.0);
    assert_eq!(fast.impacts(0)[0].cause, Some(Source::Object));
    assert_eq!(fast.impacts(0)[0].location(), Some(Location::Front));
    let is_on_the_car = |center: &DVec3| {
        let on_the_car = fast.pose(0).to_asset(*center);
        on_the_car.abs().cmplt(dvec3(0.9, 2.3, 1.7)).all() && on_the_car.z > 0.8
    };
    assert!(fast.chunk_centers(1).iter().any(is_on_the_car));
    let energies = fast.energies();
    assert!(energies[1..].iter().all(|&energy| energy < energies[0]), "{energies:?}");
}

/// A car of 1.44 t that took a whole tonne along would keep 59 % of its speed.
#[test]
fn through_a_tonne_of_bricks_at_50_a_car_keeps_30_to_65_percent_of_its_speed() {
    // As wide as the car, and as high as its waist.
    let bricks = Thing::wall("Brick", dvec3(1.8, 0.2924, 1.0), 60, false);
    let scene = Scene::of(&[sedan_at(50.0), bricks]).run(0.4);
    assert!((scene.now(1).mass - 1000.0).abs() < 1.0);
    let kept = scene.now(0).kilometres_an_hour() / 50.0;
    assert!((0.3..=0.65).contains(&kept), "{kept}");
}

#[test]
fn a_car_and_a_block_in_the_air_keep_their_momentum() {
    let block = Thing::wall("Concrete", dvec3(1.0, 0.5, 0.5), 1, true).at(0.3, -0.15, 5.3);
    let scene = Scene::of(&[sedan_at(60.0).at(0.0, 2.72, 5.0), block]).run(0.3);
    let before = scene.momentum_at(Tick(0));
    let change = scene.momentum_at(Tick(18)) - before;
    assert!(change.length() < 0.01 * before.length(), "{change}");
    // Had the two stuck together, the block would have this speed.
    let together = 3.6 * before.length() / (scene.now(0).mass + scene.now(1).mass);
    assert!(-3.6 * scene.now(1).momentum.y / scene.now(1).mass > 0.8 * together);
    let energies = scene.energies();
    assert!(energies[1..].iter().all(|&energy| energy < energies[0]), "{energies:?}");
}

#[test]
fn a_slab_wakes_a_parked_car_dents_its_roof_and_comes_to_rest_on_it() {
    let slab = Thing::wall("Concrete", dvec3(1.4, 1.2, 0.2), 1, true).at(0.0, 0.35, 3.0);
    let scene = Scene::of(&[Thing::vehicle(Sedan), slab]).run(3.0);
    assert_eq!(scene.impacts(0)[0].location(), Some(Location::Top));
    assert!((1.1..1.52).contains(&scene.now(1).center.z), "{:?}", scene.now(1));
    assert!((0..2).all(|object| scene.now(object).momentum == DVec3::ZERO));
}

#[test]
fn a_brick_rides_on_the_bonnet() {
    let brick = Thing::wall("Brick", dvec3(0.22, 0.1, 0.07), 1, true).at(0.2, -1.6, 0.91);
    let scene = Scene::of(&[Thing::vehicle(Sedan).driving(20.0), brick.driving(20.0)]).run(1.5);
    let on_the_car = scene.pose(0).to_asset(scene.now(1).center);
    assert!(on_the_car.distance(dvec3(0.2, -1.6, 0.92)) < 0.08, "{on_the_car}");
}

#[test]
fn rubble_on_the_road_does_not_launch_a_car() {
    let brick = Thing::wall("Brick", dvec3(0.3, 0.2, 0.12), 1, true);
    let mut things = vec![sedan_at(70.0)];
    for row in 0..6_u8 {
        let y = -0.5 * f32::from(row);
        things.extend([-0.78, 0.0, 0.78].map(|x| brick.clone().at(x, y, 0.0)));
    }
    let scene = Scene::of(&things).run(0.8);
    let start = scene.mechanics[0][0].center.z;
    assert!(scene.mechanics[0].iter().all(|car| car.center.z < start + 0.05));
    assert!(scene.now(0).kilometres_an_hour() > 55.0, "{:?}", scene.now(0));
}

#[test]
fn a_car_rolls_over_fixed_scenery_as_over_the_ground() {
    let deck = Thing::wall("Concrete", dvec3(4.0, 20.0, 0.5), 60, false).into_scenery();
    let scene = Scene::of(&[sedan_at(30.0).at(0.0, 5.0, 0.5), deck]).run(1.0);
    assert!((scene.pose(0).translation.z - 0.5).abs() < 0.03, "{:?}", scene.pose(0));
    assert!(scene.now(0).kilometres_an_hour() > 29.0, "{:?}", scene.now(0));
    assert_eq!(scene.impacts(0), []);
}

#[test]
fn a_crumpling_car_pushes_and_breaks_a_fracturing_one() {
    let shape = BuiltIn::new(Sedan, Fracture::new(Pattern::Voronoi, 500));
    let rigid = Thing::built_in(shape, |family| family.body = BodyKind::Fracturing).turned(90.0);
    let scene = Scene::of(&[sedan_at(50.0).at(0.0, 3.6, 0.0), rigid]).run(0.5);
    let [striker, struck] = [0, 1].map(|object| scene.now(object).center.y);
    assert!(struck < -0.8 && striker > struck + 2.0, "{striker} {struck}");
    assert_eq!(scene.impacts(1)[0].location(), Some(Location::LeftCenter));
}

#[test]
fn the_number_of_threads_does_not_change_a_crash_of_several_objects() {
    let things =
        [sedan_at(70.0), brick_wall(), Thing::vehicle(Sedan).at(0.0, -1.6, 0.0).turned(90.0)];
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Scene::of(&things).run(0.3).simulation.hash())
    });
    assert_eq!(one, three);
}
