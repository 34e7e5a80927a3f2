//! Asks the physics server what is at a place.

use blastlab_runtime::{Bounds, glam::DVec3};
use godot::{
    classes::{
        BoxShape3D, PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
        physics_server_3d::BodyState,
    },
    prelude::*,
};

use crate::convert::ToEngine;

/// A body within this many metres of a chunk may have been resting on it.
const RESTING_GAP: f64 = 0.1;
/// A body that the query misses still wakes with the pile that it is in.
const MOST_SHAPES_TO_WAKE: i32 = 1024;

/// Wakes the bodies in or near `bounds`, but for those in `except`. Jolt would leave a sleeping body
/// in the air when its support goes.
pub fn wake_bodies_near(space: Rid, bounds: Bounds, except: &Array<Rid>) {
    let mut physics = PhysicsServer3D::singleton();
    let Some(mut state) = physics.space_get_direct_state(space) else { return };

    let mut shape = BoxShape3D::new_gd();
    shape.set_size(bounds.grown(RESTING_GAP).size().to_engine());
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&shape);
    query.set_transform(Transform3D::new(Basis::IDENTITY, bounds.center().to_engine()));
    query.set_exclude(except);

    let found = state.intersect_shape_ex(&query).max_results(MOST_SHAPES_TO_WAKE).done();
    for body in found.iter_shared().filter_map(|overlap| body_of(&overlap)) {
        physics.body_set_state(body, BodyState::SLEEPING, &false.to_variant());
    }
}

/// The first body on a line segment.
pub fn first_body_between(space: Rid, from: DVec3, to: DVec3) -> Option<Rid> {
    let mut state = PhysicsServer3D::singleton().space_get_direct_state(space)?;
    let mut query = PhysicsRayQueryParameters3D::create(from.to_engine(), to.to_engine())?;
    query.set_hit_from_inside(true);
    body_of(&state.intersect_ray(&query))
}

fn body_of(result: &VarDictionary) -> Option<Rid> {
    result.get("rid")?.try_to().ok()
}
