//! An artist's mesh, and the solid that it is meant to be.

mod body;
mod caps;
mod shells;
mod welded;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

pub(super) use self::body::Body;
use self::welded::Welded;
use super::{Axis, Bounds, PartId};

/// Its corners run counter-clockwise, seen from outside, if the artist took care.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [DVec3; 3],
    pub part: PartId,
}

impl Triangle {
    /// The normal, as long as the triangle's area.
    pub fn area_vector(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    fn centroid(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / 3.0
    }

    /// Its share of the volume of a closed surface, counted from `apex`.
    fn volume_over(&self, apex: DVec3) -> f64 {
        self.area_vector().dot(self.corners[0] - apex) / 3.0
    }

    fn flipped(self) -> Self {
        let [a, b, c] = self.corners;
        Self { corners: [a, c, b], ..self }
    }
}

pub(super) fn bounds_of(triangles: &[Triangle]) -> Bounds {
    Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners))
}

/// The triangles of a file, in its own units and axes and with its node transforms applied.
#[derive(Debug)]
pub(crate) struct Mesh {
    /// Their names, by id.
    pub parts: Vec<String>,
    pub triangles: Vec<Triangle>,
    /// `None` if the format has no units. They are then taken as metres.
    pub metres_per_unit: Option<f64>,
    /// As the file declares it, or as is usual for its format.
    pub up: Axis,
    /// The groups of triangles that share corners, and how many of those have holes.
    pub shells: usize,
    pub open_shells: usize,
    /// By part.
    bounds: Vec<Bounds>,
}

impl Mesh {
    /// The corners must be finite, and not all in one place.
    pub fn new(
        parts: Vec<String>,
        triangles: Vec<Triangle>,
        metres_per_unit: Option<f64>,
        up: Axis,
    ) -> Self {
        let mut bounds = vec![Bounds::around([]); parts.len()];
        for Triangle { corners, part } in &triangles {
            bounds[part.index()] =
                corners.iter().fold(bounds[part.index()], |it, &corner| it.with(corner));
        }
        let (shells, open_shells) = Welded::new(&triangles).count_shells();
        Self { parts, triangles, metres_per_unit, up, shells, open_shells, bounds }
    }
}

/// How a mesh is stood up. What is not set is as the file has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Import {
    /// The longest side, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    /// In the file's axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<Axis>,
    /// In the file's axes. It is turned to face -Y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front: Option<Axis>,
    /// Of single sheets, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness: Option<f64>,
    /// The names of parts that are not to be in the asset, such as markers and collision shapes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leave_out: Vec<String>,
}

impl Import {
    /// Unless it is set, a sheet's thickness is this share of the longest side.
    const THICKNESS: f64 = 0.01;

    pub fn up_of(&self, mesh: &Mesh) -> Axis {
        self.up.unwrap_or(mesh.up)
    }

    /// By default +Z, which is glTF's front, or -Y where Z is upright.
    pub fn front_of(&self, mesh: &Mesh) -> Axis {
        let fronts = self.front.into_iter().chain([Axis::PlusZ]);
        fronts.into_iter().find(|front| front.is_across(self.up_of(mesh))).unwrap_or(Axis::MinusY)
    }

    pub fn thickness_of(&self, mesh: &Mesh) -> f64 {
        self.thickness.unwrap_or(Self::THICKNESS * self.size_of(mesh).max_element())
    }

    /// Length, depth and height in metres. It is not finite if every part is left out.
    pub fn size_of(&self, mesh: &Mesh) -> DVec3 {
        (self.transform_of(mesh) * self.extent_of(mesh)).abs()
    }

    fn keeps(&self, part: &String) -> bool {
        !self.leave_out.contains(part)
    }

    /// Of the parts that are kept, in the file's units and axes.
    fn extent_of(&self, mesh: &Mesh) -> DVec3 {
        let kept = mesh.parts.iter().zip(&mesh.bounds).filter(|(name, _)| self.keeps(name));
        Bounds::around(kept.flat_map(|(_, bounds)| [bounds.min, bounds.max])).size()
    }

    fn transform_of(&self, mesh: &Mesh) -> DMat3 {
        let (up, rear) = (self.up_of(mesh).vector(), -self.front_of(mesh).vector());
        let own_scale = mesh.metres_per_unit.unwrap_or(1.0);
        let scale = self.size.map_or(own_scale, |size| size / self.extent_of(mesh).max_element());
        DMat3::from_cols(rear.cross(up), rear, up).transpose() * scale
    }

    /// The triangles that are kept, in metres and upright.
    pub(super) fn triangles_of(&self, mesh: &Mesh) -> Vec<Triangle> {
        let transform = self.transform_of(mesh);
        let kept: Vec<bool> = mesh.parts.iter().map(|name| self.keeps(name)).collect();
        (mesh.triangles.iter().filter(|triangle| kept[triangle.part.index()]))
            .map(|triangle| Triangle {
                corners: triangle.corners.map(|it| transform * it),
                ..*triangle
            })
            .collect()
    }
}
