//! Keeps track of the game's own rigid bodies, so that they break things with no setup.
//!
//! The moving side of a collision reports it. If the standing side did, every destructible would
//! have to be asked in every step.

use std::collections::BTreeMap;

use blastlab_runtime::glam::DVec3;
use godot::{
    classes::{PhysicsServer3D, RigidBody3D, physics_server_3d::BodyState},
    prelude::*,
};

use super::piece::accelerate_body;
use crate::convert::ToRuntime;

/// A body reports at least this many contact points. A car's front meets dozens of chunks at once.
const CONTACTS_OF_A_BODY: i32 = 128;

struct GameBody {
    node: Gd<RigidBody3D>,
    /// In rad/s, as the last step but one left it.
    spin: DVec3,
}

#[derive(Default)]
pub struct GameBodies(BTreeMap<Rid, GameBody>);

impl GameBodies {
    /// The body must be removed again when it leaves the tree.
    pub fn add(&mut self, node: Gd<RigidBody3D>) {
        let body = node.get_rid();
        let was_asleep = is_asleep(body);
        ask_for_contacts(body);
        if was_asleep {
            let mut physics = PhysicsServer3D::singleton();
            physics.body_set_state(body, BodyState::SLEEPING, &true.to_variant());
        }
        self.0.insert(body, GameBody { spin: node.get_angular_velocity().to_runtime(), node });
    }

    pub fn remove(&mut self, body: Rid) {
        self.0.remove(&body);
    }

    /// The bodies that the last step has moved.
    pub fn awake(&self) -> Vec<Rid> {
        let awake = Vec::from_iter(self.0.keys().copied().filter(|&body| !is_asleep(body)));
        // A script may have set the node's own `max_contacts_reported` since.
        for &body in &awake {
            ask_for_contacts(body);
        }
        awake
    }

    pub fn spin_before_step(&self, body: Rid) -> Option<DVec3> {
        self.0.get(&body).map(|body| body.spin)
    }

    /// Remembers the spins of `bodies` for the next step.
    pub fn note_spins(&mut self, bodies: &[Rid]) {
        let physics = PhysicsServer3D::singleton();
        for rid in bodies {
            if let Some(body) = self.0.get_mut(rid) {
                let spin = physics.body_get_state(*rid, BodyState::ANGULAR_VELOCITY);
                body.spin = spin.try_to::<Vector3>().unwrap_or_default().to_runtime();
            }
        }
    }

    pub fn accelerate(&mut self, body: Rid, velocity_change: DVec3, spin_change: DVec3) {
        let [velocity, spin] = accelerate_body(body, velocity_change, spin_change);
        // The node has copies, which a script that steers the body would otherwise write back.
        if let Some(GameBody { node, .. }) = self.0.get_mut(&body) {
            node.set_linear_velocity(velocity);
            node.set_angular_velocity(spin);
        }
    }
}

fn is_asleep(body: Rid) -> bool {
    PhysicsServer3D::singleton().body_get_state(body, BodyState::SLEEPING).booleanize()
}

/// This goes through the server, so the node's property and its saved scene stay as they are.
fn ask_for_contacts(body: Rid) {
    let mut physics = PhysicsServer3D::singleton();
    if physics.body_get_max_contacts_reported(body) < CONTACTS_OF_A_BODY {
        physics.body_set_max_contacts_reported(body, CONTACTS_OF_A_BODY);
    }
}
