//! Tells impacts from resting contact.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use blastlab_geometry::ChunkId;
use glam::DVec3;

use super::{
    Cause, Source,
    bodies::{Bodies, Body, Contact, ContactKey},
    movers::Movers,
    tuning::{IMPACT_SPEED, PASSED_ON},
};

/// An impulse on a chunk, in the asset's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow {
    pub chunk: ChunkId,
    pub point: DVec3,
    pub impulse: DVec3,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImpactKind {
    /// The two sides close fast.
    Strike,
    /// A strike that loose bodies have passed on.
    PassedOn,
    /// They have just met, but slowly.
    Touch,
}

/// The part of a contact's impulse that is an impact.
pub(super) struct Impact {
    pub contact: Contact,
    pub impulse: f64,
    pub cause: Cause,
    pub kind: ImpactKind,
    /// The share of the impulse that was not given back.
    pub kept: f64,
}

impl Impact {
    /// The blows on the chunks among its two sides.
    pub fn blows<'a>(&'a self, bodies: &'a Bodies) -> impl Iterator<Item = Blow> + 'a {
        [-1.0, 1.0].into_iter().zip(self.contact.sides).filter_map(|(sign, side)| {
            let impulse = self.contact.normal * (sign * self.impulse);
            let impulse = bodies.motion_before_step(side.body).pose.turn_to_asset(impulse);
            Some(Blow { chunk: side.chunk?, point: side.point, impulse, cause: self.cause })
        })
    }

    pub fn loose_bodies<'a>(&self, bodies: &'a Bodies) -> impl Iterator<Item = Body> + use<'a> {
        self.contact.sides.into_iter().map(|side| side.body).filter(|&body| bodies.is_loose(body))
    }
}

/// It is the doing of whichever side brings more of the closing speed, and of the force behind that.
fn cause_of(contact: &Contact, bodies: &Bodies, movers: &Movers) -> Cause {
    let [first, second] = contact.sides.map(|side| side.body);
    let is_first_faster = contact.speeds[0] >= contact.speeds[1];
    let striker = if is_first_faster && !first.is_obstacle() || second.is_obstacle() {
        first
    } else {
        second
    };
    let touches = |body: Body| first == body || second == body;
    match striker {
        Body::Ball(ball) => {
            Cause { source: Source::Projectile, force: Some(bodies.force_of_ball(ball)) }
        }
        Body::Piece(piece) if !touches(Body::Barrier) => {
            let source = if touches(Body::Ground) { Source::Ground } else { Source::Debris };
            Cause { source, force: movers.behind(piece) }
        }
        _ => Cause { source: Source::Barrier, force: bodies.crash },
    }
}

/// Where a flat face meets the ground or a barrier, rapier puts the impulse on whichever few of the
/// touching chunks it comes to first. Real things give a little, so it is shared here among all that
/// are within `give` metres of the deepest, by their depth and area.
pub(super) fn even_out(contacts: &mut [Contact], give: f64) {
    let mut faces: BTreeMap<[Body; 2], Vec<&mut Contact>> = BTreeMap::new();
    for contact in contacts.iter_mut().filter(|contact| contact.approach() > IMPACT_SPEED) {
        let mut bodies = contact.sides.map(|side| side.body);
        bodies.sort_unstable();
        if bodies[0].is_obstacle() {
            faces.entry(bodies).or_default().push(contact);
        }
    }
    for mut face in faces.into_values() {
        let strongest = face
            .iter()
            .max_by(|a, b| a.impulse.total_cmp(&b.impulse))
            .map_or(DVec3::ZERO, |it| it.normal);
        face.retain(|contact| contact.normal.dot(strongest).abs() > 0.99);
        let deepest = face.iter().map(|contact| contact.depth).fold(f64::MIN, f64::max);
        let weight = |contact: &Contact| {
            (contact.depth - deepest + give).max(0.0) * (contact.area + give * give)
        };
        let per_weight = face.iter().map(|it| it.impulse).sum::<f64>()
            / face.iter().map(|it| weight(it)).sum::<f64>();
        face.into_iter().for_each(|contact| contact.impulse = weight(contact) * per_weight);
    }
}

/// Remembers the force that each contact carries at rest.
pub(super) struct ImpactFinder {
    /// In rising order of the contacts' keys.
    resting: Vec<(ContactKey, f64)>,
    /// If touches are impacts: the bodies of each contact, and for how many steps it has pushed.
    touching: Option<BTreeMap<ContactKey, ([Body; 2], u32)>>,
}

