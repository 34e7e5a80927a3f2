//! Finds the rigid move that is nearest to a bent one.

use glam::{DMat3, DQuat, DVec3};

use crate::sim::Pose;

/// The pose that takes each first point nearest to its second, by least squares with the weights.
/// The rotation is found by Newton's method from `guess`.
pub(super) fn best_pose(pairs: impl Iterator<Item = ([DVec3; 2], f64)>, guess: Pose) -> Pose {
    const ROUNDS: usize = 6;
    let outer = |to: DVec3, from: DVec3| DMat3::from_cols(to * from.x, to * from.y, to * from.z);
    let (mut whole, mut start, mut end, mut spread) = (0.0, DVec3::ZERO, DVec3::ZERO, DMat3::ZERO);
    for ([from, to], weight) in pairs {
        (whole, start, end) = (whole + weight, start + from * weight, end + to * weight);
        spread += outer(to * weight, from);
    }
    let (start, end) = (start / whole, end / whole);
    let spread = spread * whole.recip() - outer(end, start);

    let mut rotation = guess.rotation.as_dquat().normalize();
    for _ in 0..ROUNDS {
        let turned = spread * DMat3::from_quat(rotation.inverse());
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = turned;
        let torque = DVec3::new(y.z - z.y, z.x - x.z, x.y - y.x);
        // The extra thousandth keeps it solvable for something that is crushed flat.
        let trace = 1.001 * (x.x.abs() + y.y.abs() + z.z.abs());
        let inertia = DMat3::IDENTITY * trace - (turned + turned.transpose()) * 0.5;
        let turn = Some(inertia.inverse() * torque).filter(|it| it.is_finite()).unwrap_or_default();
        rotation = (DQuat::from_vec4((turn.clamp_length_max(1.0) / 2.0).extend(1.0)) * rotation)
            .normalize();
    }
    Pose { translation: (end - rotation * start).as_vec3(), rotation: rotation.as_quat() }
}
