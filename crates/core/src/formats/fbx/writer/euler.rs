//! The Euler angles in which an FBX stores rotations: about X, then Y, then Z, with Z up.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, EulerRot, Quat};

use crate::formats::gltf::extras::{to_y_up, to_z_up};

/// Of all the angles that give a track's `rotation`, the nearest to `previous`. Both are in radians.
/// A player blends each angle by itself, so it would spin the long way to any others.
pub(super) fn angles_near(previous: DVec3, rotation: Quat) -> DVec3 {
    let axis = to_z_up(rotation.xyz().as_dvec3());
    let rotation = DQuat::from_vec4(axis.extend(rotation.w.into())).normalize();
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    let [direct, flipped] = [DVec3::new(x, y, z), DVec3::new(x + PI, PI - y, z + PI)]
        .map(|angles| angles + TAU * ((previous - angles) / TAU).round());
    if direct.distance(previous) <= flipped.distance(previous) { direct } else { flipped }
}

/// What an FBX shows at a `share` of the way between two keyframes of a track's rotation.
pub(crate) fn euler_blend(from: Quat, to: Quat, share: f32) -> Quat {
    let start = angles_near(DVec3::ZERO, from);
    let DVec3 { x, y, z } = start.lerp(angles_near(start, to), share.into());
    let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
    Quat::from_vec4(to_y_up(rotation.xyz()).extend(rotation.w as f32))
}
