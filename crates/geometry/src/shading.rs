//! The normals, UVs and colours of a mesh triangle, which the pieces cut from it inherit.

use glam::{DAffine3, DMat3, DVec3, U16Vec4, Vec2, Vec3, Vec4};

/// Which look a polygon is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaterialSlot {
    /// The source mesh's look with this index.
    Source(u32),
    /// The source has UVs here but no look, so the polygon has its material's plain colour.
    Blank,
    /// The source has neither UVs nor a look, so the polygon gets its material's outside.
    Bare,
    /// A cut, which gets its material's inside.
    Interior,
}

/// A vertex colour: linear red, green, blue and alpha, each from 0 to `u16::MAX`.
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

/// How one triangle is drawn. Each array has an entry for each corner.
#[derive(Clone, Copy, Debug)]
pub struct Shading {
    pub corners: [DVec3; 3],
    /// Zero normals mean flat shading.
    pub normals: [Vec3; 3],
    /// V runs upwards.
    pub uvs: Option<[Vec2; 3]>,
    pub tints: [Tint; 3],
    pub drawn_as: MaterialSlot,
    /// The triangle's material slot in the file, even if that has no look of its own. It is an
    /// index into the mesh's looks.
    pub slot: u32,
}

/// The shading at one point of a triangle.
pub(super) struct PointShading {
    /// Not normalised.
    pub normal: Vec3,
    pub uv: Option<Vec2>,
    pub tint: Tint,
}

impl Shading {
    pub fn flat(corners: [DVec3; 3]) -> Self {
        Self {
            corners,
            normals: [Vec3::ZERO; 3],
            uvs: None,
            tints: [Tint::WHITE; 3],
            drawn_as: MaterialSlot::Bare,
            slot: 0,
        }
    }

    /// `for_normals` is the inverse transpose of the transform, or any positive multiple of that.
    pub fn transformed(self, transform: DAffine3, for_normals: DMat3) -> Self {
        Self {
            corners: self.corners.map(|corner| transform.transform_point3(corner)),
            normals: self
                .normals
                .map(|normal| (for_normals * normal.as_dvec3()).normalize_or_zero().as_vec3()),
            ..self
        }
    }

    /// `transform` must scale all axes alike.
    pub(super) fn moved(self, transform: DAffine3) -> Self {
        self.transformed(transform, transform.matrix3)
    }

    /// The shading of the triangle once it has moved to `corners`. The normals turn with it.
    pub fn posed(self, corners: [DVec3; 3]) -> Self {
        let frame = |[a, b, c]: [DVec3; 3]| {
            let along = (b - a).normalize_or_zero();
            let up = (b - a).cross(c - a).normalize_or_zero();
            DMat3::from_cols(along, up.cross(along), up)
        };
        let turn = frame(corners) * frame(self.corners).transpose();
        Self { corners, ..self.transformed(DAffine3::IDENTITY, turn) }
    }

    /// Interpolates the corners' values at a point in or over the triangle.
    pub(super) fn at(&self, point: DVec3) -> PointShading {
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
        PointShading { normal, uv: uv.filter(|uv: &Vec2| uv.is_finite()), tint }
    }
}
