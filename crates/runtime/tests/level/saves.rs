//! Saving and restoring, and a client that follows a server.

use std::sync::Arc;

use blastlab_runtime::{
    glam::{DQuat, DVec3, dvec3, uvec3},
    *,
};

use crate::game::*;

const FIRST_SHOTS: [(&str, f64, f64); 3] =
    [("Pistol", -2.0, 2.5), ("Rifle", 2.0, 1.0), ("Shotgun", -1.0, 0.6)];
const LATER_SHOTS: [(&str, f64, f64); 2] = [("Pistol", -2.0, 2.5), ("Grenade", 1.0, 0.5)];

fn fire_all(game: &mut Game, wall: ObjectHandle, shots: &[(&str, f64, f64)]) {
    for &(weapon, x, y) in shots {
        game.fire(wall, weapon, shot(dvec3(x, y, 0.1), DVec3::NEG_Z));
        game.step(0.05);
    }
}

#[test]
fn a_restored_object_goes_on_as_the_saved_one_does() {
    let asset = glass();
    let (mut original, wall) = Game::with(&asset, Transform::default());
    fire_all(&mut original, wall, &FIRST_SHOTS);
    assert!(original.loose_count() > 0);
    let save = original.level.save(wall).unwrap();

    // The copy has damage of its own, which the save replaces.
    let (mut copy, _) = Game::with(&asset, Transform::default());
    fire_all(&mut copy, wall, &[("Rocket", 0.0, 1.0)]);
    copy.level.restore(wall, &save).unwrap();
    assert!(!copy.apply().iter().any(|event| matches!(event, LevelEvent::Broke { .. })));
    assert_eq!(copy.joints, original.joints);
    for (restored, saved) in copy.bodies.values().zip(original.bodies.values()) {
        assert!(restored.transform.position.distance(saved.transform.position) < 1e-5);
        assert!(restored.velocity.distance(saved.velocity) < 1e-9);
    }

    fire_all(&mut original, wall, &LATER_SHOTS);
    fire_all(&mut copy, wall, &LATER_SHOTS);
    assert_eq!(copy.healths(wall), original.healths(wall));
    assert_eq!(copy.pieces(), original.pieces());
}

#[test]
fn a_save_follows_the_object_to_a_new_place_and_a_new_health() {
    let column_with = |health| cubes(uvec3(1, 1, 2), with_health(health), WEIGHTLESS);
    let (mut game, column) = Game::with(&column_with(100.0), Transform::default());
    game.hit(column, &blast(DVec3::ZERO, 25.0, 0.1));
    game.hit(column, &blast(DVec3::Y, 100.0, 0.1));
    let save = game.level.save(column).unwrap();

    let elsewhere = Transform { position: DVec3::X * 50.0, rotation: DQuat::from_rotation_y(1.0) };
    let (mut game, retuned) = Game::with(&column_with(400.0), elsewhere);
    game.level.restore(retuned, &save).unwrap();
    game.apply();
    assert_eq!(game.healths(retuned), [300.0, 0.0]);
    assert!(
        game.bodies
            .values()
            .all(|body| body.transform.position.distance(elsewhere.position) < 1e-6)
    );

    let (mut game, other) =
        Game::with(&cubes(uvec3(2, 1, 1), with_health(100.0), WEIGHTLESS), elsewhere);
    let refusal = game.level.restore(other, &save).unwrap_err().to_string();
    assert!(refusal.contains("another asset"), "{refusal}");
}

#[test]
fn retired_debris_stays_retired() {
    let asset = glass();
    let (mut game, wall) = Game::with(&asset, Transform::default());
    game.level.set_budget(LevelBudget { most_moving: 2, most_pieces: 2 });
    fire_all(&mut game, wall, &LATER_SHOTS);

    let (mut copy, _) = Game::with(&asset, Transform::default());
    copy.level.restore(wall, &game.level.save(wall).unwrap()).unwrap();
    copy.apply();
    assert_eq!((copy.loose_count(), copy.pieces()), (2, game.pieces()));
}

#[test]
fn a_client_has_the_servers_pieces_however_the_records_are_batched() {
    let asset: Arc<GameAsset> = glass();
    for shots_per_record in [1, 5] {
        let (mut server, wall) = Game::with(&asset, Transform::default());
        let (mut client, _) = Game::with(&asset, Transform::default());
        client.level.set_client(true);
        assert_eq!(
            client.level.fire(wall, "Rifle", shot(DVec3::Y, DVec3::Z)),
            Err(LevelError::NotTheServer)
        );

        for shots in [FIRST_SHOTS.as_slice(), &LATER_SHOTS].concat().chunks(shots_per_record) {
            fire_all(&mut server, wall, shots);
            for (object, record) in server.level.take_changes() {
                client.level.apply_changes(object, &record).unwrap();
                client.apply();
            }
            assert_eq!(client.pieces(), server.pieces());
            assert_eq!(client.joints, server.joints);
        }
        assert!(server.level.take_changes().is_empty());
        for (copy, original) in client.bodies.values().zip(server.bodies.values()) {
            assert!(
                copy.velocity.distance(original.velocity) < 0.5 * original.velocity.length() + 0.01
            );
        }
    }
}

#[test]
fn a_bullets_record_takes_two_bytes_for_each_bond() {
    let (mut game, wall) =
        Game::with(&cubes(uvec3(3, 1, 3), with_health(100.0), WEIGHTLESS), Transform::default());
    game.fire(wall, "Gun", shot(dvec3(0.0, 1.5, 0.5), DVec3::NEG_Z));
    // The frame is the signature and version, the asset's hash, three counts and the checksum.
    assert_eq!(game.level.take_changes()[0].1.len(), 3 + 4 + 3 + 4 + 4 * 2);
}
