//! A game whose physics is free flight. It checks that every event makes sense where it comes.

use std::{collections::BTreeMap, sync::Arc};

use blastlab_runtime::{
    glam::{DVec3, UVec3},
    *,
};

pub const WEIGHTLESS: Settings = Settings {
    gravity: GRAVITY,
    self_weight: false,
    iteration_cap: 180,
    debris: DebrisBudget { most_moving: None, smallest: None, lifetime: None },
};

/// Cubes of 1 m and 1000 kg. `counts` has Z up. The gun takes 40 of a bond's health with each shot.
pub fn cubes(counts: UVec3, material: BondMaterial, settings: Settings) -> Arc<GameAsset> {
    let rules =
        CubeLattice { counts, side: 1.0 }.into_asset(PartMaterial { material, density: 1000.0 });
    let gun = Bullet {
        point: DVec3::ZERO,
        direction: DVec3::Y,
        damage: 40.0,
        penetration: 0.0,
        pellets: 1,
        spread: 0.0,
        distance: 10.0,
        impulse: 0.0,
    };
    let weapons =
        vec![Weapon { name: "Gun".into(), rate_of_fire: 60.0, round: Round::Bullet(gun) }];
    let asset = GameAsset::new(AssetContents { weapons, ..AssetContents::bare(rules, settings) });
    Arc::new(GameAsset::from_bytes(&asset.to_bytes()).expect("a sound asset reads back"))
}

pub fn with_health(health: f32) -> BondMaterial {
    BondMaterial { health, max_damage_threshold: f32::MAX, ..BondMaterial::default() }
}

/// A glass wall with two levels of chunks and seams, as version 1 of the file was first written.
pub const FROZEN_BYTES: &[u8] = include_bytes!("../../../../tests/frozen/game-1/glass.blastlab");

pub fn glass() -> Arc<GameAsset> {
    Arc::new(GameAsset::from_bytes(FROZEN_BYTES).expect("the frozen file opens"))
}

pub fn shot(point: DVec3, direction: DVec3) -> Shot {
    Shot { point, direction, distance: None }
}

pub fn blast(center: DVec3, damage: f64, radius: f64) -> Hit {
    Hit::ShockWave(ShockWave {
        center,
        damage,
        inner_radius: radius,
        outer_radius: radius,
        push: 100.0,
    })
}

#[derive(Default)]
pub struct Game {
    pub level: Level,
    pub bodies: BTreeMap<PieceHandle, PieceBody>,
    /// The piece that each visible joint follows.
    pub joints: BTreeMap<(ObjectHandle, u32), PieceHandle>,
    pub passing: BTreeMap<PieceHandle, Vec<ChunkId>>,
}

impl Game {
    pub fn with(asset: &Arc<GameAsset>, placement: Transform) -> (Self, ObjectHandle) {
        let mut game = Self::default();
        let object = game.level.add(asset, placement).expect("the placement is sound");
        game.apply();
        (game, object)
    }

    /// Applies the level's events, and returns them.
    pub fn apply(&mut self) -> Vec<LevelEvent> {
        let events = self.level.take_events();
        for event in events.clone() {
            match event {
                LevelEvent::Piece(body) => {
                    assert_eq!(body.piece.chunk, body.chunks[0]);
                    self.bodies.insert(body.piece, body);
                }
                LevelEvent::Removed(piece) => {
                    assert!(self.bodies.remove(&piece).is_some(), "{piece:?} has no body");
                    self.passing.remove(&piece);
                }
                LevelEvent::Accelerated {
                    body: BodyHandle::Piece(piece), velocity_change, ..
                } => {
                    let body = self.bodies.get_mut(&piece).expect("the piece has a body");
                    assert!(!body.is_fixed);
                    body.velocity += velocity_change;
                    body.is_awake = true;
                }
                LevelEvent::Passing { piece, through } => {
                    for chunk in through.iter().copied().chain([piece.chunk]) {
                        assert!(self.bodies.contains_key(&PieceHandle { chunk, ..piece }));
                    }
                    self.passing.insert(piece, through);
                }
                LevelEvent::Shown { piece, joints } => {
                    self.joints
                        .extend(joints.into_iter().map(|joint| ((piece.object, joint), piece)));
                }
                LevelEvent::Hidden { object, joints }
                | LevelEvent::Retired { object, joints, .. } => {
                    for joint in joints {
                        self.joints.remove(&(object, joint));
                    }
                }
                _ => {}
            }
        }

        // Whatever collides is drawn with its own body, and nothing is drawn without a body.
        for (&piece, body) in &self.bodies {
            for chunk in &body.chunks {
                assert_eq!(self.joints.get(&(piece.object, chunk.index() as u32)), Some(&piece));
            }
        }
        assert!(self.joints.values().all(|piece| self.bodies.contains_key(piece)));
        events
    }

    pub fn hit(&mut self, object: ObjectHandle, hit: &Hit) -> Vec<LevelEvent> {
        self.level.hit(object, hit).expect("the hit is sound");
        self.apply()
    }

    pub fn fire(&mut self, object: ObjectHandle, weapon: &str, shot: Shot) -> Vec<LevelEvent> {
        self.level.fire(object, weapon, shot).expect("the shot is sound");
        self.apply()
    }

    pub fn try_step(
        &mut self,
        seconds: f64,
        bodies: &[HostBody],
        contacts: &[Contact],
    ) -> Result<Vec<LevelEvent>, LevelError> {
        let mut pieces = Vec::new();
        for body in self.bodies.values_mut().filter(|body| body.is_awake) {
            body.transform.position += body.velocity * seconds;
            let PieceBody { piece, transform, velocity, spin, .. } = *body;
            pieces.push(PieceMotion { piece, transform, velocity, spin });
        }
        self.level.advance(&Step { seconds, pieces: &pieces, bodies, contacts })?;
        Ok(self.apply())
    }

    pub fn step(&mut self, seconds: f64) -> Vec<LevelEvent> {
        self.try_step(seconds, &[], &[]).expect("the step is sound")
    }

    pub fn healths(&self, object: ObjectHandle) -> Vec<f64> {
        let instance = self.level.instance(object).expect("the object is there");
        instance.graph().bond_ids().map(|bond| instance.bonds().health(bond)).collect()
    }

    /// The chunks of each body.
    pub fn pieces(&self) -> Vec<Vec<ChunkId>> {
        self.bodies.values().map(|body| body.chunks.clone()).collect()
    }

    pub fn loose_count(&self) -> usize {
        self.bodies.values().filter(|body| !body.is_fixed).count()
    }
}
