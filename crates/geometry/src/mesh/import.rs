//! How a mesh is stood up, and which of its parts are the asset.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{Mesh, MeshPart, MeshRole, MeshTriangle};
use crate::{Axis, Bounds};

/// The settings with which a mesh is imported. A setting that is left unset follows the file.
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
    /// What divides the mesh into parts.
    #[serde(skip_serializing_if = "PartsFrom::is_default")]
    pub parts_from: PartsFrom,
    /// The names of parts that are not to be in the asset.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leave_out: Vec<String>,
    /// The names of parts that belong in the asset although a game would not draw them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// True if a mesh that a fracture tool has cut into pieces is fractured like any other, instead
    /// of keeping its pieces as chunks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_pieces: bool,
    /// True if the front axis that the file declares does not count.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_file_front: bool,
}

/// What divides a mesh into parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartsFrom {
    /// The file's objects, or their groups. Colliders, hidden objects and the like are left out.
    #[default]
    Objects,
    /// The file's material slots.
    Slots,
    /// Every object of the file, with its groups kept together and none left out unasked.
    WholeObjects,
}

impl PartsFrom {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Import {
    /// The default thickness of a sheet, as a share of the longest side.
    const DEFAULT_THICKNESS: f64 = 0.01;
    /// The least thickness of a sheet, as a share of the longest side. The two sides of a thinner
    /// sheet would count as one plane.
    pub const THINNEST: f64 = 1e-5;

    /// Has the mesh taken literally: every object whole, with no regard to pieces or to the front
    /// that the file declares.
    pub fn take_literally(&mut self) {
        self.parts_from = PartsFrom::WholeObjects;
        self.ignore_pieces = true;
        self.ignore_file_front = true;
    }

    /// The settings as variants' digests and baselines record them.
    ///
    /// Stored records of a mesh that is [taken literally](Self::take_literally) do not mention that,
    /// so that combination is left out. Otherwise all of those records would look out of date.
    pub fn as_recorded(&self) -> Self {
        let mut recorded = self.clone();
        if self.parts_from == PartsFrom::WholeObjects
            && self.ignore_pieces
            && self.ignore_file_front
        {
            recorded.parts_from = PartsFrom::Objects;
            recorded.ignore_pieces = false;
            recorded.ignore_file_front = false;
        }
        recorded
    }

    /// The file's mesh, with the parts and pieces that these settings give it.
    pub fn view_of<'a>(&self, mesh: &'a Mesh) -> &'a Mesh {
        let grouped = match self.parts_from {
            PartsFrom::Objects => mesh,
            PartsFrom::Slots => mesh.by_slots(),
            PartsFrom::WholeObjects => mesh.by_whole_objects(),
        };
        if self.ignore_pieces { grouped.without_pieces() } else { grouped }
    }

    pub fn up_of(&self, mesh: &Mesh) -> Axis {
        self.up.unwrap_or(mesh.up)
    }

    /// The axis of the file that points to the front. If neither the settings nor the file name one
    /// across the up axis, it is +Z, which is glTF's front, or -Y where Z is upright.
    pub fn front_of(&self, mesh: &Mesh) -> Axis {
        let up = self.up_of(mesh);
        let is_usable = |front: &Axis| front.is_across(up);
        let declared = if self.ignore_file_front { None } else { mesh.front };
        let usual = if is_usable(&Axis::PlusZ) { Axis::PlusZ } else { Axis::MinusY };
        self.front.filter(is_usable).or(declared.filter(is_usable)).unwrap_or(usual)
    }

    /// The thickness in metres that single sheets are given.
    pub fn thickness_of(&self, mesh: &Mesh) -> f64 {
        self.thickness.unwrap_or(Self::DEFAULT_THICKNESS * self.size_of(mesh).max_element())
    }

    /// The asset's length, depth and height in metres. They are not finite if every part is left
    /// out.
    pub fn size_of(&self, mesh: &Mesh) -> DVec3 {
        (self.transform_of(mesh) * self.extent_of(mesh)).abs()
    }

    pub fn keeps(&self, part: &MeshPart) -> bool {
        !self.leave_out.contains(&part.name)
            && (part.role == MeshRole::Drawn || self.keep.contains(&part.name))
    }

    pub fn set_kept(&mut self, part: &MeshPart, is_kept: bool) {
        self.leave_out.retain(|name| *name != part.name);
        self.keep.retain(|name| *name != part.name);
        match (is_kept, part.role == MeshRole::Drawn) {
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

    /// The matrix from the file's units and axes to metres, with Z up and the front at -Y.
    pub(crate) fn transform_of(&self, mesh: &Mesh) -> DMat3 {
        let up = self.up_of(mesh).vector();
        let rear = -self.front_of(mesh).vector();
        let own_scale = mesh.metres_per_unit.unwrap_or(1.0);
        let scale = self.size.map_or(own_scale, |size| size / self.extent_of(mesh).max_element());
        DMat3::from_cols(rear.cross(up), rear, up).transpose() * scale
    }

    /// The triangles that are kept, in metres and upright.
    pub(crate) fn triangles_of(&self, mesh: &Mesh) -> Vec<MeshTriangle> {
        let transform = self.transform_of(mesh);
        let kept: Vec<bool> = mesh.parts.iter().map(|part| self.keeps(part)).collect();
        mesh.triangles
            .iter()
            .filter(|triangle| kept[triangle.part.index()])
            .map(|triangle| MeshTriangle {
                corners: triangle.corners.map(|corner| transform * corner),
                ..*triangle
            })
            .collect()
    }
}
