//! Turns the contacts of a host's step into blows, craters and speed that is given back.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{
    error::{LevelError, checked_direction, checked_vector, is_in_range, require},
    event::LevelEvent,
    handles::{BodyHandle, ObjectHandle},
    object::{Object, any_force},
    step::{BodyMotion, HostBody, Step, Touched},
};
use crate::{
    Blow, Cause, ChunkId, Collision, Crater, ImpactBody, Manifold, Motion, PieceId, SolvedImpact,
    Source, StressReport, break_through, solve_impacts, tuning::GIVE,
};

/// Two points of one pair of colliders are on the same face if their normals agree this well.
const SAME_NORMAL: f64 = 0.99;

pub(super) type Objects = BTreeMap<ObjectHandle, Object>;

/// What stands behind one of the solver's bodies.
#[derive(Clone, Copy)]
enum Participant {
    World,
    /// `before` is the piece's motion before the step, in its object's home frame.
    Piece {
        object: ObjectHandle,
        piece: PieceId,
        before: Motion,
    },
    Host(HostBody),
}

/// The impacts of one step. They are found before anything in the level has changed.
pub(super) struct Collisions {
    /// Both are indexed alike, and the world comes first.
    bodies: Vec<ImpactBody>,
    participants: Vec<Participant>,
    index_of_piece: BTreeMap<(ObjectHandle, PieceId), usize>,
    index_of_host_body: BTreeMap<u64, usize>,
    manifolds: Vec<Manifold>,
    /// What touches in each manifold.
    sides: Vec<[Touched; 2]>,
    impacts: Vec<SolvedImpact>,
}

/// An impact as one of its chunks meets it. The vectors are in the chunk's own asset's frame.
struct ChunkImpact {
    object: ObjectHandle,
    chunk: ChunkId,
    point: DVec3,
    impulse: DVec3,
    /// The index of the body on the other side.
    other: usize,
}

impl Collisions {
    pub fn solve(objects: &Objects, step: &Step<'_>) -> Result<Self, LevelError> {
        let mut collisions = Self {
            bodies: vec![ImpactBody::FIXED],
            participants: vec![Participant::World],
            index_of_piece: BTreeMap::new(),
            index_of_host_body: BTreeMap::new(),
            manifolds: Vec::new(),
            sides: Vec::new(),
            impacts: Vec::new(),
        };
        for body in step.bodies {
            collisions.add_host_body(body)?;
        }

        for contact in step.contacts {
            let point = checked_vector(contact.point, "A contact's point")?;
            let normal = checked_direction(contact.normal, "A contact's normal")?;
            require(contact.depth.is_finite(), "A contact's depth")?;

            let is_same_face = collisions.sides.last() == Some(&contact.sides)
                && collisions
                    .manifolds
                    .last()
                    .is_some_and(|last| last.normal.dot(normal) > SAME_NORMAL);
            if !is_same_face {
                let first = collisions.body_of(contact.sides[0], point, objects)?;
                let second = collisions.body_of(contact.sides[1], point, objects)?;
                if first == second {
                    continue;
                }
                collisions.manifolds.push(Manifold::new([first, second], normal));
                collisions.sides.push(contact.sides);
            }
            if let Some(manifold) = collisions.manifolds.last_mut() {
                manifold.add_point(point, contact.depth);
            }
        }

        collisions.impacts = solve_impacts(&collisions.bodies, &collisions.manifolds, step.seconds);
        collisions.impacts.retain(|impact| impact.impulse.is_finite() && impact.point.is_finite());
        Ok(collisions)
    }

    fn add_host_body(&mut self, body: &HostBody) -> Result<(), LevelError> {
        for BodyMotion { center, velocity, spin } in [body.before, body.after] {
            require([center, velocity, spin].into_iter().all(is_in_range), "A body's motion")?;
        }
        let has_a_mass = body.inverse_mass.is_finite() && body.inverse_mass >= 0.0;
        require(has_a_mass && body.inverse_inertia.is_finite(), "A body's mass or inertia")?;

        let BodyMotion { center, velocity, spin } = body.before;
        let HostBody { inverse_mass, inverse_inertia, .. } = *body;
        self.index_of_host_body.insert(body.id, self.bodies.len());
        self.bodies.push(ImpactBody {
            center,
            velocity,
            spin,
            inverse_mass,
            inverse_inertia,
            give: 0.0,
        });
        self.participants.push(Participant::Host(*body));
        Ok(())
    }

