//! Tells impacts from resting contact, by the impulses that rapier reports.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use blastlab_runtime::{FaceContact, ForceId, IMPACT_SPEED, PieceId, even_out, tuning::PASSED_ON};

use super::impact::{Impact, ImpactKind, cause_of};
use crate::sim::{
    model::ObjectId,
    physics::{Body, ContactKey, Physics, ReportedContact},
};

/// Rapier spreads a stop over this many steps: the one in which the gap closes, and the next.
const STEPS_OF_A_TOUCH: u32 = 2;

/// Applies [`even_out`] to each body's strikes on the ground or a barrier.
fn even_out_on_obstacles(contacts: &mut [ReportedContact], give_of: impl Fn(Body) -> f64) {
    let mut faces: BTreeMap<[Body; 2], Vec<&mut ReportedContact>> = BTreeMap::new();
    for contact in contacts {
        let mut bodies = contact.meeting.bodies();
        bodies.sort_unstable();
        if bodies[0].is_obstacle() && contact.meeting.closing_speed() > IMPACT_SPEED {
            faces.entry(bodies).or_default().push(contact);
        }
    }

    for ([_, body], face) in faces {
        let mut shares = Vec::new();
        for &&mut ReportedContact { meeting, depth, area, impulse, .. } in &face {
            shares.push(FaceContact { normal: meeting.normal, depth, area, impulse });
        }
        even_out(&mut shares, give_of(body));
        for (contact, share) in face.into_iter().zip(shares) {
            contact.impulse = share.impulse;
        }
    }
}

/// A contact that has pushed, and has not ended.
struct OngoingContact {
    bodies: [Body; 2],
    steps_pushing: u32,
}

/// Finds each step's impacts. For that it remembers the force that each contact carries at rest.
pub(in crate::sim) struct ImpactFinder {
    /// Each contact's force in the previous step, less its impacts, in rising order of the keys.
    resting_forces: Vec<(ContactKey, f64)>,
    /// `None` unless touches count as impacts.
    ongoing: Option<BTreeMap<ContactKey, OngoingContact>>,
}

/// The search for one step's impacts.
struct ImpactSearch<'a> {
    contacts: &'a [ReportedContact],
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
    /// The physics has just made a step of `seconds`. `give_of` returns a body's give in metres.
    pub fn find(
        &mut self,
        physics: &Physics,
        seconds: f64,
        give_of: impl Fn(Body) -> f64,
        force_behind: impl Fn(ObjectId, PieceId) -> Option<ForceId>,
    ) -> Vec<Impact> {
        let mut contacts = physics.reported_contacts();
        even_out_on_obstacles(&mut contacts, give_of);
        let contacts = contacts.as_slice();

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
            let kind = if contact.meeting.closing_speed() > IMPACT_SPEED {
                ImpactKind::Strike
            } else if self.is_touch(contact) {
                ImpactKind::Touch
            } else {
                search.slow_contacts.extend(contact.meeting.bodies().map(|body| (body, index)));
                continue;
            };
            search.impact_impulses[index] = contact.impulse;
            impacts.push(Impact::new(
                contact.meeting,
                contact.impulse,
                cause_of(&contact.meeting, physics, &force_behind),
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

        let resting_force = |(contact, impact): (&ReportedContact, f64)| {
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
                    let next =
                        Impact::new(contact.meeting, extra, impact.cause, ImpactKind::PassedOn);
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

    fn follow_ongoing_contacts(&mut self, contacts: &[ReportedContact], physics: &Physics) {
        let Some(ongoing) = &mut self.ongoing else { return };
        // The contacts of sleeping bodies are not reported, but they have not ended.
        ongoing.retain(|key, known| {
            let is_reported = contacts.binary_search_by_key(key, |contact| contact.key).is_ok();
            is_reported || !known.bodies.iter().any(|&body| physics.is_awake(body))
        });
        for contact in contacts.iter().filter(|contact| contact.impulse > 0.0) {
            let new = OngoingContact { bodies: contact.meeting.bodies(), steps_pushing: 0 };
            ongoing.entry(contact.key).or_insert(new).steps_pushing += 1;
        }
    }

    fn is_touch(&self, contact: &ReportedContact) -> bool {
        let known = self.ongoing.as_ref().and_then(|ongoing| ongoing.get(&contact.key));
        known.is_some_and(|known| known.steps_pushing <= STEPS_OF_A_TOUCH)
    }
}
