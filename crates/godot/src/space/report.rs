//! Reads what a physics step has done, and reports it to the level.

use std::collections::{BTreeSet, HashMap, HashSet};

use blastlab_runtime::{
    BodyMotion, Contact, HostBody, PieceHandle, PieceMotion, Step, Touched,
    glam::{DMat3, DVec3},
};
use godot::{
    classes::{PhysicsDirectBodyState3D, PhysicsServer3D, physics_server_3d::BodyMode},
    prelude::*,
};

use super::Space;
use crate::convert::ToRuntime;

/// A piece that is this many metres below its object has fallen out of the world, and is put to sleep.
const LOST_DEPTH: f64 = 500.0;

type BodyState = Gd<PhysicsDirectBodyState3D>;

#[derive(Default)]
struct Report {
    seconds: f64,
    pieces: Vec<PieceMotion>,
    bodies: Vec<HostBody>,
    contacts: Vec<Contact>,
    /// What each of the game's bodies counts as. `None` is one that has been freed since the step.
    side_of_body: HashMap<Rid, Option<Touched>>,
    /// The bodies whose contacts are listed. Godot gives each contact to both of its bodies.
    listed: HashSet<Rid>,
    /// The pieces that have yet to be read, and all that have ever been among those.
    unread: Vec<PieceHandle>,
    seen: BTreeSet<PieceHandle>,
}

impl Report {
    fn read_later(&mut self, piece: PieceHandle) {
        if self.seen.insert(piece) {
            self.unread.push(piece);
        }
    }
}

impl Space {
    pub(super) fn report_step(&mut self, seconds: f64) {
        let mut report = Report { seconds, ..Report::default() };
        for piece in std::mem::take(&mut self.awake).into_iter().chain(self.stirred.take()) {
            report.read_later(piece);
        }
        let game_bodies = self.game_bodies.awake();
        for &body in &game_bodies {
            self.read_game_body(body, &mut report);
        }
        while let Some(piece) = report.unread.pop() {
            self.read_piece(piece, &mut report);
        }

        let Report { mut pieces, bodies, contacts, .. } = report;
        if !(self.level.is_idle() && pieces.is_empty() && contacts.is_empty()) {
            pieces.sort_unstable_by_key(|motion| motion.piece);
            let step = Step { seconds, pieces: &pieces, bodies: &bodies, contacts: &contacts };
            if let Err(error) = self.level.advance(&step) {
                godot_error!("A physics step has been left out of the destruction: {error}.");
            }
        }
        self.apply_events();
        self.game_bodies.note_spins(&game_bodies);
    }

    /// Lists all of a body's contacts, if any of them is with a piece.
    fn read_game_body(&self, body: Rid, report: &mut Report) {
        let Some(state) = PhysicsServer3D::singleton().body_get_direct_state(body) else { return };
        let is_with_a_piece =
            |&contact: &i32| self.piece_of_body.contains_key(&state.get_contact_collider(contact));
        let Some(contact) = (0..state.get_contact_count()).find(is_with_a_piece) else { return };

        let point = state.get_contact_local_position(contact);
        let velocity = state.get_contact_local_velocity_at_position(contact);
        if let Some(side) = self.side_of_game_body(body, || [point, velocity], report) {
            self.read_contacts(body, &state, |_| Some(side), report);
        }
    }

    fn read_piece(&mut self, handle: PieceHandle, report: &mut Report) {
        let mut physics = PhysicsServer3D::singleton();
        let Some(object) = self.objects.get_mut(&handle.object) else { return };
        let Some(piece) = object.pieces.get_mut(&handle.chunk) else { return };
        let Some(state) = physics.body_get_direct_state(piece.body) else { return };
        if piece.is_fixed {
            return;
        }

        let body_transform = state.get_transform().to_runtime();
        if body_transform.position.y < object.setup.placement.position.y - LOST_DEPTH {
            piece.put_to_sleep();
        }
        let is_asleep = state.is_sleeping();
        if is_asleep != piece.is_watched {
            // Godot calls this after a step that has moved the body, whatever woke it.
            let stirred = self.stirred.clone();
            let callback = if is_asleep {
                Callable::from_fn("stirred", move |_| stirred.borrow_mut().push(handle))
            } else {
                Callable::invalid()
            };
            physics.body_set_state_sync_callback(piece.body, &callback);
            piece.is_watched = is_asleep;
        }
        if is_asleep {
            return;
        }

        let velocity = state.get_linear_velocity().to_runtime();
        let spin = state.get_angular_velocity().to_runtime();
        piece.follow_body(body_transform, velocity);
        report.pieces.push(PieceMotion {
            piece: handle,
            transform: piece.transform,
            velocity,
            spin,
        });
        self.awake.insert(handle);
        self.redraw_later(handle);

        if let Some(piece) = self.piece(handle) {
            let own_side = |contact: i32| {
                let chunk = piece.chunk_of_shape(|| state.get_contact_local_shape(contact))?;
                Some(Touched::Chunk(handle.object, chunk))
            };
            self.read_contacts(piece.body, &state, own_side, report);
        }
    }

