//! Steps the physics, and gathers what the level needs to know about that step.

use std::collections::BTreeMap;

use blastlab_runtime::{
    BodyMotion, Contact, HostBody, PieceMotion, Step, Tick, Transform, glam::DMat3,
};
use rapier3d::{
    geometry::NEW_CONTACT_BIT,
    math::Pose,
    prelude::{ColliderHandle, ContactPair, RigidBody, RigidBodyHandle},
};

use crate::{
    Host,
    tags::{owner, piece_of},
};

/// The lists of a [`Step`].
#[derive(Clone, Debug, Default)]
pub struct StepReport {
    pieces: Vec<PieceMotion>,
    bodies: Vec<HostBody>,
    contacts: Vec<Contact>,
}

impl StepReport {
    /// True if no piece moved, and nothing touched.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.contacts.is_empty()
    }

    pub fn as_step(&self) -> Step<'_> {
        let Self { pieces, bodies, contacts } = self;
        Step { seconds: Tick::SECONDS, pieces, bodies, contacts }
    }
}

/// The poses of the bodies before a step. Rapier finds contacts at those, and then moves the bodies.
type FormerPoses = BTreeMap<(u32, u32), Pose>;

impl Host {
    /// Makes one step of the physics. The level must be told of it before the next hit.
    pub fn step_physics(&mut self) -> StepReport {
        // The level remembers how its pieces were moving, but the game's bodies are the game's job.
        let balls_before =
            Vec::from_iter(self.balls.iter().map(|&ball| motion_of(&self.world.bodies[ball])));
        let moving = self.world.rigid_bodies().filter(|(_, body)| is_awake(body));
        let former_poses: FormerPoses =
            moving.map(|(handle, body)| (handle.into_raw_parts(), *body.position())).collect();

        self.world.step_with_events(&self.passing, &());

        let mut report = StepReport::default();
        report.pieces.extend(self.world.active_bodies().filter_map(|(_, body)| piece_motion(body)));
        for (index, before) in balls_before.into_iter().enumerate() {
            report.bodies.push(host_body(index, &self.world.bodies[self.balls[index]], before));
        }
        for pair in self.world.contact_pairs() {
            self.add_contacts(pair, &former_poses, &mut report.contacts);
        }
        report
    }

    fn add_contacts(&self, pair: &ContactPair, poses: &FormerPoses, contacts: &mut Vec<Contact>) {
        let is_awake = |body: RigidBodyHandle| is_awake(&self.world.bodies[body]);
        for manifold in pair.solver_manifolds() {
            let data = &manifold.data;
            if !data.rigid_body1.is_some_and(is_awake) && !data.rigid_body2.is_some_and(is_awake) {
                continue;
            }
            let colliders = [pair.collider1, pair.collider2];
            let sides = colliders.map(|collider| owner(self.world.colliders[collider].user_data));
            let pose = self.former_pose(pair.collider1, poses);

            for solved in &data.solver_contacts {
                let point = &manifold.points[(solved.contact_id[0] & !NEW_CONTACT_BIT) as usize];
                contacts.push(Contact {
                    sides,
                    point: (pose * point.local_p1).as_dvec3(),
                    normal: data.normal.as_dvec3(),
                    depth: f64::from(-point.dist),
                });
            }
        }
    }

    fn former_pose(&self, collider: ColliderHandle, poses: &FormerPoses) -> Pose {
        let collider = &self.world.colliders[collider];
        let of_body = collider.parent().and_then(|body| poses.get(&body.into_raw_parts()));
        match (of_body, collider.position_wrt_parent()) {
            (Some(&body), Some(&offset)) => body * offset,
            _ => *collider.position(),
        }
    }
}

fn is_awake(body: &RigidBody) -> bool {
    body.is_dynamic() && !body.is_sleeping()
}

/// `None` unless the body is a piece that is awake.
fn piece_motion(body: &RigidBody) -> Option<PieceMotion> {
    Some(PieceMotion {
        piece: piece_of(body).filter(|_| is_awake(body))?,
        transform: Transform {
            position: body.translation().as_dvec3(),
            rotation: body.rotation().as_dquat(),
        },
        velocity: body.linvel().as_dvec3(),
        spin: body.angvel().as_dvec3(),
    })
}

fn motion_of(body: &RigidBody) -> BodyMotion {
    BodyMotion {
        // Rapier's own figure for this is not set until a new body has made a step.
        center: (body.position() * body.local_center_of_mass()).as_dvec3(),
        velocity: body.linvel().as_dvec3(),
        spin: body.angvel().as_dvec3(),
    }
}

fn host_body(index: usize, body: &RigidBody, before: BodyMotion) -> HostBody {
    let mass = body.mass_properties();
    let tensor = mass.effective_world_inv_inertia;
    let columns = [
        [tensor.m11, tensor.m12, tensor.m13],
        [tensor.m12, tensor.m22, tensor.m23],
        [tensor.m13, tensor.m23, tensor.m33],
    ];
    HostBody {
        id: index as u64,
        inverse_mass: f64::from(mass.local_mprops.inv_mass),
        inverse_inertia: DMat3::from_cols_array_2d(&columns.map(|column| column.map(f64::from))),
        before,
        after: motion_of(body),
    }
}
