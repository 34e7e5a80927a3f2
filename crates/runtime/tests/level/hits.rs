//! Shots, weight, wind and the level's budget.

use blastlab_runtime::{
    glam::{DQuat, DVec3, dvec3, uvec3},
    *,
};

use crate::game::*;

#[test]
fn three_shots_of_forty_free_a_chunk_of_a_hundred_and_throw_it_through_the_wall() {
    let (mut game, wall) =
        Game::with(&cubes(uvec3(3, 1, 3), with_health(100.0), WEIGHTLESS), Transform::default());
    let at_the_middle = shot(dvec3(0.0, 1.5, 0.5), DVec3::NEG_Z);
    let events = game.fire(wall, " gun", at_the_middle);
    let [LevelEvent::Damaged { spot, lost }] = events.as_slice() else { panic!("{events:?}") };
    assert!(spot.point.distance(at_the_middle.point) < 1e-9);
    assert_eq!(*lost, 4.0 * 40.0);
    game.fire(wall, "Gun", at_the_middle);
    assert!(game.level.is_whole(wall).unwrap());

    let events = game.fire(wall, "Gun", at_the_middle);
    assert_eq!(events.iter().filter(|event| matches!(event, LevelEvent::Broke { .. })).count(), 4);
    assert!((game.level.mass_loose(wall).unwrap() - 1.0 / 9.0).abs() < 1e-12);
    let middle = PieceHandle { object: wall, chunk: ChunkId::at(4) };
    let body = &game.bodies[&middle];
    assert!(body.mass.center.distance(dvec3(0.0, 1.5, 0.0)) < 1e-9);
    assert!(body.velocity.normalize().distance(DVec3::NEG_Z) < 1e-6);

    // The chunk passes through the wall until it is out, and then collides again.
    assert_eq!(game.passing[&middle], [ChunkId::at(0)]);
    while !game.passing[&middle].is_empty() {
        game.step(Tick::SECONDS);
    }
    assert!((-1.2..=-1.0).contains(&game.bodies[&middle].transform.position.z));
}

#[test]
fn a_placed_and_turned_copy_takes_the_same_damage() {
    let asset = glass();
    let far =
        Transform { position: dvec3(800.0, 35.0, -2000.0), rotation: DQuat::from_rotation_y(2.2) };
    let [here, there] = [Transform::default(), far].map(|placement| {
        let (mut game, wall) = Game::with(&asset, placement);
        for (weapon, point) in [("Shotgun", dvec3(-1.0, 1.0, 0.1)), ("Rifle", dvec3(1.3, 2.0, 0.1))]
        {
            game.fire(
                wall,
                weapon,
                shot(placement.apply(point), placement.rotation * DVec3::NEG_Z),
            );
        }
        (game.healths(wall), game.pieces())
    });
    assert!(here.1.len() > 1);
    assert_eq!(here.1, there.1);
    assert!(here.0.iter().zip(there.0).all(|(first, second)| (first - second).abs() < 1e-3));
}

#[test]
fn a_player_between_two_walls_hits_the_one_in_front() {
    // A row of five cubes along the shot. Taking the middle three away leaves two walls and a room.
    let (mut game, row) =
        Game::with(&cubes(uvec3(5, 1, 1), with_health(100.0), WEIGHTLESS), Transform::default());
    game.level.set_budget(LevelBudget { most_moving: 0, most_pieces: 0 });
    game.hit(row, &blast(dvec3(0.0, 0.5, 0.0), 100.0, 1.6));
    assert_eq!(game.pieces(), [[ChunkId::at(0)], [ChunkId::at(4)]]);

    let landing_of = |game: &mut Game, shot: Shot| match game.fire(row, "Gun", shot).as_slice() {
        [LevelEvent::Damaged { spot, .. }] => spot.point.x,
        other => panic!("{other:?}"),
    };
    let at_the_inside = shot(dvec3(1.5, 0.5, 0.0), DVec3::X);
    assert!((landing_of(&mut game, at_the_inside) - 1.5).abs() < 1e-9);
    let from_outside = Shot { distance: Some(10.0), ..at_the_inside };
    assert!((landing_of(&mut game, from_outside) + 2.5).abs() < 1e-9);
}