    /// `own_side` says what touches in the contact of that number.
    fn read_contacts(
        &self,
        body: Rid,
        state: &BodyState,
        own_side: impl Fn(i32) -> Option<Touched>,
        report: &mut Report,
    ) {
        for contact in 0..state.get_contact_count() {
            let other = state.get_contact_collider(contact);
            if report.listed.contains(&other) {
                continue;
            }
            let (Some(own_side), Some(other_side)) =
                (own_side(contact), self.other_side(other, state, contact, report))
            else {
                continue;
            };

            // Godot's normal points at the body that reports it.
            let normal = -state.get_contact_local_normal(contact).to_runtime();
            let own_point = state.get_contact_local_position(contact).to_runtime();
            let other_point = state.get_contact_collider_position(contact).to_runtime();
            report.contacts.push(Contact {
                sides: [own_side, other_side],
                point: own_point.midpoint(other_point),
                normal,
                depth: (own_point - other_point).dot(normal),
            });
        }
        report.listed.insert(body);
    }

    fn other_side(
        &self,
        other: Rid,
        state: &BodyState,
        contact: i32,
        report: &mut Report,
    ) -> Option<Touched> {
        let Some(&handle) = self.piece_of_body.get(&other) else {
            let point_and_velocity = || {
                let velocity = state.get_contact_collider_velocity_at_position(contact);
                [state.get_contact_collider_position(contact), velocity]
            };
            return self.side_of_game_body(other, point_and_velocity, report);
        };

        let piece = self.piece(handle)?;
        // The contact has woken it, if it slept.
        if !piece.is_fixed {
            report.read_later(handle);
        }
        let chunk = piece.chunk_of_shape(|| state.get_contact_collider_shape(contact))?;
        Some(Touched::Chunk(handle.object, chunk))
    }

    /// What a body that is no piece counts as. One that can move is added to the report.
    ///
    /// `point_and_velocity` is from one of its contacts. Jolt notes that velocity before it solves the
    /// contact, so it includes all that scripts did to the body before the step.
    fn side_of_game_body(
        &self,
        body: Rid,
        point_and_velocity: impl FnOnce() -> [Vector3; 2],
        report: &mut Report,
    ) -> Option<Touched> {
        *report.side_of_body.entry(body).or_insert_with(|| {
            let mut physics = PhysicsServer3D::singleton();
            let state = physics.body_get_direct_state(body)?;
            let (inverse_mass, inverse_inertia) = match physics.body_get_mode(body) {
                BodyMode::STATIC => return Some(Touched::World),
                BodyMode::KINEMATIC => (0.0, DMat3::ZERO),
                _ => (
                    state.get_inverse_mass().into(),
                    state.get_inverse_inertia_tensor().to_runtime(),
                ),
            };

            let origin: DVec3 = state.get_transform().origin.to_runtime();
            let after = BodyMotion {
                center: origin + state.get_center_of_mass().to_runtime(),
                velocity: state.get_linear_velocity().to_runtime(),
                spin: state.get_angular_velocity().to_runtime(),
            };
            let [point, point_velocity] = point_and_velocity().map(Vector3::to_runtime);
            let center = after.center - after.velocity * report.seconds;
            let spin = self.game_bodies.spin_before_step(body).unwrap_or(after.spin);
            let velocity = point_velocity - spin.cross(point - center);

            let id = body.to_u64();
            let before = BodyMotion { center, velocity, spin };
            report.bodies.push(HostBody { id, inverse_mass, inverse_inertia, before, after });
            Some(Touched::Host(id))
        })
    }
}
