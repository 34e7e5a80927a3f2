//! The ball that a projectile weapon fires. It is an ordinary rigid body, which a game may restyle.

use blastlab_runtime::tuning::{BALL_SPIN_DAMPING, FRICTION};
use godot::{
    classes::{
        CollisionShape3D, MeshInstance3D, PhysicsMaterial, RigidBody3D, SphereMesh, SphereShape3D,
        StandardMaterial3D, Timer, rigid_body_3d::DampMode,
    },
    prelude::*,
};

use crate::{convert::ToEngine, space::Launch};

/// A ball frees itself after this many seconds.
const LIFETIME: f64 = 15.0;
const IRON: Color = Color::from_rgb(0.16, 0.16, 0.17);

/// Adds the ball to `parent`, whose transform it does not follow.
pub fn launch_ball(parent: &mut Gd<Node>, launch: &Launch) -> Gd<RigidBody3D> {
    let mut surface = PhysicsMaterial::new_gd();
    surface.set_friction(FRICTION);

    let mut ball = RigidBody3D::new_alloc();
    ball.set_name("Ball");
    ball.set_as_top_level(true);
    ball.set_position(launch.position.to_engine());
    ball.set_linear_velocity(launch.velocity.to_engine());
    ball.set_mass(launch.mass as f32);
    ball.set_use_continuous_collision_detection(true);
    ball.set_physics_material_override(&surface);
    ball.set_linear_damp_mode(DampMode::REPLACE);
    ball.set_angular_damp_mode(DampMode::REPLACE);
    ball.set_angular_damp(BALL_SPIN_DAMPING);
    ball.set_collision_layer(launch.filter.layer);
    ball.set_collision_mask(launch.filter.mask | launch.filter.layer);

    ball.add_child(&collider(launch.radius as f32));
    ball.add_child(&picture(launch.radius as f32));
    let mut timer = Timer::new_alloc();
    timer.set_wait_time(LIFETIME);
    timer.set_autostart(true);
    timer.connect("timeout", &ball.callable("queue_free"));
    ball.add_child(&timer);

    parent.add_child(&ball);
    ball
}

fn collider(radius: f32) -> Gd<CollisionShape3D> {
    let mut sphere = SphereShape3D::new_gd();
    sphere.set_radius(radius);
    let mut collider = CollisionShape3D::new_alloc();
    collider.set_shape(&sphere);
    collider
}

fn picture(radius: f32) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(IRON);
    material.set_roughness(0.45);
    let mut sphere = SphereMesh::new_gd();
    sphere.set_radius(radius);
    sphere.set_height(2.0 * radius);
    sphere.set_radial_segments(24);
    sphere.set_rings(12);
    sphere.set_material(&material);
    let mut picture = MeshInstance3D::new_alloc();
    picture.set_name("Mesh");
    picture.set_mesh(&sphere);
    picture
}