#[test]
fn weight_wears_by_the_second_whatever_the_hosts_rate() {
    // The anchor bears 1000 kg, which is 163.5 N·s in each tick and 9810 in a second.
    let asset = cubes(uvec3(1, 1, 1), with_health(20_000.0), Settings::default());
    for rate in [24_u32, 60, 144] {
        let (mut game, cube) = Game::with(&asset, Transform::default());
        for _ in 0..rate {
            game.step(f64::from(1.0 / rate as f32));
        }
        assert!((game.healths(cube)[0] - 10_190.0).abs() < 0.1, "{rate}");
    }
}

#[test]
fn a_wind_wears_what_it_blows_on_until_it_stops() {
    // 50 m/s on 1 m² is 0.5 × 1.225 × 1.2 × 50² = 1837.5 N.
    let asset = cubes(uvec3(1, 1, 1), with_health(2000.0), WEIGHTLESS);
    let (mut game, cube) = Game::with(&asset, Transform::default());
    game.level.set_wind(cube, dvec3(0.0, 0.0, 50.0)).unwrap();
    game.apply();
    game.step(1.0);
    game.level.set_wind(cube, DVec3::ZERO).unwrap();
    game.apply();
    game.step(1.0);
    assert!((game.healths(cube)[0] - 162.5).abs() < 0.1);
    assert!(game.level.is_idle());
}

#[test]
fn a_leaning_copy_bears_its_weight_sideways() {
    // Two columns side by side pass nothing to each other while they are upright. On their side, each
    // helps the other to resist bending, through the bonds between them.
    let asset = cubes(uvec3(2, 1, 2), with_health(1e9), Settings::default());
    let bond_between = |placement: Transform| {
        let (game, pair) = Game::with(&asset, placement);
        let instance = game.level.instance(pair).unwrap();
        let bond = instance
            .graph()
            .bond_ids()
            .find(|&bond| instance.graph().bond(bond).normal == DVec3::X);
        instance.bonds().loads()[bond.unwrap().index()]
    };
    assert!(bond_between(Transform::default()) < 1e-3);
    let on_its_end = Transform { rotation: DQuat::from_rotation_z(1.5), ..Transform::default() };
    assert!(bond_between(on_its_end) > 10.0);
}

#[test]
fn untouched_copies_share_their_state_and_leave_the_level_idle() {
    let asset = glass();
    let mut game = Game::default();
    let walls =
        Vec::from_iter((0..50).map(|_| game.level.add(&asset, Transform::default()).unwrap()));
    game.apply();
    assert!(game.level.is_idle() && game.step(Tick::SECONDS).is_empty());

    game.fire(walls[0], "Rocket", shot(DVec3::Y, DVec3::NEG_Z));
    let instance_of = |index: usize| game.level.instance(walls[index]).unwrap();
    assert!(std::ptr::eq(instance_of(1), instance_of(49)));
    assert!(
        instance_of(0).bonds().broken_count() > 0 && instance_of(1).bonds().broken_count() == 0
    );

    // Once the debris is asleep, and the weight has done what it does, there is no more to do.
    for _ in 0..5 {
        game.bodies.values_mut().for_each(|body| body.is_awake = false);
        game.step(1.0);
    }
    assert!(game.level.is_idle());
}

#[test]
fn a_seam_shows_only_once_it_has_opened() {
    let asset = glass();
    let (mut game, wall) = Game::with(&asset, Transform::default());
    let shown_seams = |game: &Game| {
        let seams = game
            .joints
            .keys()
            .filter_map(|&(_, joint)| (joint as usize).checked_sub(asset.chunk_count()));
        Vec::from_iter(seams.map(|seam| asset.contents().seams[seam]))
    };
    assert!(shown_seams(&game).is_empty());

    let bond =
        asset.contents().rules.graph().bonds().iter().rfind(|bond| bond.other.is_some()).unwrap();
    game.hit(wall, &blast(asset.asset_to_model().apply(bond.centroid), 1e9, 1e-3));
    assert_eq!(game.pieces().len(), 1);
    let (near, far) = (bond.chunk, bond.other.unwrap());
    let mut shown = shown_seams(&game);
    shown.sort();
    assert_eq!(shown, [[near.min(far), near.max(far)], [near.max(far), near.min(far)]]);
}

