//! Moves crumpling bodies through some rounds, together with the bodies and the pieces that they touch.

use std::{collections::BTreeSet, ops::Range};

use blastlab_geometry::Bounds;
use blastlab_runtime::{IMPACT_SPEED, Instance, Tick};
use glam::{DVec3, Vec3A};

use super::{
    CrumplingBody,
    balls::FlyingBall,
    collisions::{Collisions, Party},
    pieces::RigidPiece,
    soft_body::{ROUND_SECONDS, SoftBody, Steps},
    touch_search::Skin,
    touches::{self, Counterpart, Touch},
};
use crate::sim::{
    impacts::Impact,
    model::ObjectId,
    physics::{NearbyHull, Physics},
};

/// What sleeps is woken by something that touches it and moves faster than this, in m/s, in any
/// direction. That may be what has been holding it up.
const WAKING_SPEED: f32 = 0.1;
/// The longest step, in seconds, for pieces that lie on bodies which are all asleep.
const RESTING_STEP: f64 = ROUND_SECONDS / 3.0;

/// A crumpling body in one physics step.
pub(in crate::sim) struct Participant<'a> {
    pub object: ObjectId,
    pub body: &'a mut CrumplingBody,
    pub balls: Vec<FlyingBall>,
}

/// What crumpling bodies remember of each other and of rigid pieces, from one step to the next.
pub(in crate::sim) struct Encounters {
    /// Indexed by `ObjectId`. What has come off a crumpling body acts on none: its mass is still in
    /// the nodes, and a dent would depend on the seed.
    is_rigid: Vec<bool>,
    /// Those of the latest round, sorted by their keys.
    touches: Vec<Touch>,
    collisions: Collisions,
}

/// What may meet in one physics step. Bodies are known by their indices among the participants.
#[derive(Default)]
struct Neighbours {
    /// The length of the step.
    seconds: f32,
    pairs: BTreeSet<[usize; 2]>,
    near_pieces: Vec<usize>,
    pieces: Vec<RigidPiece>,
}

/// The box that a body cannot leave within `seconds`, or `None` in the run-up to a crash.
fn reach_of(body: &mut SoftBody, seconds: f64) -> Option<Bounds> {
    let nodes = &body.structure.nodes;
    let mut margin = body.skeleton.skin_grid.step.max_element();
    if body.is_awake() {
        margin += f64::from(nodes.top_speed()) * seconds;
    } else if !body.is_asleep() {
        return None;
    }
    Some(body.outline.bounds(nodes).grown(margin))
}

impl Encounters {
    /// `is_rigid` says for each object whether it fractures.
    pub fn new(is_rigid: Vec<bool>) -> Self {
        Self { is_rigid, touches: Vec::new(), collisions: Collisions::default() }
    }

    fn hulls_near(&self, body: &mut SoftBody, physics: &Physics, seconds: f64) -> Vec<NearbyHull> {
        let Some(reach) = reach_of(body, seconds) else { return Vec::new() };
        let mut hulls = physics.hulls_near(reach, seconds, body.is_asleep());
        hulls.retain(|hull| self.is_rigid[hull.object.index()]);
        hulls
    }

    /// True if a piece is near enough and fast enough for an impact with the body in this tick.
    pub fn may_strike_a_piece(&self, body: &mut CrumplingBody, physics: &Physics) -> bool {
        if !self.is_rigid.contains(&true) {
            return false;
        }
        let velocity: DVec3 = body.cabin_velocity().into();
        let hulls = self.hulls_near(&mut body.soft_body, physics, Tick::SECONDS);
        hulls.iter().any(|hull| hull.velocity.distance(velocity) > 2.0 * IMPACT_SPEED)
    }

