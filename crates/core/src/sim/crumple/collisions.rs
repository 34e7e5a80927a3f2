//! Tells the collisions among the touches from resting weight, blames them, and turns those with rigid
//! pieces into impacts.

use std::collections::BTreeMap;

use blastlab_runtime::{Cause, ChunkId, ForceId, IMPACT_SPEED, Instance, PieceId, Source};
use glam::{DVec3, Vec3A};

use super::{
    contacts::IMPACT_TIME,
    pieces::RigidPiece,
    soft_body::{ROUND_SECONDS, SoftBody},
    touches::{Counterpart, Touch},
};
use crate::sim::{
    impacts::{Impact, ImpactKind},
    model::ObjectId,
    physics::{Body, Contact, ContactSide},
};

/// A push is judged as if it went on for this many seconds, or until it had stopped the body.
const FORESIGHT: f64 = 0.1;

/// The impulse of another object on one patch in one round.
pub(super) struct ObjectImpulse {
    pub other: ObjectId,
    pub cause: Cause,
    /// The patch's index.
    pub patch: usize,
    /// In N·s, in the world.
    pub impulse: Vec3A,
}

/// A crumpling body, as far as blame is concerned.
pub(super) struct Party<'a> {
    pub object: ObjectId,
    pub mover: Option<ForceId>,
    pub impulses: &'a mut Vec<ObjectImpulse>,
}

/// An object, with its piece if that is a loose one.
type Side = (ObjectId, Option<PieceId>);

struct Collision {
    cause: Cause,
    /// For how much longer the push is part of an impact.
    seconds_left: f32,
}

/// A chunk, and the crumpling body that presses on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PressedChunk {
    object: ObjectId,
    piece: PieceId,
    chunk: ChunkId,
    by: ObjectId,
}

/// The sum of one collision's pushes on a chunk.
struct Pressure {
    cause: Cause,
    /// In N·s, in the world.
    impulse: DVec3,
    /// The sum of the pushes' sizes, and of their points in the asset's frame, each times its size.
    size: f64,
    weighted_point: DVec3,
    /// The part of `size` that no impact has reported yet.
    new_size: f64,
    /// The impulse that would stop the body against the chunk, as of the latest push.
    stopping: f64,
    /// For how much longer the sum is kept without another push.
    seconds_left: f32,
}

#[derive(Default)]
pub(super) struct Collisions {
    /// By their two sides, in rising order.
    ongoing: BTreeMap<[Side; 2], Collision>,
    pressures: BTreeMap<PressedChunk, Pressure>,
}

impl Pressure {
    fn none(cause: Cause) -> Self {
        let (impulse, weighted_point) = (DVec3::ZERO, DVec3::ZERO);
        Self {
            cause,
            impulse,
            size: 0.0,
            weighted_point,
            new_size: 0.0,
            stopping: 0.0,
            seconds_left: 0.0,
        }
    }

    /// Adds an impulse of `size` N·s on the chunk, along a unit `direction` of the world.
    fn add(&mut self, direction: DVec3, size: f64, point: DVec3) {
        self.impulse += direction * size;
        self.size += size;
        self.weighted_point += point * size;
        self.new_size += size;
        self.seconds_left = IMPACT_TIME;
    }
}

