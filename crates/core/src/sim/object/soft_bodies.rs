//! Steps the crumpling objects of a run together, each time just before rapier steps the rest.

use blastlab_runtime::Tick;

use super::Object;
use crate::sim::{
    Readings,
    crumple::{Encounters, Participant},
    impacts::Impact,
    physics::Physics,
};

/// The physics steps in a tick in which a crumpling body may strike a rigid piece. A wall holds until
/// the end of a step, and in a whole tick it would crush a nose by 0.2 m before it could give way.
const SHORT_STEPS: u8 = 5;
const _: () = assert!(Readings::ROUNDS.is_multiple_of(SHORT_STEPS as usize));

pub(in crate::sim) struct SoftBodies {
    encounters: Encounters,
    is_empty: bool,
    /// False under the engine's rules, which count a tick for each step.
    allows_short_steps: bool,
}

impl SoftBodies {
    pub fn new(objects: &[Object]) -> Self {
        let is_rigid: Vec<bool> =
            objects.iter().map(|object| matches!(object, Object::Fracturing(_))).collect();
        let is_empty = !is_rigid.contains(&false);
        Self {
            encounters: Encounters::new(is_rigid),
            is_empty,
            allows_short_steps: !objects.iter().any(Object::follows_o3de),
        }
    }

    /// The number of physics steps for this tick, in which the rigid bodies need `least_steps`.
    pub fn step_count(&self, objects: &mut [Object], physics: &Physics, least_steps: u8) -> u8 {
        if self.is_empty || !self.allows_short_steps {
            return least_steps;
        }
        let may_strike = |object: &mut Object| match object {
            Object::Crumpling(object) => {
                self.encounters.may_strike_a_piece(&mut object.body, physics)
            }
            Object::Fracturing(_) => false,
        };
        if least_steps > 1 || objects.iter_mut().any(may_strike) { SHORT_STEPS } else { 1 }
    }

    /// Moves the crumpling bodies through one of the tick's `steps`. Returns their impacts on rigid pieces.
    pub fn advance(
        &mut self,
        objects: &mut [Object],
        physics: &mut Physics,
        step: u8,
        steps: u8,
    ) -> Vec<Impact> {
        if self.is_empty {
            return Vec::new();
        }
        let mut participants: Vec<Participant<'_>> = Vec::new();
        let mut instances = Vec::new();
        for object in objects.iter_mut() {
            match object {
                Object::Crumpling(object) => {
                    participants.push(object.participant(physics));
                    instances.push(None);
                }
                Object::Fracturing(object) => instances.push(Some(object.instance())),
            }
        }
        let round_at = |step: u8| Readings::ROUNDS * usize::from(step) / usize::from(steps);
        let rounds = round_at(step)..round_at(step + 1);
        let crushes = self.encounters.advance(&mut participants, &instances, physics, rounds);

        let balls = Vec::from_iter(participants.into_iter().map(|each| (each.object, each.balls)));
        for (id, balls) in balls {
            let Object::Crumpling(object) = &mut objects[id.index()] else { continue };
            object.return_balls(&balls, Tick::SECONDS / f64::from(steps), physics);
            if step + 1 == steps {
                object.after_rounds(physics);
            }
        }
        crushes
    }
}
