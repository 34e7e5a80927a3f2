//! Mass, centre of mass and inertia.

use glam::{DMat3, DQuat, DVec3};

/// How a rigid body's mass is distributed.
#[derive(Clone, Copy, Debug)]
pub struct MassProperties {
    /// In kilograms. At a density of 1 this is the volume.
    pub mass: f64,
    /// The centre of mass.
    pub center: DVec3,
    /// The inertia tensor about the centre of mass, in kg·m².
    pub inertia: DMat3,
}

impl MassProperties {
    /// The properties of the solid inside a closed surface, at a density of 1. The triangles wind
    /// anticlockwise, seen from outside.
    pub fn of_closed_surface(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        // Each triangle spans a signed tetrahedron with this apex. An apex on the surface keeps the
        // sums precise for a small solid that is far from the origin.
        let mut triangles = triangles.into_iter().peekable();
        let apex = triangles.peek().map_or(DVec3::ZERO, |triangle| triangle[0]);

        let mut volume = 0.0;
        let mut moment = DVec3::ZERO;
        let mut covariance = DMat3::ZERO;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corner - apex);
            let tetrahedron = a.dot(b.cross(c)) / 6.0;
            volume += tetrahedron;
            moment += (a + b + c) * (tetrahedron / 4.0);
            covariance +=
                [a, b, c, a + b + c].map(outer_square).iter().sum::<DMat3>() * (tetrahedron / 20.0);
        }

        let center = if volume > 0.0 { moment / volume } else { DVec3::ZERO };
        let covariance = covariance - outer_square(center) * volume;
        let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
        Self { mass: volume, center: apex + center, inertia: DMat3::IDENTITY * trace - covariance }
    }

    /// The properties of the same shape, shifted by `offset` and then made `scale` times as large.
    pub fn moved(self, offset: DVec3, scale: f64) -> Self {
        let center = (self.center + offset) * scale;
        let inertia = self.inertia * (scale * scale);
        Self { center, inertia, ..self }.scaled(scale * scale * scale)
    }

    /// The properties of the same shape at `factor` times the density.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    /// The inverse of the inertia tensor, once the body is turned by `rotation`. A body that is too
    /// thin to have one does not turn.
    pub fn inverse_inertia(&self, rotation: DQuat) -> DMat3 {
        if self.inertia.determinant() > 0.0 {
            let turn = DMat3::from_quat(rotation);
            turn * self.inertia.inverse() * turn.transpose()
        } else {
            DMat3::ZERO
        }
    }

    /// The inertia tensor about the origin instead of the centre of mass.
    pub fn inertia_about_origin(self) -> DMat3 {
        self.inertia + point_inertia(self.center) * self.mass
    }

    /// The properties of several bodies that are joined into one.
    pub fn sum(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        let center = parts.clone().map(|part| part.center * part.mass).sum::<DVec3>() / mass;
        let inertia =
            parts.map(|part| part.inertia + point_inertia(part.center - center) * part.mass).sum();
        Self { mass, center, inertia }
    }
}

/// The inertia of a unit mass at `offset`.
#[inline]
fn point_inertia(offset: DVec3) -> DMat3 {
    DMat3::IDENTITY * offset.length_squared() - outer_square(offset)
}

#[inline]
fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