fn sides_of(touch: &Touch, parties: &[Party<'_>]) -> [Side; 2] {
    let own = (parties[touch.key.body].object, None);
    let other = (touch.key.other, touch.key.loose_piece);
    [own.min(other), own.max(other)]
}

/// Blames a touch on the force behind the side that brings more of the closing speed.
fn cause_of(touch: &Touch, parties: &[Party<'_>], instances: &[Option<&Instance>]) -> Cause {
    let mut force = parties[touch.key.body].mover;
    if touch.speeds[1] > touch.speeds[0] {
        if let Counterpart::Skin { body, .. } = touch.counterpart {
            force = parties[body].mover;
        } else if let Some(piece) = touch.key.loose_piece {
            let instance = instances[touch.key.other.index()];
            force = instance.and_then(|instance| instance.movers().force_behind(piece));
        }
    }
    Cause { source: Source::Object, force }
}

impl Collisions {
    /// Gives each party the impulses of a round's `touches` that are part of a collision.
    pub fn count_round(
        &mut self,
        round: usize,
        touches: &[Touch],
        bodies: &mut [&mut SoftBody],
        parties: &mut [Party<'_>],
        pieces: &[RigidPiece],
        instances: &[Option<&Instance>],
    ) {
        self.ongoing.retain(|_, collision| {
            collision.seconds_left -= ROUND_SECONDS as f32;
            collision.seconds_left > 0.0
        });
        for pressure in self.pressures.values_mut() {
            pressure.seconds_left -= ROUND_SECONDS as f32;
        }

        let pushing = || touches.iter().filter(|touch| touch.impulse > 0.0);
        for touch in pushing().filter(|touch| touch.closing_speed() > IMPACT_SPEED as f32) {
            let cause = cause_of(touch, parties, instances);
            let new = Collision { cause, seconds_left: 0.0 };
            self.ongoing.entry(sides_of(touch, parties)).or_insert(new).seconds_left = IMPACT_TIME;
            touch.skins().for_each(|(body, _)| bodies[body].contacts.note_collision());
        }

        for touch in pushing() {
            let Some(&Collision { cause, .. }) = self.ongoing.get(&sides_of(touch, parties)) else {
                continue;
            };
            let Touch { key, impulse, .. } = *touch;
            let own = parties[key.body].object;
            let mut count = |body: usize, other: ObjectId, patch: usize, impulse: Vec3A| {
                if bodies[body].is_awake() {
                    parties[body].impulses.push(ObjectImpulse { other, cause, patch, impulse });
                }
            };
            count(key.body, key.other, key.patch, touch.normal * impulse);
            match touch.counterpart {
                Counterpart::Skin { body, patch, .. } => {
                    count(body, own, patch, -touch.normal * impulse)
                }
                Counterpart::Piece { index, chunk, arm } => {
                    let piece = &pieces[index];
                    let chunk =
                        PressedChunk { object: piece.object, piece: piece.id, chunk, by: own };
                    let pressure = self.pressures.entry(chunk).or_insert(Pressure::none(cause));
                    pressure.add(-touch.normal.as_dvec3(), impulse.into(), piece.point_at(arm));

                    let body = &bodies[key.body];
                    let velocity =
                        Vec3A::from(body.gauges.readings.cabin[round]) - piece.velocity_at(arm);
                    let inverse_mass = body.inverse_mass + piece.inverse_mass_at(arm);
                    pressure.stopping =
                        f64::from((-velocity.dot(touch.normal)).max(0.0) / inverse_mass);
                }
            }
        }
    }

    /// The impacts on the pieces that have been pressed in the `seconds` since the last call.
    ///
    /// The rules judge a collision by its whole impulse, which a rigid body delivers in one step. So each
    /// impact has what the chunk has taken so far, and what is still to come. By the former alone, a nose
    /// would flatten and spread its load until the whole wall fell over, and never make a hole.
    pub fn take_crushes(&mut self, seconds: f64, instances: &[Option<&Instance>]) -> Vec<Impact> {
        // What a chunk bore before it came away is no load on its new piece.
        self.pressures.retain(|pressed, pressure| {
            let instance = instances[pressed.object.index()];
            pressure.seconds_left > 0.0
                && instance
                    .is_some_and(|instance| instance.pieces().of(pressed.chunk) == pressed.piece)
        });
        let mut new_sizes: BTreeMap<_, f64> = BTreeMap::new();
        for (pressed, pressure) in &self.pressures {
            *new_sizes.entry((pressed.object, pressed.piece, pressed.by)).or_default() +=
                pressure.new_size;
        }

        let mut impacts = Vec::new();
        for (&PressedChunk { object, piece, chunk, by }, pressure) in &mut self.pressures {
            let (normal, so_far) = pressure.impulse.normalize_and_length();
            let on_the_piece = new_sizes[&(object, piece, by)];
            if on_the_piece == 0.0 || so_far == 0.0 {
                continue;
            }
            let new_size = std::mem::take(&mut pressure.new_size);
            let to_come = new_size * (FORESIGHT / seconds).min(pressure.stopping / on_the_piece);
            let impulse = so_far + to_come;
            let sides = [
                ContactSide {
                    body: Body::Piece(by, PieceId::MAIN),
                    chunk: None,
                    point: DVec3::ZERO,
                },
                ContactSide {
                    body: Body::Piece(object, piece),
                    chunk: Some(chunk),
                    point: pressure.weighted_point / pressure.size,
                },
            ];
            impacts.push(Impact {
                contact: Contact { sides, normal, speeds: [0.0; 2] },
                impulse,
                cause: pressure.cause,
                kind: ImpactKind::Crush,
                kept_share: (new_size / impulse).min(1.0),
            });
        }
        impacts
    }
}
