//! Draws a wheel for a vehicle whose files have no mesh of it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec4, dvec2};

use super::elements::AuthoredWheel;
use crate::{MaterialSlot, Shading, SurfaceMaterial};

const SEGMENTS: u32 = 30;
/// The rim has a spoke and a gap in each run of this many segments.
const SEGMENTS_PER_SPOKE: u32 = 6;

/// The looks of the tyre and of the rim, in that order.
pub(super) fn wheel_looks() -> [SurfaceMaterial; 2] {
    let rubber = Vec4::new(0.018, 0.018, 0.02, 1.0);
    let alloy = Vec4::new(0.62, 0.63, 0.66, 1.0);
    [
        SurfaceMaterial { color: rubber, ..SurfaceMaterial::plain("Tyre") },
        SurfaceMaterial {
            color: alloy,
            metallic: 0.4,
            roughness: 0.4,
            ..SurfaceMaterial::plain("Rim")
        },
    ]
}

#[derive(Clone, Copy)]
enum Band {
    Rubber,
    Metal,
    /// Metal, with dark gaps.
    Spokes,
}

/// The triangles of a tyre on a rim. `first_look` is the index of the first of [`wheel_looks`].
pub(super) fn wheel_triangles(wheel: &AuthoredWheel, first_look: u32) -> Vec<Shading> {
    let AuthoredWheel { radius, rim_radius: rim, .. } = *wheel;
    let side = wheel.width / 2.0;
    let sidewall = radius - rim;
    let tread = if sidewall > 0.0 { Band::Rubber } else { Band::Metal };
    // Half of the outline, from the axle to the middle of the tread. Each point is a distance along
    // the axle and one from it, and the band is what lies between it and the point before.
    let outline = [
        (dvec2(0.85 * side, 0.0), Band::Metal),
        (dvec2(0.8 * side, 0.35 * rim), Band::Metal),
        (dvec2(0.65 * side, 0.86 * rim), Band::Spokes),
        (dvec2(0.92 * side, rim), Band::Metal),
        (dvec2(side, rim + 0.5 * sidewall), Band::Rubber),
        (dvec2(0.92 * side, rim + 0.88 * sidewall), Band::Rubber),
        (dvec2(0.7 * side, radius), tread),
        (dvec2(0.0, radius), tread),
    ];

    let mut triangles = Vec::new();
    for axis in [wheel.axis, -wheel.axis] {
        for &[(inner, _), (outer, band)] in outline.array_windows() {
            for segment in 0..SEGMENTS {
                let is_metal = match band {
                    Band::Rubber => false,
                    Band::Metal => true,
                    Band::Spokes => segment % SEGMENTS_PER_SPOKE < SEGMENTS_PER_SPOKE / 2,
                };
                let look = first_look + u32::from(is_metal);
                triangles.extend(swept(wheel.center, axis, [inner, outer], segment, look));
            }
        }
    }
    triangles
}

/// The two triangles that an edge of the outline sweeps in one segment of a turn about `axis`.
fn swept(center: DVec3, axis: DVec3, edge: [DVec2; 2], segment: u32, look: u32) -> [Shading; 2] {
    // Both sides of the wheel start from one direction, so that their halves of the tread meet.
    let start = axis.abs().any_orthonormal_vector().reject_from(axis).normalize();
    let [first, second] = [segment, segment + 1].map(|step| {
        let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(SEGMENTS));
        start * cos + axis.cross(start) * sin
    });
    let [inner, outer] = edge;
    let normal = -(outer - inner).perp().normalize_or_zero();
    let halves = [
        [(inner, first), (outer, first), (outer, second)],
        [(inner, first), (outer, second), (inner, second)],
    ];
    halves.map(|corners| Shading {
        normals: corners.map(|(_, ray)| (axis * normal.x + ray * normal.y).as_vec3()),
        drawn_as: MaterialSlot::Source(look),
        slot: look,
        ..Shading::flat(corners.map(|(point, ray)| center + axis * point.x + ray * point.y))
    })
}
