//! Finds the rigid transform that is nearest to a deformation.

use blastlab_runtime::Pose;
use glam::{DMat3, DQuat, DVec3};

/// A point before and after a deformation.
pub(super) struct PointPair {
    pub from: DVec3,
    pub to: DVec3,
    pub weight: f64,
}

/// The pose that takes each `from` nearest to its `to`, by weighted least squares. The rotation is
/// found by Newton's method, starting from that of `guess`.
pub(super) fn best_pose(pairs: impl Iterator<Item = PointPair>, guess: Pose) -> Pose {
    const ITERATIONS: usize = 6;
    let outer_product =
        |to: DVec3, from: DVec3| DMat3::from_cols(to * from.x, to * from.y, to * from.z);

    let mut total_weight = 0.0;
    let mut from_center = DVec3::ZERO;
    let mut to_center = DVec3::ZERO;
    let mut covariance = DMat3::ZERO;
    for PointPair { from, to, weight } in pairs {
        total_weight += weight;
        from_center += from * weight;
        to_center += to * weight;
        covariance += outer_product(to * weight, from);
    }
    from_center /= total_weight;
    to_center /= total_weight;
    let covariance = covariance * total_weight.recip() - outer_product(to_center, from_center);

    let mut rotation = guess.rotation.as_dquat().normalize();
    for _ in 0..ITERATIONS {
        let turned = covariance * DMat3::from_quat(rotation.inverse());
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = turned;
        let torque = DVec3::new(y.z - z.y, z.x - x.z, x.y - y.x);
        // The extra thousandth keeps the matrix invertible for something that is crushed flat.
        let trace = 1.001 * (x.x.abs() + y.y.abs() + z.z.abs());
        let inertia = DMat3::IDENTITY * trace - (turned + turned.transpose()) * 0.5;

        let mut turn = inertia.inverse() * torque;
        if !turn.is_finite() {
            turn = DVec3::ZERO;
        }
        let step = DQuat::from_vec4((turn.clamp_length_max(1.0) / 2.0).extend(1.0));
        rotation = (step * rotation).normalize();
    }
    Pose {
        translation: (to_center - rotation * from_center).as_vec3(),
        rotation: rotation.as_quat(),
    }
}
