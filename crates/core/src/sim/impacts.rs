//! Tells impacts from resting contact, among the contacts of one physics step.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use blastlab_runtime::{
    Blow, Cause, Crater, ForceId, IMPACT_SPEED, PieceId, Source, tuning::PASSED_ON,
};
use glam::DVec3;

use super::{
    model::ObjectId,
    physics::{Body, Contact, ContactKey, Physics},
};

/// Rapier spreads a stop over this many steps: the one in which the gap closes, and the next.
const STEPS_OF_A_TOUCH: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImpactKind {
    /// The two sides close fast.
    Strike,
    /// The extra push of a loose body that was itself struck.
    PassedOn,
    /// The two sides have just met, but slowly. Only the O3DE engine's rules count these.
    Touch,
}

/// The part of a contact's impulse that is an impact, and not resting weight.
pub(super) struct Impact {
    pub contact: Contact,
    /// In N·s.
    pub impulse: f64,
    pub cause: Cause,
    pub kind: ImpactKind,
    /// The share of the impulse that was not given back to a body that broke through.
    pub kept_share: f64,
}

impl Impact {
    fn new(contact: Contact, impulse: f64, cause: Cause, kind: ImpactKind) -> Self {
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

    fn loose_bodies<'a>(&self, physics: &'a Physics) -> impl Iterator<Item = Body> + use<'a> {
        self.contact.bodies().into_iter().filter(|&body| physics.is_loose(body))
    }
}

/// Blames a contact on the side that brings more of the closing speed, and on the force behind it.
fn cause_of(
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
            let source = if touches(Body::Ground) { Source::Ground } else { Source::Debris };
            Cause { source, force: force_behind(object, piece) }
        }
        _ => Cause { source: Source::Barrier, force: physics.latest_crash() },
    }
}

/// Spreads the impulse of a flat face that strikes the ground or a barrier over the whole face.
///
/// Rapier puts it on whichever few of the touching chunks it comes to first. Real things give a
/// little, so here it is shared among all contacts that are within that give of the deepest, by
/// their depth and area. `give_of` returns a body's give in metres.
pub(super) fn even_out(contacts: &mut [Contact], give_of: impl Fn(Body) -> f64) {
    let mut faces: BTreeMap<[Body; 2], Vec<&mut Contact>> = BTreeMap::new();
    for contact in contacts.iter_mut().filter(|contact| contact.closing_speed() > IMPACT_SPEED) {
        let mut bodies = contact.bodies();
        bodies.sort_unstable();
        if bodies[0].is_obstacle() {
            faces.entry(bodies).or_default().push(contact);
        }
    }

    for ([_, body], mut face) in faces {
        // Contacts round a corner of the obstacle are not part of the same face.
        let strongest =
            face.iter().max_by(|first, second| first.impulse.total_cmp(&second.impulse));
        let face_normal = strongest.map_or(DVec3::ZERO, |contact| contact.normal);
        face.retain(|contact| contact.normal.dot(face_normal).abs() > 0.99);

        let give = give_of(body);
        let deepest = face.iter().map(|contact| contact.depth).fold(f64::MIN, f64::max);
        let weight = |contact: &Contact| {
            (contact.depth - deepest + give).max(0.0) * (contact.area + give * give)
        };
        let total_impulse: f64 = face.iter().map(|contact| contact.impulse).sum();
        let total_weight: f64 = face.iter().map(|contact| weight(contact)).sum();
        for contact in face {
            contact.impulse = weight(contact) * (total_impulse / total_weight);
        }
    }
}

/// A contact that has pushed, and has not ended.
struct OngoingContact {
    bodies: [Body; 2],
    steps_pushing: u32,
}

/// Finds each step's impacts. For that it remembers the force that each contact carries at rest.
pub(super) struct ImpactFinder {
    /// Each contact's force in the previous step, less its impacts, in rising order of the keys.
    resting_forces: Vec<(ContactKey, f64)>,
    /// `None` unless touches count as impacts.
    ongoing: Option<BTreeMap<ContactKey, OngoingContact>>,
}

/// The search for one step's impacts.
struct ImpactSearch<'a> {
    contacts: &'a [Contact],
    /// The part of each contact's impulse that has been found to be an impact.
    impact_impulses: Vec<f64>,
    /// The index of each contact that is no impact by itself, under each of its bodies, sorted.
    slow_contacts: Vec<(Body, usize)>,
    /// The bodies that have passed an impact on already.
    reached: BTreeSet<Body>,
}

impl ImpactFinder {
    pub fn new(counts_touches: bool) -> Self {
        Self {
            resting_forces: Vec::new(),
            ongoing: if counts_touches { Some(BTreeMap::new()) } else { None },
        }
    }

