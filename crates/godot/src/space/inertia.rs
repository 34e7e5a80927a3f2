//! Finds a body's principal axes, because Godot takes only a diagonal inertia tensor.

use blastlab_runtime::glam::{DMat3, DQuat, DVec3};

/// Jacobi's method reaches double precision on a 3 × 3 matrix in fewer sweeps than this.
const SWEEPS: usize = 6;

/// The rotation from the principal axes to the tensor's frame, and the moment about each axis.
pub fn principal_axes(inertia: DMat3) -> (DQuat, DVec3) {
    let mut rotation = DQuat::IDENTITY;
    let mut tensor = inertia;
    for _ in 0..SWEEPS {
        for (axis, first, second) in [(DVec3::X, 1, 2), (DVec3::Y, 2, 0), (DVec3::Z, 0, 1)] {
            // This turn about one axis clears the product of inertia of the other two.
            let difference = tensor.col(first)[first] - tensor.col(second)[second];
            let product = tensor.col(first)[second];
            if product != 0.0 {
                let turn = DQuat::from_axis_angle(axis, (2.0 * product / difference).atan() / 2.0);
                let matrix = DMat3::from_quat(turn);
                tensor = matrix.transpose() * tensor * matrix;
                rotation *= turn;
            }
        }
    }
    (rotation.normalize(), DVec3::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z))
}
