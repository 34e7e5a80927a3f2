//! Has the runtime solve for the impacts of a step, from rapier's contact points alone.

use std::collections::BTreeMap;

use blastlab_runtime::{Cause, ForceId, ImpactBody, Manifold, PieceId, solve_impacts};

use super::impact::{Impact, ImpactKind, cause_of};
use crate::sim::{
    model::ObjectId,
    physics::{Body, Contact, ContactSide, Physics},
};

/// The physics has just made a step of `seconds`. `give_of` returns a body's give in metres.
pub(in crate::sim) fn solved_impacts(
    physics: &Physics,
    seconds: f64,
    give_of: impl Fn(Body) -> f64,
    force_behind: impl Fn(ObjectId, PieceId) -> Option<ForceId>,
) -> Vec<Impact> {
    let mut bodies = Vec::new();
    let mut index_of_body: BTreeMap<Body, usize> = BTreeMap::new();
    let (owners, mut manifolds): (Vec<_>, Vec<Manifold>) = physics.manifolds().into_iter().unzip();
    for (sides, manifold) in owners.iter().zip(&mut manifolds) {
        manifold.bodies = sides.map(|side| {
            *index_of_body.entry(side.body).or_insert_with(|| {
                bodies.push(ImpactBody {
                    give: give_of(side.body),
                    ..physics.impact_body(side.body)
                });
                bodies.len() - 1
            })
        });
    }

    let mut impacts = Vec::new();
    // A strike comes before what it passes on.
    let mut causes: BTreeMap<usize, Cause> = BTreeMap::new();
    for solved in solve_impacts(&bodies, &manifolds, seconds) {
        let sides = owners[solved.manifold].map(|owner| ContactSide {
            body: owner.body,
            chunk: owner.chunk,
            point: physics.motion_before_step(owner.body).pose.to_asset(solved.point),
        });
        let contact =
            Contact { sides, normal: manifolds[solved.manifold].normal, speeds: solved.speeds };
        let cause = *causes
            .entry(solved.strike)
            .or_insert_with(|| cause_of(&contact, physics, &force_behind));
        let kind = if solved.closing_speed().is_some() {
            ImpactKind::Strike
        } else {
            ImpactKind::PassedOn
        };
        impacts.push(Impact::new(contact, solved.impulse, cause, kind));
    }
    impacts
}
