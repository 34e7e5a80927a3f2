//! How a mesh is stood up, and which of its parts are the asset.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{Mesh, MeshPart, MeshTriangle, Role};
use crate::{Axis, Bounds};

/// What is not set is as the file has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Import {
    /// The longest side, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    /// The axis of the file that points up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<Axis>,
    /// The axis of the file that points to the front. It is turned to face -Y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front: Option<Axis>,
    /// The thickness that single sheets are given, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness: Option<f64>,
    /// The thickness in metres of the shell that solids are hollowed out to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hollow: Option<f64>,
    /// The widest gap, in metres, across which things that face each other are bonded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond_distance: Option<f64>,
    #[serde(skip_serializing_if = "PartsFrom::is_usual")]
    pub parts_from: PartsFrom,
    /// The names of parts that are not to be in the asset.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leave_out: Vec<String>,
    /// The names of parts that are to be in it, although a game would not draw them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// Whether it is of [`Mesh::plain`], as in a file of format version 1.
    #[serde(skip)]
    pub is_plain: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartsFrom {
    #[default]
    Objects,
    /// The file's material slots
    Slots,
}

impl PartsFrom {
    fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Import {
    /// Unless it is set, a sheet's thickness is this share of the longest side.
    const THICKNESS: f64 = 0.01;
    /// As a share of the longest side. The two sides of a thinner sheet would count as one plane.
    pub const THINNEST: f64 = 1e-5;

    /// The file's mesh, with the parts that these settings give it.
    pub fn view_of<'a>(&self, mesh: &'a Mesh) -> &'a Mesh {
        match self.parts_from {
            PartsFrom::Slots => mesh.by_slots(),
            PartsFrom::Objects if self.is_plain => mesh.plain(),
            PartsFrom::Objects => mesh,
        }
    }

    pub fn up_of(&self, mesh: &Mesh) -> Axis {
        self.up.unwrap_or(mesh.up)
    }

    /// Where the file names none it is +Z, which is glTF's front, or -Y where Z is upright.
    pub fn front_of(&self, mesh: &Mesh) -> Axis {
        let mut fronts = self.front.into_iter().chain(mesh.front).chain([Axis::PlusZ]);
        fronts.find(|front| front.is_across(self.up_of(mesh))).unwrap_or(Axis::MinusY)
    }

    pub fn thickness_of(&self, mesh: &Mesh) -> f64 {
        self.thickness.unwrap_or(Self::THICKNESS * self.size_of(mesh).max_element())
    }

    /// Length, depth and height in metres. It is not finite if every part is left out.
    pub fn size_of(&self, mesh: &Mesh) -> DVec3 {
        (self.transform_of(mesh) * self.extent_of(mesh)).abs()
    }

    pub fn keeps(&self, part: &MeshPart) -> bool {
        !self.leave_out.contains(&part.name)
            && (part.role == Role::Drawn || self.keep.contains(&part.name))
    }

    pub fn set_kept(&mut self, part: &MeshPart, is_kept: bool) {
        self.leave_out.retain(|name| *name != part.name);
        self.keep.retain(|name| *name != part.name);
        match (is_kept, part.role == Role::Drawn) {
            (true, false) => self.keep.push(part.name.clone()),
            (false, true) => self.leave_out.push(part.name.clone()),
            _ => {}
        }
    }

    /// The size of the parts that are kept, in the file's units and axes.
    fn extent_of(&self, mesh: &Mesh) -> DVec3 {
        let kept = mesh.parts.iter().zip(&mesh.bounds).filter(|(part, _)| self.keeps(part));
        Bounds::around(kept.flat_map(|(_, bounds)| [bounds.min, bounds.max])).size()
    }

    /// From the file's units and axes to metres and upright.
    pub(crate) fn transform_of(&self, mesh: &Mesh) -> DMat3 {
        let (up, rear) = (self.up_of(mesh).vector(), -self.front_of(mesh).vector());
        let own_scale = mesh.metres_per_unit.unwrap_or(1.0);
        let scale = self.size.map_or(own_scale, |size| size / self.extent_of(mesh).max_element());
        DMat3::from_cols(rear.cross(up), rear, up).transpose() * scale
    }

    /// The triangles that are kept, in metres and upright.
    pub(crate) fn triangles_of(&self, mesh: &Mesh) -> Vec<MeshTriangle> {
        let transform = self.transform_of(mesh);
        let kept: Vec<bool> = mesh.parts.iter().map(|part| self.keeps(part)).collect();
        (mesh.triangles.iter().filter(|triangle| kept[triangle.part.index()]))
            .map(|triangle| MeshTriangle {
                corners: triangle.corners.map(|it| transform * it),
                ..*triangle
            })
            .collect()
    }
}
