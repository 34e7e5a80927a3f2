//! Makes things bounce as they do with PhysX's default material.

use rapier3d::prelude::{ContactModificationContext, PhysicsHooks, RigidBodyHandle};

/// The share of the closing speed at which things part again.
const RESTITUTION: f32 = 0.5;
/// Things that close more slowly than this, in m/s, do not bounce, or nothing would come to rest.
const BOUNCE_THRESHOLD: f32 = 2.0;

pub(super) struct Bounce;

impl PhysicsHooks for Bounce {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        let Some(deepest) =
            context.rigid().and_then(|contact| contact.manifold.find_deepest_contact())
        else {
            return;
        };
        let point = context.colliders[context.collider1].position() * deepest.local_p1;
        let velocity = |body: Option<RigidBodyHandle>| {
            body.map(|body| context.bodies[body].velocity_at_point(point)).unwrap_or_default()
        };
        let closing = velocity(context.rigid_body1) - velocity(context.rigid_body2);
        if let Some(contact) = context.rigid_mut() {
            let is_fast = closing.dot(*contact.normal) > BOUNCE_THRESHOLD;
            *contact.restitution = if is_fast { RESTITUTION } else { 0.0 };
        }
    }
}