    /// The index of the body that is touched at `point`. A piece is added on first use.
    fn body_of(
        &mut self,
        side: Touched,
        point: DVec3,
        objects: &Objects,
    ) -> Result<usize, LevelError> {
        match side {
            Touched::World => Ok(0),
            Touched::Host(id) => {
                let &index = self.index_of_host_body.get(&id).ok_or(LevelError::UnknownBody(id))?;
                // Continuous collision detection finds a contact at the end of a body's move, and
                // ordinary detection at its start.
                if let Participant::Host(HostBody { after, .. }) = self.participants[index]
                    && after.center.distance(point) < self.bodies[index].center.distance(point)
                {
                    self.bodies[index].center = after.center;
                }
                Ok(index)
            }
            Touched::Chunk(handle, chunk) => {
                let object = objects.get(&handle).ok_or(LevelError::UnknownObject(handle))?;
                let piece = object.piece_with(chunk)?;
                Ok(*self.index_of_piece.entry((handle, piece)).or_insert_with(|| {
                    let before = object.motions.get(piece).motion;
                    self.participants.push(Participant::Piece { object: handle, piece, before });
                    self.bodies.push(impact_body(object, piece));
                    self.bodies.len() - 1
                }))
            }
        }
    }

    /// The objects that [`Self::damage`] may change.
    pub fn struck_objects(&self) -> impl Iterator<Item = ObjectHandle> {
        self.impacts.iter().flat_map(|impact| self.struck_chunks(impact)).map(|(object, _)| object)
    }

    fn struck_chunks(
        &self,
        impact: &SolvedImpact,
    ) -> impl Iterator<Item = (ObjectHandle, ChunkId)> + use<> {
        self.sides[impact.manifold].into_iter().filter_map(|side| match side {
            Touched::Chunk(object, chunk) => Some((object, chunk)),
            Touched::World | Touched::Host(_) => None,
        })
    }