impl ImpactFinder {
    pub fn new(feels_touches: bool) -> Self {
        Self { resting: Vec::new(), touching: feels_touches.then(BTreeMap::new) }
    }

    fn follow_touches(&mut self, contacts: &[Contact], bodies: &Bodies) {
        let Some(touching) = &mut self.touching else { return };
        // The contacts of sleeping bodies are not reported, but they have not ended.
        touching.retain(|key, (sides, _)| {
            contacts.binary_search_by_key(key, |it| it.key).is_ok()
                || !sides.iter().any(|&body| bodies.is_moving(body))
        });
        for contact in contacts.iter().filter(|it| it.impulse > 0.0) {
            touching.entry(contact.key).or_insert((contact.sides.map(|side| side.body), 0)).1 += 1;
        }
    }

    /// Rapier spreads the stop over two steps: the one in which the gap closes, and the next.
    fn is_touch(&self, contact: &Contact) -> bool {
        let steps = self.touching.as_ref().and_then(|it| it.get(&contact.key));
        steps.is_some_and(|&(_, steps)| steps <= 2)
    }

    /// A contact that closes fast is an impact. So is the extra push at the other contacts of a
    /// loose body that it struck: a chunk wedged in a wall must not shield the wall.
    pub fn find(
        &mut self,
        contacts: &[Contact],
        seconds: f64,
        bodies: &Bodies,
        movers: &Movers,
    ) -> Vec<Impact> {
        self.follow_touches(contacts, bodies);
        let mut impacts = Vec::new();
        let mut impulses = vec![0.0; contacts.len()];
        let mut slow_contacts: Vec<(Body, usize)> = Vec::new();
        for (index, &contact) in contacts.iter().enumerate().filter(|(_, it)| it.impulse > 0.0) {
            let is_strike = contact.approach() > IMPACT_SPEED;
            if is_strike || self.is_touch(&contact) {
                impulses[index] = contact.impulse;
                impacts.push(Impact {
                    contact,
                    impulse: contact.impulse,
                    cause: cause_of(&contact, bodies, movers),
                    kind: if is_strike { ImpactKind::Strike } else { ImpactKind::Touch },
                    kept: 1.0,
                });
            } else {
                slow_contacts.extend(contact.sides.map(|side| (side.body, index)));
            }
        }

        slow_contacts.retain(|_| !impacts.is_empty());
        slow_contacts.sort_unstable();
        let mut reached = BTreeSet::new();

        // Strongest first, so that each contact is put down to the largest impact that reaches it.
        impacts.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
        for first in 0..impacts.len() {
            let (strength, cause) = (impacts[first].impulse, impacts[first].cause);
            let mut struck: VecDeque<Body> = impacts[first].loose_bodies(bodies).collect();
            let mut passed_on = Vec::new();
            while let Some(body) = struck.pop_front() {
                if !reached.insert(body) {
                    continue;
                }
                let from = slow_contacts.partition_point(|&(earlier, _)| earlier < body);
                for &(_, index) in slow_contacts[from..].iter().take_while(|it| it.0 == body) {
                    let contact = contacts[index];
                    let known = self.resting.binary_search_by_key(&contact.key, |it| it.0);
                    let extra =
                        contact.impulse - known.map_or(0.0, |at| self.resting[at].1) * seconds;
                    if impulses[index] == 0.0 && extra > PASSED_ON * strength {
                        impulses[index] = extra;
                        let impact = Impact {
                            contact,
                            impulse: extra,
                            cause,
                            kind: ImpactKind::PassedOn,
                            kept: 1.0,
                        };
                        struck.extend(impact.loose_bodies(bodies));
                        passed_on.push(impact);
                    }
                }
            }
            // A pebble that lands on a rocking slab must not turn the slab's weight into an impact.
            // All are scaled alike, so that pushes which balance each other still do.
            let largest = passed_on.iter().map(|impact| impact.impulse).fold(strength, f64::max);
            passed_on.iter_mut().for_each(|impact| impact.impulse *= strength / largest);
            impacts.append(&mut passed_on);
        }

        let at_rest = |(contact, impact): (&Contact, f64)| {
            (contact.key, (contact.impulse - impact) / seconds)
        };
        self.resting = contacts.iter().zip(impulses).map(at_rest).collect();
        impacts
    }
}
