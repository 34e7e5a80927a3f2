//! What a source triangle says of how it is drawn, which its pieces inherit.

use glam::{DAffine3, DMat3, DVec3, U16Vec4, Vec2, Vec3, Vec4};

/// Which look a polygon is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaterialSlot {
    /// One of the source mesh's, by its number.
    Source(u32),
    /// The source has UVs here but no look, so it is of its material's plain colour.
    Blank,
    /// The source has neither, so it gets its material's outside.
    Bare,
    /// A cut, which gets its material's inside.
    Interior,
}

/// A vertex colour: linear red, green, blue and alpha, as shares of the greatest number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub [u16; 4]);

impl Tint {
    pub const WHITE: Self = Self([u16::MAX; 4]);

    pub fn of(color: Vec4) -> Self {
        Self((color * f32::from(u16::MAX)).round().as_u16vec4().into())
    }

    pub fn color(self) -> Vec4 {
        U16Vec4::from(self.0).as_vec4() / f32::from(u16::MAX)
    }
}

/// By corner.
#[derive(Clone, Copy, Debug)]
pub struct Shading {
    pub corners: [DVec3; 3],
    /// Where they are zero, it is flat.
    pub normals: [Vec3; 3],
    /// V runs upwards.
    pub uvs: Option<[Vec2; 3]>,
    pub tints: [Tint; 3],
    pub drawn_as: MaterialSlot,
    /// Its material in the file, whether or not that has a look: a position among the mesh's looks.
    pub slot: u32,
}

impl Shading {
    pub fn flat(corners: [DVec3; 3]) -> Self {
        let (normals, tints) = ([Vec3::ZERO; 3], [Tint::WHITE; 3]);
        Self { corners, normals, uvs: None, tints, drawn_as: MaterialSlot::Bare, slot: 0 }
    }

    /// `for_normals` is the inverse transpose of the transform, or any positive multiple of that.
    pub fn transformed(self, transform: DAffine3, for_normals: DMat3) -> Self {
        Self {
            corners: self.corners.map(|it| transform.transform_point3(it)),
            normals: self
                .normals
                .map(|it| (for_normals * it.as_dvec3()).normalize_or_zero().as_vec3()),
            ..self
        }
    }

    /// `transform` must scale all axes alike.
    pub(super) fn moved(self, transform: DAffine3) -> Self {
        self.transformed(transform, transform.matrix3)
    }

    /// With its normals turned as the triangle has turned on its way to `corners`.
    pub fn posed(self, corners: [DVec3; 3]) -> Self {
        let frame = |[a, b, c]: [DVec3; 3]| {
            let (along, up) =
                ((b - a).normalize_or_zero(), (b - a).cross(c - a).normalize_or_zero());
            DMat3::from_cols(along, up.cross(along), up)
        };
        let turn = frame(corners) * frame(self.corners).transpose();
        Self { corners, ..self.transformed(DAffine3::IDENTITY, turn) }
    }

    /// The normal, the UV and the tint at a point in or over the triangle.
    pub(super) fn at(&self, point: DVec3) -> (Vec3, Option<Vec2>, Tint) {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        let across = (b - a).cross(c - a);
        let weights = [b.cross(c), c.cross(a), a.cross(b)]
            .map(|area| (area.dot(across) / across.length_squared().max(f64::MIN_POSITIVE)) as f32);
        let normal = (0..3).map(|corner| self.normals[corner] * weights[corner]).sum();
        let uv = self.uvs.map(|uvs| (0..3).map(|corner| uvs[corner] * weights[corner]).sum());
        let tint = match self.tints {
            [a, b, c] if a == b && b == c => a,
            tints => Tint::of((0..3).map(|corner| tints[corner].color() * weights[corner]).sum()),
        };
        (normal, uv.filter(|it: &Vec2| it.is_finite()), tint)
    }
}
