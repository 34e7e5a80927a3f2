//! The frozen files of version 1, and what damaged files do.

use std::sync::Arc;

use blastlab_runtime::{
    glam::{DMat3, DVec3, dvec3},
    *,
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::game::*;

/// Both are of the glass wall, after one shot of the rifle at [`RIFLE_SHOT`].
const FROZEN_SAVE: &[u8] = include_bytes!("../../../../tests/frozen/game-1/glass.save");
const FROZEN_CHANGES: &[u8] = include_bytes!("../../../../tests/frozen/game-1/glass.changes");
const RIFLE_SHOT: Shot =
    Shot { point: dvec3(2.0, 1.0, 0.1), direction: DVec3::NEG_Z, distance: None };

#[test]
fn version_1_opens_whole() {
    let asset = glass();
    assert_eq!(asset.to_bytes(), FROZEN_BYTES);

    // The file is the export of `glass.ron`, with the starter library and the stock weapons.
    let contents = asset.contents();
    assert_eq!(contents.substances[0].name, "Glass");
    assert_eq!(contents.rules.graph().support_ids().len(), 24);
    assert_eq!(contents.weapons.len(), 6);
    assert!((asset.bounds().size() - dvec3(6.0, 3.0, 0.2)).length() < 1e-6);

    let (mut shot_now, wall) = Game::with(&asset, Transform::default());
    shot_now.fire(wall, "Rifle", RIFLE_SHOT);
    assert!(shot_now.loose_count() > 0);

    let (mut restored, _) = Game::with(&asset, Transform::default());
    restored.level.restore(wall, FROZEN_SAVE).unwrap();
    restored.apply();
    assert_eq!(
        (restored.healths(wall), restored.pieces()),
        (shot_now.healths(wall), shot_now.pieces())
    );

    let (mut client, _) = Game::with(&asset, Transform::default());
    client.level.apply_changes(wall, FROZEN_CHANGES).unwrap();
    client.apply();
    assert_eq!(client.pieces(), shot_now.pieces());
}

#[test]
fn a_damaged_file_says_what_is_wrong() {
    let cause_of = |bytes: &[u8]| GameAsset::from_bytes(bytes).err().unwrap().cause;
    assert_eq!(cause_of(b"glTF\x02\0\0\0"), "this is not a Blastlab asset file");
    assert!(cause_of(b"BLASTLAB\x02").contains("update the runtime"));

    for place in (9..FROZEN_BYTES.len()).step_by(97) {
        assert_eq!(cause_of(&FROZEN_BYTES[..place]), "the asset file is damaged or cut off");
        let mut flipped = FROZEN_BYTES.to_vec();
        flipped[place] ^= 0x10;
        assert_eq!(cause_of(&flipped), "the asset file is damaged or cut off");
    }
}

/// Changes a few places of `bytes`, and makes the checksum right again, so that the reader's own
/// checks are all that stands between the change and the rules.
fn mutated(bytes: &[u8], seed: u64) -> Vec<u8> {
    let mut draws = (0_u64..).map(|draw| xxh3_64_with_seed(&draw.to_le_bytes(), seed) as usize);
    let mut below = |limit: usize| draws.next().unwrap_or(0) % limit;

    let mut bytes = bytes[..bytes.len() - 4].to_vec();
    for _ in 0..=below(3) {
        // The settings, weapons and materials are at the start, and the bonds and seams at the end.
        let place = match below(3) {
            0 => below(bytes.len().min(800)),
            1 => bytes.len() - 1 - below(bytes.len().min(5000)),
            _ => below(bytes.len()),
        };
        let numbers = [0.0, -1.0, 1e-300, 1e29, -1e29, f64::NAN];
        let replacement = match below(4) {
            0 => vec![bytes[place] ^ (1 << below(8))],
            1 => vec![[0, 1, 2, 0x7f, 0x80, 0xff][below(6)]],
            2 => numbers[below(6)].to_le_bytes().to_vec(),
            _ => (numbers[below(6)] as f32).to_le_bytes().to_vec(),
        };
        for (byte, new) in bytes[place..].iter_mut().zip(replacement) {
            *byte = new;
        }
    }
    let checksum = xxh3_64(&bytes) as u32;
    bytes.extend(checksum.to_le_bytes());
    bytes
}

/// Does a little of everything. A call may be refused, but none may panic.
fn play(game: &mut Game, wall: ObjectHandle) {
    let _ = game.level.set_wind(wall, dvec3(0.0, 0.0, 40.0));
    let _ = game.level.apply_impulse(wall, dvec3(-2.5, 2.5, 0.1), DVec3::Z * 500.0);
    for (weapon, x) in [("Shotgun", -2.0), ("Tank shell", 2.0)] {
        let _ = game.level.fire(wall, weapon, shot(dvec3(x, 1.5, 0.1), DVec3::NEG_Z));
        game.apply();

        let before =
            BodyMotion { center: DVec3::ONE, velocity: DVec3::NEG_Z * 50.0, spin: DVec3::ZERO };
        let ball = HostBody {
            id: 0,
            inverse_mass: 0.1,
            inverse_inertia: DMat3::IDENTITY,
            before,
            after: before,
        };
        let contact_with = |piece: &PieceHandle| Contact {
            sides: [Touched::Host(0), Touched::Chunk(wall, piece.chunk)],
            point: DVec3::ONE,
            normal: DVec3::NEG_Z,
            depth: 0.0,
        };
        let contacts = Vec::from_iter(game.bodies.keys().take(2).map(contact_with));
        let _ = game.try_step(0.04, &[ball], &contacts);
    }
    game.level.take_changes();
    let save = game.level.save(wall).unwrap_or_default();
    let _ = game.level.restore(wall, &save);
    game.apply();
}

fn mutation_count() -> u64 {
    std::env::var("BLASTLAB_MUTATIONS").map_or(600, |count| count.parse().expect("a number"))
}

#[test]
fn mutated_asset_files_are_refused_or_can_be_played() {
    let mut played = 0;
    for seed in 0..mutation_count() {
        if let Ok(asset) = GameAsset::from_bytes(&mutated(FROZEN_BYTES, seed)) {
            asset.bounds();
            let (mut game, wall) = Game::with(&Arc::new(asset), Transform::default());
            play(&mut game, wall);
            played += 1;
        }
    }
    assert!(played > 0 && played < mutation_count());
}

#[test]
fn mutated_saves_and_records_are_refused_or_can_be_played() {
    let asset = glass();
    let mut played = 0;
    for seed in 0..mutation_count() {
        let (mut game, wall) = Game::with(&asset, Transform::default());
        let result = if seed % 2 == 0 {
            game.level.restore(wall, &mutated(FROZEN_SAVE, seed))
        } else {
            game.level.apply_changes(wall, &mutated(FROZEN_CHANGES, seed))
        };
        if result.is_ok() {
            play(&mut game, wall);
            played += 1;
        } else {
            assert!(game.apply().is_empty() && game.level.is_whole(wall).unwrap());
        }
    }
    assert!(played > 0 && played < mutation_count());
}