#[test]
fn the_levels_budget_counts_the_debris_of_all_objects() {
    let asset = cubes(uvec3(2, 1, 2), with_health(100.0), WEIGHTLESS);
    let (mut game, first) = Game::with(&asset, Transform::default());
    let second = game.level.add(&asset, Transform::default()).unwrap();
    game.level.set_budget(LevelBudget { most_moving: 3, most_pieces: 100 });

    // The first loses its anchors and falls whole. The second falls into four cubes, which are smaller.
    for x in [-0.5, 0.5] {
        game.hit(first, &blast(DVec3::X * x, 100.0, 0.1));
    }
    let events = game.hit(second, &blast(DVec3::Y, 100.0, 5.0));
    assert_eq!(
        events.iter().filter(|event| matches!(event, LevelEvent::Retired { .. })).count(),
        2
    );
    assert_eq!(game.loose_count(), 3);
    assert_eq!(game.bodies.keys().filter(|piece| piece.object == first).count(), 1);
    assert_eq!(game.level.mass_loose(second).unwrap(), 1.0);
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let asset = cubes(uvec3(1, 1, 2), with_health(100.0), WEIGHTLESS);
    let (mut game, column) = Game::with(&asset, Transform::default());
    let gone = game.level.add(&asset, Transform::default()).unwrap();
    assert_eq!(
        game.level.advance(&Step { seconds: 0.01, ..Step::default() }),
        Err(LevelError::EventsNotTaken)
    );
    game.level.remove(gone).unwrap();
    game.apply();

    let level = &mut game.level;
    let sound = shot(DVec3::Y, DVec3::X);
    assert_eq!(level.fire(gone, "Gun", sound), Err(LevelError::UnknownObject(gone)));
    let unknown = level.fire(column, "Axe", sound).unwrap_err().to_string();
    assert_eq!(unknown, r#"There is no weapon "Axe"; the asset has ["Gun"]"#);

    let piece = PieceHandle { object: column, chunk: ChunkId::at(0) };
    let motion = PieceMotion {
        piece,
        transform: Transform::default(),
        velocity: DVec3::ZERO,
        spin: DVec3::ZERO,
    };
    let contact = |side| Contact {
        sides: [Touched::World, side],
        point: DVec3::ZERO,
        normal: DVec3::Y,
        depth: 0.0,
    };
    let step = Step { seconds: 0.01, ..Step::default() };
    let not_the_lowest =
        PieceMotion { piece: PieceHandle { chunk: ChunkId::at(1), ..piece }, ..motion };
    let stale = |chunk| Err(LevelError::StaleChunk(column, ChunkId::at(chunk)));
    assert_eq!(level.advance(&Step { pieces: &[not_the_lowest], ..step }), stale(1));
    assert_eq!(
        level.advance(&Step {
            contacts: &[contact(Touched::Chunk(column, ChunkId::at(9)))],
            ..step
        }),
        stale(9)
    );
    assert_eq!(
        level.advance(&Step { contacts: &[contact(Touched::Host(7))], ..step }),
        Err(LevelError::UnknownBody(7))
    );

    let scaled = Transform { rotation: DQuat::IDENTITY * 2.0, ..Transform::default() };
    for result in [
        level.add(&asset, scaled).map(drop),
        level.fire(column, "Gun", Shot { point: DVec3::NAN, ..sound }),
        level.fire(column, "Gun", Shot { direction: DVec3::ZERO, ..sound }),
        level.fire(column, "Gun", Shot { distance: Some(f64::NAN), ..sound }),
        level.hit(column, &blast(DVec3::Y, f64::NAN, 5.0)),
        level.hit(column, &blast(DVec3::Y, 500.0, -1.0)),
        level.apply_impulse(column, DVec3::Y, DVec3::INFINITY),
        level.set_wind(column, DVec3::NAN),
        level.advance(&Step { seconds: f64::NAN, ..step }),
        level.advance(&Step { pieces: &[PieceMotion { spin: DVec3::NAN, ..motion }], ..step }),
    ] {
        assert!(matches!(result, Err(LevelError::BadValue(_))), "{result:?}");
    }
    assert!(game.apply().is_empty());
    assert_eq!(game.healths(column), [100.0, 100.0]);
}
