//! The things in the picture that are not the asset.

use std::f64::consts::{PI, TAU};

use blastlab_geometry::{Bounds, Solid};
use glam::{DQuat, DVec3, dvec3};

use super::mesh::Triangles;

/// A sphere of radius 1.
pub(super) fn ball() -> Triangles {
    let mut triangles = Triangles::default();
    add_capsule(&mut triangles, [DVec3::ZERO; 2], [1.0; 2], 12);
    triangles
}

/// A cube from -1 to 1.
pub(super) fn block() -> Triangles {
    let mut triangles = Triangles::default();
    for face in Solid::cuboid(Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }).faces {
        face.triangles()
            .flatten()
            .for_each(|corner| triangles.push_plain(corner, face.plane.normal));
    }
    triangles
}

/// An upright pole with round ends, that just fits in [`block`].
pub(super) fn pole() -> Triangles {
    let mut triangles = Triangles::default();
    add_capsule(&mut triangles, [DVec3::Z * -30.0, DVec3::Z * 30.0], [1.0; 2], 6);
    triangles.positions.iter_mut().for_each(|position| position.z /= 30.0);
    triangles.normals.iter_mut().for_each(|normal| normal.z *= 30.0);
    triangles
}

/// A mannequin, 1.8 m tall, that gives the scale.
pub(super) fn figure() -> Triangles {
    let mut triangles = Triangles::default();
    let mut limb = |ends, radii| add_capsule(&mut triangles, ends, radii, 5);
    limb([dvec3(0.0, 0.0, 1.665), dvec3(0.0, 0.0, 1.7)], [0.09, 0.1]);
    for side in [-1.0, 1.0] {
        let at = |x: f64, z: f64| dvec3(side * x, 0.0, z);
        limb([at(0.05, 0.98), at(0.07, 1.4)], [0.11, 0.12]);
        limb([at(0.12, 0.05), at(0.085, 0.92)], [0.05, 0.085]);
        limb([at(0.28, 0.84), at(0.2, 1.43)], [0.035, 0.055]);
    }
    triangles
}

/// Two half spheres and the cone between them.
fn add_capsule(triangles: &mut Triangles, ends: [DVec3; 2], radii: [f64; 2], rings: u8) {
    let turn = DQuat::from_rotation_arc(DVec3::Z, (ends[1] - ends[0]).normalize_or(DVec3::Z));
    let sides = rings * 3;
    let vertex = |ring: u8, side: u8| {
        // The ring at the equator comes twice, once for each end.
        let end = u8::from(ring > rings);
        let latitude = PI * (f64::from(ring - end) / f64::from(2 * rings) - 0.5);
        let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
        let normal = turn * dvec3(cos * latitude.cos(), sin * latitude.cos(), latitude.sin());
        (ends[usize::from(end)] + normal * radii[usize::from(end)], normal)
    };
    for ring in 0..=2 * rings {
        for side in 0..sides {
            for (up, round) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
                let (position, normal) = vertex(ring + up, side + round);
                triangles.push_plain(position, normal);
            }
        }
    }
}