    /// A contact that closes fast is an impact. So is the extra push at the other contacts of a loose
    /// body that it struck, because a chunk that is wedged in a wall must not shield the wall.
    ///
    /// `contacts` are in rising order of their keys, and are those of a step of `seconds`.
    pub fn find(
        &mut self,
        contacts: &[Contact],
        seconds: f64,
        physics: &Physics,
        force_behind: impl Fn(ObjectId, PieceId) -> Option<ForceId>,
    ) -> Vec<Impact> {
        self.follow_ongoing_contacts(contacts, physics);
        let mut search = ImpactSearch {
            contacts,
            impact_impulses: vec![0.0; contacts.len()],
            slow_contacts: Vec::new(),
            reached: BTreeSet::new(),
        };

        let mut impacts = Vec::new();
        for (index, contact) in
            contacts.iter().enumerate().filter(|(_, contact)| contact.impulse > 0.0)
        {
            let kind = if contact.closing_speed() > IMPACT_SPEED {
                ImpactKind::Strike
            } else if self.is_touch(contact) {
                ImpactKind::Touch
            } else {
                search.slow_contacts.extend(contact.bodies().map(|body| (body, index)));
                continue;
            };
            search.impact_impulses[index] = contact.impulse;
            impacts.push(Impact::new(
                *contact,
                contact.impulse,
                cause_of(contact, physics, &force_behind),
                kind,
            ));
        }

        if !impacts.is_empty() {
            search.slow_contacts.sort_unstable();
            // The strongest goes first, so that each contact is put down to the largest impact that reaches it.
            impacts.sort_by(|first, second| second.impulse.total_cmp(&first.impulse));
            for index in 0..impacts.len() {
                let passed_on = self.pass_on(&impacts[index], &mut search, seconds, physics);
                impacts.extend(passed_on);
            }
        }

        let resting_force = |(contact, impact): (&Contact, f64)| {
            (contact.key, (contact.impulse - impact) / seconds)
        };
        self.resting_forces =
            contacts.iter().zip(search.impact_impulses).map(resting_force).collect();
        impacts
    }

    /// Follows an impact, breadth first, through the loose bodies that it pushes against others.
    fn pass_on(
        &self,
        impact: &Impact,
        search: &mut ImpactSearch<'_>,
        seconds: f64,
        physics: &Physics,
    ) -> Vec<Impact> {
        let mut passed_on = Vec::new();
        let mut struck: VecDeque<Body> = impact.loose_bodies(physics).collect();
        while let Some(body) = struck.pop_front() {
            if !search.reached.insert(body) {
                continue;
            }
            let start = search.slow_contacts.partition_point(|&(earlier, _)| earlier < body);
            for &(_, index) in
                search.slow_contacts[start..].iter().take_while(|&&(owner, _)| owner == body)
            {
                let contact = search.contacts[index];
                let extra = contact.impulse - self.resting_force(contact.key) * seconds;
                if search.impact_impulses[index] == 0.0 && extra > PASSED_ON * impact.impulse {
                    search.impact_impulses[index] = extra;
                    let next = Impact::new(contact, extra, impact.cause, ImpactKind::PassedOn);
                    struck.extend(next.loose_bodies(physics));
                    passed_on.push(next);
                }
            }
        }

        // A pebble that lands on a rocking slab must not turn the slab's weight into an impact, so
        // none may exceed the first. All are scaled alike, so that pushes which balance still do.
        let largest = passed_on.iter().map(|next| next.impulse).fold(impact.impulse, f64::max);
        for next in &mut passed_on {
            next.impulse *= impact.impulse / largest;
        }
        passed_on
    }

    fn resting_force(&self, key: ContactKey) -> f64 {
        match self.resting_forces.binary_search_by_key(&key, |&(known, _)| known) {
            Ok(index) => self.resting_forces[index].1,
            Err(_) => 0.0,
        }
    }

    fn follow_ongoing_contacts(&mut self, contacts: &[Contact], physics: &Physics) {
        let Some(ongoing) = &mut self.ongoing else { return };
        // The contacts of sleeping bodies are not reported, but they have not ended.
        ongoing.retain(|key, known| {
            let is_reported = contacts.binary_search_by_key(key, |contact| contact.key).is_ok();
            is_reported || !known.bodies.iter().any(|&body| physics.is_awake(body))
        });
        for contact in contacts.iter().filter(|contact| contact.impulse > 0.0) {
            let new = OngoingContact { bodies: contact.bodies(), steps_pushing: 0 };
            ongoing.entry(contact.key).or_insert(new).steps_pushing += 1;
        }
    }

    fn is_touch(&self, contact: &Contact) -> bool {
        let known = self.ongoing.as_ref().and_then(|ongoing| ongoing.get(&contact.key));
        known.is_some_and(|known| known.steps_pushing <= STEPS_OF_A_TOUCH)
    }
}
