//! Objects that are placed in a scene: what stays the same, and what they do to each other.

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Progress, Shape};
use blastlab_runtime::{BondId, Bullet, Pose, Shell};
use glam::Quat;

use super::{vehicles::library, *};
use crate::{
    document::{Family, Placement, Scenario, SceneObject, Wind},
    sim::{AssetCache, Frame, Keep, PlacedAsset, SceneRecording, Start},
};

fn placed(cubes: &Cubes, ticks: u32, position: DVec3, velocity: DVec3) -> PlacedAsset {
    let pose = Pose { translation: position.as_vec3(), rotation: Quat::IDENTITY };
    let setup = Setup { start: Start { pose, velocity }, ..cubes.setup(ticks) };
    PlacedAsset { asset: cubes.asset().into(), setup }
}

fn last_frames(objects: Vec<PlacedAsset>) -> Vec<Frame> {
    let mut simulation = Simulation::of_scene(objects);
    while !simulation.is_finished() {
        simulation.step();
    }
    simulation.frames()
}

fn wall(chunks: u32) -> SceneObject {
    let shape = BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, chunks));
    SceneObject::of(Family::of_shape(shape, &library()))
}

fn objects_of(scenario: &Scenario) -> Result<Vec<PlacedAsset>, String> {
    let setups = Setup::of_each(scenario, &library(), &Default::default()).unwrap();
    let objects = AssetCache::default().place(scenario, setups, &Progress::default());
    objects.map_err(|error| error.to_string())
}

#[test]
fn a_wall_takes_the_same_damage_from_hits_and_wind_wherever_it_stands() {
    let run_at = |placement: Placement| {
        let pose = placement.pose();
        let (point, direction) = (dvec3(1.0, -0.125, 1.6), DVec3::Y);
        let (point, direction) = (pose.to_world(point), pose.turn_to_world(direction));
        let center = pose.to_world(dvec3(-1.5, -0.3, 1.5));
        let actions = [
            Action::Wind(Wind { direction, speed: 60.0, duration: 1.0 }),
            Action::Bullet(Bullet { point, direction, ..bullet(3000.0, 0.5) }),
            Action::ShockWave(ShockWave {
                center,
                damage: 14000.0,
                inner_radius: 0.5,
                outer_radius: 1.2,
                push: 0.0,
            }),
        ];
        let mut scenario = Scenario::plain_wall(&library());
        scenario.objects = vec![SceneObject { placement, ..wall(100) }];
        scenario.forces = actions.map(|action| Force::new(0.02, action)).into();
        scenario.duration = 0.04;
        let watch = |_: &SceneRecording| std::ops::ControlFlow::<()>::Continue(());
        let (run, _) = SceneRecording::run(objects_of(&scenario).unwrap(), Keep::Every, watch);
        run.objects[0].latest().clone()
    };
    let home = run_at(Placement::default());
    let away =
        run_at(Placement { position: dvec3(40.0, -25.0, 0.0), turn: 117.0, ..Default::default() });

    assert!(home.totals.bonds_broken > 0 && home.totals.damage.by(Source::Bullet) > 0.0);
    assert_eq!(away.totals.bonds_broken, home.totals.bonds_broken);
    assert!((away.totals.cover_left.unwrap() - home.totals.cover_left.unwrap()).abs() < 0.005);
    let largest_load = home.load.iter().copied().fold(0.0, f32::max);
    for bond in 0..home.health.len() {
        assert!((away.health[bond] - home.health[bond]).abs() < 1e-3, "bond {bond}");
        assert!((away.load[bond] - home.load[bond]).abs() < 1e-3 * largest_load, "bond {bond}");
    }
}

fn bullet(damage: f64, penetration: f64) -> Bullet {
    let (point, direction) = (DVec3::Z / 2.0, DVec3::X);
    let (pellets, spread, distance, impulse) = (1, 0.0, 10.0, 0.0);
    Bullet { point, direction, damage, penetration, pellets, spread, distance, impulse }
}

/// The damage to three anchored cubes in a row along X, which are listed far, near, middle. Each is 1 m
/// of water's density, and has one bond.
fn damage_in_a_row(action: Action, middle_is_scenery: bool) -> [f64; 3] {
    let post = Cubes::stack(1, material(1e6, 0.0, 1e6)).with(1, action);
    let mut posts = [6.0, 0.0, 3.0].map(|x| placed(&post, 1, DVec3::X * x, DVec3::ZERO));
    posts[2].setup.is_scenery = middle_is_scenery;
    let frames = last_frames(posts.into());
    [1, 2, 0].map(|index| frames[index].totals.damage.total())
}

#[test]
fn a_bullet_reaches_each_object_with_what_the_nearer_ones_have_left() {
    let shot = |penetration| Action::Bullet(bullet(1000.0, penetration));
    assert_eq!(damage_in_a_row(shot(0.5), false), [1000.0, 0.0, 0.0]);
    assert_eq!(damage_in_a_row(shot(4.0), false), [1000.0, 750.0, 500.0]);
    assert_eq!(damage_in_a_row(shot(4.0), true), [1000.0, 0.0, 0.0]);
}

