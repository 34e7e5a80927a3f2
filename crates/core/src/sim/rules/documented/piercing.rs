//! Lets bodies carry on through what they broke.

use std::collections::BTreeMap;

use blastlab_geometry::ChunkId;

use crate::sim::{
    bodies::{Bodies, Body},
    impacts::{Impact, ImpactKind},
};

/// The step stopped bodies as if nothing would break. Where struck chunks came away after holding
/// only a share of the impact, the rest of the lost speed goes back to the bodies involved; they
/// meet the loose chunks in the next step. Bodies that impacts link get the same share back, which
/// keeps their momentum. Returns the highest closing speed that was given back.
pub(super) fn break_through(
    impacts: &mut [Impact],
    bodies: &mut Bodies,
    held: impl Fn(ChunkId) -> f64,
) -> f64 {
    let mut fastest: f64 = 0.0;
    for (linked, among) in linked_groups(impacts, bodies) {
        let (mut driving, mut broken, mut unresisted, mut approach) = (0.0, 0.0, 0.0, 0.0);
        for impact in among.iter().map(|&index| &impacts[index]) {
            let chunks = impact.contact.sides.iter().filter_map(|side| side.chunk);
            let gave_way = 1.0 - chunks.map(&held).fold(1.0, f64::min);
            unresisted += gave_way * impact.impulse;
            broken += if gave_way > 0.0 { impact.impulse } else { 0.0 };
            if impact.kind == ImpactKind::Strike {
                driving += impact.impulse;
                approach += impact.impulse * impact.contact.approach();
            }
        }
        if unresisted > 0.0 {
            // Once most of the support has given way, the rest of it has not yet had its turn.
            let share = unresisted / broken.max(driving / 2.0);
            linked.into_iter().for_each(|body| bodies.give_back(body, share));
            among.into_iter().for_each(|index| impacts[index].kept = 1.0 - share);
            fastest = fastest.max(share * approach / driving);
        }
    }
    fastest
}

/// The sets of loose bodies that impacts join, each with the positions of its impacts.
fn linked_groups(impacts: &[Impact], bodies: &Bodies) -> Vec<(Vec<Body>, Vec<usize>)> {
    let mut impacts_on: BTreeMap<Body, Vec<usize>> = BTreeMap::new();
    for (index, impact) in impacts.iter().enumerate() {
        impact
            .loose_bodies(bodies)
            .for_each(|body| impacts_on.entry(body).or_default().push(index));
    }
    let (mut groups, mut counted) = (Vec::new(), vec![false; impacts.len()]);
    while let Some((first, mut pending)) = impacts_on.pop_first() {
        let (mut linked, mut among) = (vec![first], Vec::new());
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut counted[index], true) {
                continue;
            }
            among.push(index);
            for body in impacts[index].loose_bodies(bodies) {
                if let Some(more) = impacts_on.remove(&body) {
                    linked.push(body);
                    pending.extend(more);
                }
            }
        }
        groups.push((linked, among));
    }
    groups
}
