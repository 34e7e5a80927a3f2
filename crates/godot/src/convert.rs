//! Converts between Godot's maths types and the runtime's.

use blastlab_runtime::{
    Bounds, Transform,
    glam::{DMat3, DQuat, DVec3},
};
use godot::builtin::{Aabb, Basis, Transform3D, Vector3, real};

/// A value of Godot's that the runtime has a type for.
pub trait ToRuntime {
    type Runtime;
    fn to_runtime(self) -> Self::Runtime;
}

/// A value of the runtime's that Godot has a type for.
pub trait ToEngine {
    type Engine;
    fn to_engine(self) -> Self::Engine;
}

impl ToRuntime for Vector3 {
    type Runtime = DVec3;

    fn to_runtime(self) -> DVec3 {
        DVec3::new(self.x.into(), self.y.into(), self.z.into())
    }
}

impl ToEngine for DVec3 {
    type Engine = Vector3;

    fn to_engine(self) -> Vector3 {
        Vector3 { x: self.x as real, y: self.y as real, z: self.z as real }
    }
}

impl ToRuntime for Basis {
    type Runtime = DMat3;

    fn to_runtime(self) -> DMat3 {
        let [x, y, z] = self.rows.map(Vector3::to_runtime);
        DMat3::from_cols(x, y, z).transpose()
    }
}

impl ToRuntime for Transform3D {
    type Runtime = Transform;

    /// The transform must have no scale.
    fn to_runtime(self) -> Transform {
        let rotation = DQuat::from_mat3(&self.basis.to_runtime()).normalize();
        Transform { position: self.origin.to_runtime(), rotation }
    }
}

impl ToEngine for Transform {
    type Engine = Transform3D;

    fn to_engine(self) -> Transform3D {
        scaled_transform(self, 1.0)
    }
}

impl ToEngine for Bounds {
    type Engine = Aabb;

    fn to_engine(self) -> Aabb {
        Aabb { position: self.min.to_engine(), size: self.size().to_engine() }
    }
}

/// The transform that scales about the origin, and then applies `transform`.
pub fn scaled_transform(transform: Transform, scale: f64) -> Transform3D {
    let matrix = DMat3::from_quat(transform.rotation) * scale;
    let rows = [0, 1, 2].map(|row| matrix.row(row).to_engine());
    Transform3D { basis: Basis { rows }, origin: transform.position.to_engine() }
}

/// True if a transform only turns and shifts. One that scales, skews or mirrors is not rigid.
pub fn is_rigid(transform: Transform3D) -> bool {
    const TOLERANCE: f64 = 2e-3;
    let matrix = transform.basis.to_runtime();
    (matrix * matrix.transpose()).abs_diff_eq(DMat3::IDENTITY, TOLERANCE)
        && matrix.determinant() > 0.0
}
