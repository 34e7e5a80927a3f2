//! The meshes of the props: balls, crash barriers, and the figure that gives the scale.

use std::f64::consts::{PI, TAU};

use blastlab_geometry::{Bounds, Solid};
use glam::{DQuat, DVec3, dvec3};

use super::mesh::Triangles;

/// One end of a capsule.
#[derive(Clone, Copy)]
struct CapsuleEnd {
    center: DVec3,
    radius: f64,
}

/// A sphere of radius 1.
pub(super) fn ball() -> Triangles {
    let mut triangles = Triangles::default();
    add_capsule(&mut triangles, [CapsuleEnd { center: DVec3::ZERO, radius: 1.0 }; 2], 12);
    triangles
}

/// A cube from -1 to 1.
pub(super) fn block() -> Triangles {
    let mut triangles = Triangles::default();
    for face in Solid::cuboid(Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }).faces {
        for corner in face.triangles().flatten() {
            triangles.push_plain(corner, face.plane.normal);
        }
    }
    triangles
}

/// An upright pole of about the size of [`block`]. Its ends are round once it is scaled to be tall.
pub(super) fn pole() -> Triangles {
    /// In radii.
    const HALF_HEIGHT: f32 = 30.0;
    let end = |z: f32| CapsuleEnd { center: DVec3::Z * f64::from(z), radius: 1.0 };
    let mut triangles = Triangles::default();
    add_capsule(&mut triangles, [end(-HALF_HEIGHT), end(HALF_HEIGHT)], 6);
    for (position, normal) in triangles.positions.iter_mut().zip(&mut triangles.normals) {
        position.z /= HALF_HEIGHT;
        normal.z *= HALF_HEIGHT;
    }
    triangles
}

/// A mannequin that is 1.8 m tall.
pub(super) fn figure() -> Triangles {
    const RINGS: u8 = 5;
    let joint = |x: f64, z: f64, radius: f64| CapsuleEnd { center: dvec3(x, 0.0, z), radius };
    let mut triangles = Triangles::default();
    let head = [joint(0.0, 1.665, 0.09), joint(0.0, 1.7, 0.1)];
    add_capsule(&mut triangles, head, RINGS);
    for side in [-1.0, 1.0] {
        let half_torso = [joint(side * 0.05, 0.98, 0.11), joint(side * 0.07, 1.4, 0.12)];
        let leg = [joint(side * 0.12, 0.05, 0.05), joint(side * 0.085, 0.92, 0.085)];
        let arm = [joint(side * 0.28, 0.84, 0.035), joint(side * 0.2, 1.43, 0.055)];
        for limb in [half_torso, leg, arm] {
            add_capsule(&mut triangles, limb, RINGS);
        }
    }
    triangles
}

/// Adds two hemispheres of `rings` bands each, and the cone between them.
fn add_capsule(triangles: &mut Triangles, [bottom, top]: [CapsuleEnd; 2], rings: u8) {
    /// The corners of a quad's two triangles, as steps to the next ring and the next segment.
    const QUAD: [(u8, u8); 6] = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
    let rotation =
        DQuat::from_rotation_arc(DVec3::Z, (top.center - bottom.center).normalize_or(DVec3::Z));
    let segments = rings * 3;
    let mut add_vertex = |ring: u8, segment: u8| {
        // The ring at the equator comes twice, once for each end.
        let (end, sphere_ring) = if ring > rings { (top, ring - 1) } else { (bottom, ring) };
        let latitude = PI * (f64::from(sphere_ring) / f64::from(2 * rings) - 0.5);
        let (sin, cos) = (TAU * f64::from(segment) / f64::from(segments)).sin_cos();
        let normal = rotation * dvec3(cos * latitude.cos(), sin * latitude.cos(), latitude.sin());
        triangles.push_plain(end.center + normal * end.radius, normal);
    };
    for ring in 0..=2 * rings {
        for segment in 0..segments {
            for (ring_step, segment_step) in QUAD {
                add_vertex(ring + ring_step, segment + segment_step);
            }
        }
    }
}
