//! One impact between two bodies, and what it is blamed on.

use blastlab_runtime::{Blow, Cause, Crater, ForceId, PieceId, Source};

use crate::sim::{
    model::ObjectId,
    physics::{Body, Contact, Physics},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum ImpactKind {
    /// The two sides close fast.
    Strike,
    /// The extra push of a loose body that was itself struck.
    PassedOn,
    /// A crumpling body presses on a piece. The impulse is that of the whole collision, as far as
    /// it can be foreseen.
    Crush,
    /// The two sides have just met, but slowly. Only the O3DE engine's rules count these.
    Touch,
}

/// The part of a contact's impulse that is an impact, and not resting weight.
pub(in crate::sim) struct Impact {
    pub contact: Contact,
    /// In N·s.
    pub impulse: f64,
    pub cause: Cause,
    pub kind: ImpactKind,
    /// The share of the impulse that was not given back to a body that broke through. Of a
    /// crush, it is the share that no earlier step has reported.
    pub kept_share: f64,
}

impl Impact {
    pub(super) fn new(contact: Contact, impulse: f64, cause: Cause, kind: ImpactKind) -> Self {
        Self { contact, impulse, cause, kind, kept_share: 1.0 }
    }

    /// The blows on those of the two sides that are chunks of `object`.
    pub fn blows_on(&self, object: ObjectId, physics: &Physics) -> impl Iterator<Item = Blow> {
        // The normal points at the second side, so the first is pushed against it.
        let signs = [-1.0, 1.0];
        self.contact.sides.into_iter().zip(signs).filter_map(move |(side, sign)| {
            let (_, chunk) = side.struck_chunk().filter(|&(struck, _)| struck == object)?;
            let pose = physics.motion_before_step(side.body).pose;
            let impulse = pose.turn_to_asset(self.contact.normal * (sign * self.impulse));
            Some(Blow { chunk, point: side.point, impulse, cause: self.cause })
        })
    }

    /// `None` unless this is a projectile's strike on a chunk of `object`.
    pub fn crater_in(&self, object: ObjectId, physics: &Physics) -> Option<Crater> {
        if self.kind != ImpactKind::Strike || self.cause.source != Source::Projectile {
            return None;
        }
        let sides = self.contact.sides;
        let ball = sides.iter().find(|side| matches!(side.body, Body::Ball(_)))?;
        let struck =
            sides.iter().find(|side| matches!(side.body, Body::Piece(id, _) if id == object))?;
        Some(Crater {
            force: self.cause.force?,
            chunk: struck.chunk?,
            point: struck.point,
            direction: physics.motion_before_step(ball.body).velocity,
            speed: self.contact.closing_speed(),
            impulse: self.impulse * self.kept_share,
        })
    }

    pub(super) fn loose_bodies<'a>(
        &self,
        physics: &'a Physics,
    ) -> impl Iterator<Item = Body> + use<'a> {
        self.contact.bodies().into_iter().filter(|&body| physics.is_loose(body))
    }
}

/// Blames a contact on the side that brings more of the closing speed, and on the force behind it.
pub(super) fn cause_of(
    contact: &Contact,
    physics: &Physics,
    force_behind: impl Fn(ObjectId, PieceId) -> Option<ForceId>,
) -> Cause {
    let [first, second] = contact.bodies();
    let is_first_faster = contact.speeds[0] >= contact.speeds[1];
    let striker = if second.is_obstacle() || (is_first_faster && !first.is_obstacle()) {
        first
    } else {
        second
    };

    let touches = |body: Body| first == body || second == body;
    match striker {
        Body::Ball(number) => Cause::new(Source::Projectile, physics.force_of_ball(number)),
        Body::Piece(object, piece) if !touches(Body::Barrier) => {
            let is_of_another = |body| matches!(body, Body::Piece(other, _) if other != object);
            let source = if touches(Body::Ground) {
                Source::Ground
            } else if is_of_another(first) || is_of_another(second) {
                Source::Object
            } else {
                Source::Debris
            };
            Cause { source, force: force_behind(object, piece) }
        }
        _ => Cause { source: Source::Barrier, force: physics.latest_crash() },
    }
}