    /// The impact as each of its chunks meets it.
    fn on_chunks(&self, impact: &SolvedImpact, objects: &Objects) -> Vec<ChunkImpact> {
        let Manifold { bodies, normal, .. } = self.manifolds[impact.manifold];
        let mut struck = Vec::new();
        // The normal points at the second side, so the first is pushed against it.
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            if let Touched::Chunk(object, chunk) = self.sides[impact.manifold][side]
                && let Participant::Piece { before, .. } = self.participants[bodies[side]]
            {
                let to_home = objects[&object].home.inverse();
                let point = before.pose.to_asset(to_home.apply(impact.point));
                let impulse =
                    before.pose.turn_to_asset(to_home.rotation * normal) * (sign * impact.impulse);
                struck.push(ChunkImpact { object, chunk, point, impulse, other: bodies[1 - side] });
            }
        }
        struck
    }

    /// Adds one event for each pair of bodies that has struck.
    pub fn announce(&self, objects: &Objects, events: &mut Vec<LevelEvent>) {
        // The strongest strike comes first, and gives the event its place.
        let mut event_of_pair: BTreeMap<[usize; 2], usize> = BTreeMap::new();
        for impact in &self.impacts {
            let Some(speed) = impact.closing_speed() else { continue };
            let Some((object, chunk)) = self.struck_chunks(impact).next() else { continue };
            let mut pair = self.manifolds[impact.manifold].bodies;
            pair.sort_unstable();

            let index = *event_of_pair.entry(pair).or_insert_with(|| {
                let spot = objects[&object].spot(chunk, impact.point);
                events.push(LevelEvent::Impact { spot, impulse: 0.0, speed });
                events.len() - 1
            });
            if let LevelEvent::Impact { impulse, .. } = &mut events[index] {
                *impulse += impact.impulse;
            }
        }
    }

    /// Breaks what the impacts overstress. The objects' motions must be those after the step.
    pub fn damage(&self, objects: &mut Objects, events: &mut Vec<LevelEvent>) {
        let mut blows: BTreeMap<ObjectHandle, Vec<Blow>> = BTreeMap::new();
        for impact in &self.impacts {
            for ChunkImpact { object, chunk, point, impulse, .. } in self.on_chunks(impact, objects)
            {
                let cause = Cause::from(Source::Debris);
                blows.entry(object).or_default().push(Blow { chunk, point, impulse, cause });
            }
        }
        let mut reports = BTreeMap::new();
        for (handle, blows) in blows {
            if let Some(object) = objects.get_mut(&handle) {
                reports.insert(handle, object.rules_mut().apply_blows(blows));
            }
        }

        // Bodies get their speed back before they are split, so that the new pieces inherit it.
        let kept_shares = self.give_back_speed(&reports, objects, events);
        let craters = self.craters(&kept_shares, objects);
        for handle in reports.into_keys() {
            let Some(object) = objects.get_mut(&handle) else { continue };
            let mut ejections = Vec::new();
            for (_, crater) in craters.iter().filter(|(struck, _)| *struck == handle) {
                ejections.extend(object.rules_mut().dig(crater));
            }
            object.follow_rules(&mut ejections);
        }
    }

    /// Lets bodies carry on through what they broke. Returns the share of each impact that stays.
    fn give_back_speed(
        &self,
        reports: &BTreeMap<ObjectHandle, StressReport>,
        objects: &mut Objects,
        events: &mut Vec<LevelEvent>,
    ) -> Vec<f64> {
        let mut kept_shares = vec![1.0; self.impacts.len()];
        if !reports.values().any(StressReport::has_given_way) {
            return kept_shares;
        }

        let collision_of = |impact: &SolvedImpact| {
            let held_share = |(object, chunk)| reports[&object].held_share(chunk);
            let bodies = self.manifolds[impact.manifold].bodies;
            Collision {
                bodies: bodies.map(|body| Some(body).filter(|&body| self.bodies[body].is_loose())),
                impulse: impact.impulse,
                closing_speed: impact.closing_speed(),
                held_share: self.struck_chunks(impact).map(held_share).fold(1.0, f64::min),
            }
        };
        let collisions: Vec<Collision<usize>> = self.impacts.iter().map(collision_of).collect();

        for group in break_through(&collisions) {
            for index in group.collisions {
                kept_shares[index] = 1.0 - group.share;
            }
            for body in group.bodies {
                match self.participants[body] {
                    Participant::World => {}
                    Participant::Piece { object, piece, before } => {
                        let Some(object) = objects.get_mut(&object) else { continue };
                        let state = object.motions.get_mut(piece);
                        let velocity_change =
                            (before.velocity - state.motion.velocity) * group.share;
                        let spin_change = (before.spin - state.motion.spin) * group.share;
                        state.accelerate(velocity_change, spin_change, true);
                    }
                    Participant::Host(HostBody { id, before, after, .. }) => {
                        events.push(LevelEvent::Accelerated {
                            body: BodyHandle::Host(id),
                            velocity_change: (before.velocity - after.velocity) * group.share,
                            spin_change: (before.spin - after.spin) * group.share,
                            wakes: true,
                        });
                    }
                }
            }
        }
        kept_shares
    }

    /// The strikes of the game's own bodies on chunks.
    fn craters(&self, kept_shares: &[f64], objects: &Objects) -> Vec<(ObjectHandle, Crater)> {
        let mut craters = Vec::new();
        for (impact, kept_share) in self.impacts.iter().zip(kept_shares) {
            let Some(speed) = impact.closing_speed() else { continue };
            for ChunkImpact { object, chunk, point, other, .. } in self.on_chunks(impact, objects) {
                if let Participant::Host(HostBody { before, .. }) = self.participants[other] {
                    let direction = objects[&object].home.rotation.inverse() * before.velocity;
                    let impulse = impact.impulse * kept_share;
                    craters.push((
                        object,
                        Crater { force: any_force(), chunk, point, direction, speed, impulse },
                    ));
                }
            }
        }
        craters
    }
}

/// A piece as the solver takes it, in the world.
fn impact_body(object: &Object, piece: PieceId) -> ImpactBody {
    let state = object.motions.get(piece);
    let give = GIVE * object.instance().asset().lever_arm();
    if state.is_fixed {
        return ImpactBody { give, ..ImpactBody::FIXED };
    }
    let Motion { pose, center, velocity, spin } = state.motion;
    ImpactBody {
        center: object.home.apply(center),
        velocity: object.home.rotation * velocity,
        spin: object.home.rotation * spin,
        inverse_mass: state.mass.mass.recip(),
        inverse_inertia: state
            .mass
            .inverse_inertia(object.home.rotation * pose.rotation.as_dquat()),
        give,
    }
}
