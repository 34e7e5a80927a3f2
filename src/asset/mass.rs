use glam::{DMat3, DVec3};

/// Mass, centre of mass, and inertia about that centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    pub inertia: DMat3,
}

impl MassProperties {
    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    /// The properties of the parts taken as one rigid body.
    pub fn sum(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        let center = parts.clone().map(|part| part.center * part.mass).sum::<DVec3>() / mass;
        let inertia =
            parts.map(|part| part.inertia + point_inertia(part.center - center) * part.mass).sum();
        Self { mass, center, inertia }
    }
}

/// The inertia of a unit mass at `offset`.
pub(crate) fn point_inertia(offset: DVec3) -> DMat3 {
    DMat3::IDENTITY * offset.length_squared() - outer_square(offset)
}

pub(super) fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