#[test]
fn a_shell_explodes_once_at_the_first_object_and_its_blast_reaches_the_others() {
    let shell = Shell {
        point: dvec3(6.0, 0.0, 0.5),
        direction: DVec3::X,
        damage: 900.0,
        penetration: 0.0,
        distance: 20.0,
        blast_damage: 500.0,
        inner_radius: 4.0,
        outer_radius: 5.0,
        push: 0.0,
    };
    assert_eq!(damage_in_a_row(Action::Shell(shell), false), [900.0, 500.0, 0.0]);
}

#[test]
fn a_crate_that_rests_on_a_shelf_loads_its_bonds_with_its_weight() {
    let weighty = |cubes: Cubes| Cubes { self_weight: true, ..cubes };
    let shelf = weighty(Cubes::cantilever(2, material(1e9, 1e8, 1e9)));
    let crate_ = weighty(Cubes::row(ALOFT, DVec3::X, 1, material(1e9, 1e8, 1e9)));
    let load_on_the_wall = |position: DVec3| {
        let objects = [(&shelf, DVec3::ZERO), (&crate_, position)];
        let objects = objects.map(|(cubes, position)| placed(cubes, 240, position, DVec3::ZERO));
        f64::from(last_frames(objects.into())[0].load[BondId::at(0).index()])
    };

    // A load is the impulse of one tick.
    let weight_of_a_cube = 1000.0 * 9.81 * Tick::SECONDS;
    let (with_crate, without) = (dvec3(1.0, 0.0, 1.0), dvec3(1.0, 5.0, 1.0));
    assert!((load_on_the_wall(without) / weight_of_a_cube - 2.0).abs() < 1e-3);
    let loaded = load_on_the_wall(with_crate) / weight_of_a_cube;
    assert!((loaded - 3.0).abs() < 0.06, "{loaded}");
}

#[test]
fn a_thrown_object_breaks_a_post_but_not_one_that_is_scenery() {
    let weak = material(100.0, 0.0, 100.0);
    let post = Cubes::row(ALOFT, DVec3::Z, 1, weak.clone()).anchored(0, DVec3::Z);
    let block = Cubes::row(ALOFT, DVec3::X, 1, weak);
    for is_scenery in [false, true] {
        let mut target = placed(&post, 20, DVec3::ZERO, DVec3::ZERO);
        target.setup.is_scenery = is_scenery;
        let thrown = placed(&block, 20, DVec3::NEG_X * 2.0, DVec3::X * 20.0);
        let frames = last_frames(vec![target, thrown]);

        assert_eq!(frames[0].totals.bonds_broken, usize::from(!is_scenery));
        assert_eq!(frames[0].poses[0] == Pose::default(), is_scenery);
        let block_x = frames[1].poses[0].to_world(ALOFT).x;
        assert_eq!(block_x < -0.9, is_scenery, "{block_x}");
    }
}

#[test]
fn copies_share_a_fracture_and_an_untouched_one_keeps_its_lists() {
    let mut scenario = Scenario::plain_wall(&library());
    scenario.objects = vec![wall(40)];
    scenario.add_clear_of_others(vec![wall(40)]);
    scenario.duration = 0.5;
    let center = dvec3(-2.0, -0.3, 2.5);
    let blast = ShockWave { center, damage: 1e5, inner_radius: 1.0, outer_radius: 1.0, push: 2e3 };
    scenario.forces = vec![Force::new(0.1, Action::ShockWave(blast))];

    let objects = objects_of(&scenario).unwrap();
    assert!(Arc::ptr_eq(&objects[0].asset, &objects[1].asset));
    let watch = |_: &SceneRecording| std::ops::ControlFlow::<()>::Continue(());
    let (run, _) = SceneRecording::run(objects, Keep::Every, watch);
    let [struck, untouched] = &run.objects[..] else { panic!() };
    assert!(struck.latest().totals.pieces > 1);
    let (first, last) = (untouched.frame(Tick(1)), untouched.latest());
    assert!(Arc::ptr_eq(&first.poses, &last.poses) && Arc::ptr_eq(&first.health, &last.health));
}

#[test]
fn objects_may_touch_but_not_overlap_unless_both_are_scenery() {
    let with_second_at = |position: DVec3, turn: f64, fixed_count: usize| {
        let mut scenario = Scenario::plain_wall(&library());
        scenario.objects = vec![wall(30)];
        let placement = Placement { position, turn, ..Default::default() };
        scenario.add_object(SceneObject { placement, ..wall(30) });
        for object in &mut scenario.objects[..fixed_count] {
            object.is_fixed = true;
        }
        objects_of(&scenario).err()
    };
    // The walls are 6 m long and 0.25 m thick.
    assert_eq!(with_second_at(DVec3::X * 6.0, 0.0, 0), None);
    assert_eq!(with_second_at(dvec3(3.125, 0.0, 0.0), 90.0, 0), None);
    // The boxes round these two overlap, but the walls do not.
    assert_eq!(with_second_at(dvec3(4.5, 0.0, 0.0), 45.0, 0), None);

    let message = with_second_at(DVec3::X * 5.8, 0.0, 0).unwrap();
    assert!(message.starts_with("Wall 2 overlaps Wall near ("), "{message}");
    assert!(with_second_at(DVec3::ZERO, 0.0, 0).is_some());
    assert!(with_second_at(DVec3::ZERO, 90.0, 1).is_some());
    assert_eq!(with_second_at(DVec3::ZERO, 90.0, 2), None);
}