    fn neighbours(
        &self,
        participants: &mut [Participant<'_>],
        physics: &Physics,
        seconds: f64,
    ) -> Neighbours {
        let mut neighbours = Neighbours { seconds: seconds as f32, ..Neighbours::default() };
        let is_any_awake = participants.iter().any(|each| each.body.soft_body.is_awake());
        if is_any_awake && participants.len() > 1 {
            let reaches = Vec::from_iter(
                participants.iter_mut().map(|each| reach_of(&mut each.body.soft_body, seconds)),
            );
            for (first, participant) in participants.iter().enumerate() {
                let Some(reach) = reaches[first].filter(|_| participant.body.soft_body.is_awake())
                else {
                    continue;
                };
                for (second, other) in reaches.iter().enumerate() {
                    if second != first && other.is_some_and(|other| other.touches(&reach)) {
                        neighbours.pairs.insert([first.min(second), first.max(second)]);
                    }
                }
            }
        }
        if !self.is_rigid.contains(&true) {
            return neighbours;
        }

        let mut hulls = Vec::new();
        for (index, participant) in participants.iter_mut().enumerate() {
            let near = self.hulls_near(&mut participant.body.soft_body, physics, seconds);
            if !near.is_empty() {
                neighbours.near_pieces.push(index);
            }
            hulls.extend(near);
        }
        hulls.sort_unstable_by_key(|hull| (hull.object, hull.piece, hull.chunk, hull.number));
        hulls.dedup_by_key(|hull| hull.number);
        for hull in hulls {
            let pieces = &mut neighbours.pieces;
            if pieces.last().is_none_or(|last| (last.object, last.id) != (hull.object, hull.piece))
            {
                pieces.push(RigidPiece::of(&hull, physics));
            }
            if let Some(piece) = pieces.last_mut() {
                piece.add_hull(hull);
            }
        }
        neighbours
    }

    /// Runs `rounds` of a tick, which are as long as rapier's coming step, and gives rapier the bodies'
    /// push on loose pieces. Returns their impacts on all pieces.
    ///
    /// `instances` is indexed by `ObjectId`, and has those of the fracturing objects.
    pub fn advance(
        &mut self,
        participants: &mut [Participant<'_>],
        instances: &[Option<&Instance>],
        physics: &mut Physics,
        rounds: Range<usize>,
    ) -> Vec<Impact> {
        let seconds = rounds.len() as f64 * ROUND_SECONDS;
        let mut neighbours = self.neighbours(participants, physics, seconds);

        let mut bodies = Vec::new();
        let mut balls = Vec::new();
        let mut parties = Vec::new();
        for Participant { object, body, balls: own_balls } in participants {
            let CrumplingBody { soft_body, mover, object_impulses, .. } = &mut **body;
            bodies.push(soft_body);
            balls.push(own_balls.as_mut_slice());
            parties.push(Party { object: *object, mover: *mover, impulses: object_impulses });
        }

        for round in rounds {
            self.find_touches(&mut bodies, &parties, &neighbours);
            self.wake_what_is_touched(&mut bodies, &mut neighbours.pieces);
            self.run_round(&mut bodies, &mut balls, &mut neighbours.pieces);
            self.collisions.count_round(
                round,
                &self.touches,
                &mut bodies,
                &mut parties,
                &neighbours.pieces,
                instances,
            );
            for body in &mut bodies {
                body.end_round(round);
            }
        }

        for piece in &neighbours.pieces {
            piece.hand_over(physics, seconds as f32);
        }
        self.collisions.take_crushes(seconds, instances)
    }

    fn find_touches(
        &mut self,
        bodies: &mut [&mut SoftBody],
        parties: &[Party<'_>],
        neighbours: &Neighbours,
    ) {
        for &index in neighbours.pairs.iter().flatten().chain(&neighbours.near_pieces) {
            let body = &mut *bodies[index];
            body.outline.place_tiles(&body.skeleton, &body.structure.nodes);
        }
        let skin_of = |index: usize| {
            let body = &*bodies[index];
            Some(Skin { index, object: parties[index].object, body, tiles: body.outline.tiles()? })
        };

        let former = std::mem::take(&mut self.touches);
        for pair in &neighbours.pairs {
            if let [Some(first), Some(second)] = pair.map(skin_of) {
                first.meet_skin(&second, &former, &mut self.touches);
                second.meet_skin(&first, &former, &mut self.touches);
            }
        }
        for skin in neighbours.near_pieces.iter().filter_map(|&index| skin_of(index)) {
            skin.meet_pieces(&neighbours.pieces, neighbours.seconds, &former, &mut self.touches);
        }
        self.touches.sort_unstable_by_key(|touch| touch.key);
    }

    fn wake_what_is_touched(&self, bodies: &mut [&mut SoftBody], pieces: &mut [RigidPiece]) {
        let is_moving = |velocity: Vec3A| velocity.length_squared() > WAKING_SPEED * WAKING_SPEED;
        for touch in &self.touches {
            let mut is_stirred = false;
            for (body, binding) in touch.skins() {
                is_stirred |= is_moving(binding.blend(&bodies[body].structure.nodes.velocities));
            }
            if let Counterpart::Piece { index, arm, .. } = touch.counterpart {
                pieces[index].is_stirred |= is_stirred;
                is_stirred |= is_moving(pieces[index].velocity_at(arm));
            }
            for (body, _) in touch.skins() {
                if is_stirred && bodies[body].is_asleep() {
                    bodies[body].wake();
                }
                if touch.closing_speed() > WAKING_SPEED && touch.normal.z.abs() < 0.5 {
                    bodies[body].wheels.release();
                }
            }
        }
    }

    /// Bodies that touch something take their steps together. Each other one takes its own.
    fn run_round(
        &mut self,
        bodies: &mut [&mut SoftBody],
        balls: &mut [&mut [FlyingBall]],
        pieces: &mut [RigidPiece],
    ) {
        let mut is_body_touched = vec![false; bodies.len()];
        let mut is_piece_touched = vec![false; pieces.len()];
        for touch in &self.touches {
            touch.skins().for_each(|(body, _)| is_body_touched[body] = true);
            if let Counterpart::Piece { index, .. } = touch.counterpart {
                is_piece_touched[index] = true;
            }
        }

        let mut together = Vec::new();
        let mut longest_step = RESTING_STEP;
        for (index, body) in bodies.iter_mut().enumerate() {
            let Some(own_step) = body.begin_round(balls[index]) else { continue };
            if is_body_touched[index] {
                together.push(index);
                longest_step = longest_step.min(own_step);
                continue;
            }
            let steps = Steps::no_longer_than(own_step);
            for step in 0..steps.count {
                body.step(step, steps, balls[index]);
            }
        }

        let (touched, untouched): (Vec<usize>, Vec<usize>) =
            (0..pieces.len()).partition(|&index| is_piece_touched[index]);
        for index in untouched {
            pieces[index].step(ROUND_SECONDS as f32);
        }
        if self.touches.is_empty() {
            return;
        }

        let steps = Steps::no_longer_than(longest_step);
        touches::begin_round(&mut self.touches, bodies, pieces, steps);
        for step in 0..steps.count {
            touches::add_forces(&mut self.touches, bodies, pieces, steps);
            for &index in &together {
                bodies[index].step(step, steps, balls[index]);
            }
            for &index in &touched {
                pieces[index].step(steps.seconds);
            }
        }
    }
}
