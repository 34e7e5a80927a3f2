use glam::{DMat3, DVec3};

use super::Face;

/// Mass, centre of mass, and inertia about that centre.
#[derive(Clone, Copy, Debug)]
pub struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    pub inertia: DMat3,
}

impl MassProperties {
    /// The properties of what a closed surface holds, at a density of 1.
    pub fn enclosed_by<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Self {
        let mut faces = faces.into_iter().peekable();
        let apex = faces.peek().map_or(DVec3::ZERO, |face| face.corners[0]);
        let (mut volume, mut moment, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle in faces.flat_map(Face::triangles) {
            let [a, b, c] = triangle.map(|corner| corner - apex);
            let share = a.dot(b.cross(c)) / 6.0;
            volume += share;
            moment += (a + b + c) * (share / 4.0);
            spread += [a, b, c, a + b + c].map(outer_square).iter().sum::<DMat3>() * (share / 20.0);
        }
        let center = if volume > 0.0 { moment / volume } else { DVec3::ZERO };
        let spread = spread - outer_square(center) * volume;
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        Self { mass: volume, center: apex + center, inertia: DMat3::IDENTITY * trace - spread }
    }

    /// The properties of the same shape, shifted by `offset` and then made `scale` times as large.
    pub fn moved(self, offset: DVec3, scale: f64) -> Self {
        let (center, inertia) = ((self.center + offset) * scale, self.inertia * (scale * scale));
        Self { center, inertia, ..self }.scaled(scale * scale * scale)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    pub fn inertia_about_origin(self) -> DMat3 {
        self.inertia + point_inertia(self.center) * self.mass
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
fn point_inertia(offset: DVec3) -> DMat3 {
    DMat3::IDENTITY * offset.length_squared() - outer_square(offset)
}

fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
