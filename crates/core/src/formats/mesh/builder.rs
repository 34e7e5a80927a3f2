//! Gathers the triangles that a reader finds, and sorts them into parts.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use blastlab_geometry::{
    Bounds, Import, MaterialSlot, Mesh, MeshPart, MeshRole, MeshTriangle, Shading, SurfaceMaterial,
    settle_roles,
};
use blastlab_runtime::PartId;
use glam::{DAffine3, DVec3, Vec3};

use super::{Conventions, side_files::Search};
use crate::{diagnostic::FileError, disk::DecodedText, document::LocatedTextures};

pub(in crate::formats) const MOST_TRIANGLES: usize = 2_000_000;
const MOST_PARTS: usize = 10_000;

/// The triangles read so far.
pub(in crate::formats) struct MeshBuilder<'a> {
    pub path: &'a Path,
    pub search: Search,
    pub remarks: Vec<String>,
    /// See [`Mesh::missing_textures`].
    pub missing_textures: Vec<String>,
    parts: Vec<MeshPart>,
    ids: HashMap<PartKey, PartId>,
    triangles: Vec<MeshTriangle>,
    shadings: Vec<Shading>,
    /// The first slot is for triangles without a material. The file's materials follow.
    slots: Vec<SlotLook>,
}

/// What triangles must have in common to be in one part.
#[derive(PartialEq, Eq, Hash)]
struct PartKey {
    name: String,
    role: MeshRole,
    object_name: String,
}

struct SlotLook {
    look: SurfaceMaterial,
    /// Whether the file gives the material any look, and not only a name.
    is_given: bool,
}

/// The part for an object called `name` in `text`.
pub(in crate::formats) fn part_in(text: &DecodedText<'_>, name: &str) -> MeshPart {
    let (bytes, ..) = text.encoding.encode(name);
    let plain_name = String::from_utf8_lossy(&bytes).into_owned();
    MeshPart { name: name.to_owned(), role: MeshRole::by_name(name), object_name: plain_name }
}

fn name_or_default(name: &str) -> String {
    let name = name.trim();
    if name.is_empty() { "Mesh".to_owned() } else { name.to_owned() }
}

impl<'a> MeshBuilder<'a> {
    pub fn new(path: &'a Path, located: &LocatedTextures) -> Self {
        Self {
            path,
            search: Search::new(path, located),
            remarks: Vec::new(),
            missing_textures: Vec::new(),
            parts: Vec::new(),
            ids: HashMap::new(),
            triangles: Vec::new(),
            shadings: Vec::new(),
            slots: vec![SlotLook { look: SurfaceMaterial::plain(""), is_given: false }],
        }
    }

    /// Adds a slot for each of the file's materials, in the file's order. Each look comes with whether
    /// the file gives it at all.
    pub fn add_slots(&mut self, looks: impl IntoIterator<Item = (SurfaceMaterial, bool)>) {
        self.slots.extend(looks.into_iter().map(|(look, is_given)| SlotLook { look, is_given }));
    }

    /// Gives a triangle the file's material of this number. Vertex colours are a look by themselves.
    pub fn with_material(&self, shading: Shading, material: Option<usize>) -> Shading {
        let slot = match material {
            Some(number) if number < self.slots.len() - 1 => number + 1,
            _ => 0,
        };
        let drawn_as =
            if self.slots[slot].is_given || shading.tints != Shading::flat(shading.corners).tints {
                MaterialSlot::Source(slot as u32)
            } else if shading.uvs.is_some() {
                MaterialSlot::Blank
            } else {
                MaterialSlot::Bare
            };
        Shading { drawn_as, slot: slot as u32, ..shading }
    }

    pub fn looks(&self) -> Arc<[SurfaceMaterial]> {
        self.slots.iter().map(|slot| slot.look.clone()).collect()
    }

    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause)
    }

    /// Fails if this many more triangles would pass the limit. Call it before memory is taken for them.
    pub fn check_triangle_count(&self, triangles: usize) -> Result<(), FileError> {
        if self.triangles.len().saturating_add(triangles) > MOST_TRIANGLES {
            return Err(self.error(format!(
                "The mesh has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
            )));
        }
        Ok(())
    }

    pub fn check_part_count(&self, parts: usize) -> Result<(), FileError> {
        if parts > MOST_PARTS {
            return Err(self.error(format!(
                "The mesh has more than the limit of {MOST_PARTS} parts; join some"
            )));
        }
        Ok(())
    }

    /// Adds triangles to `part`, moved by `transform`. A part comes to exist with its first
    /// triangle.
    pub fn add(
        &mut self,
        part: &MeshPart,
        transform: DAffine3,
        triangles: impl IntoIterator<Item = Shading>,
    ) -> Result<(), FileError> {
        let name = name_or_default(&part.name);
        let plain_name = name_or_default(&part.object_name);
        let key = PartKey { name: name.clone(), role: part.role, object_name: plain_name.clone() };
        let id = self.ids.get(&key).copied().unwrap_or(PartId::at(self.parts.len()));
        let triangles_before = self.triangles.len();
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let for_normals = transform.matrix3.inverse().transpose();
        for shading in triangles {
            let shading = shading.transformed(transform, for_normals);
            let [a, b, c] = shading.corners;
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(self.error(format!("A coordinate of {name:?} is not a finite number")));
            }
            self.check_triangle_count(1)?;

            let is_flat_and_bare = shading.drawn_as == MaterialSlot::Bare
                && shading.slot == 0
                && shading.normals == [Vec3::ZERO; 3];
            let mut index = None;
            if !is_flat_and_bare {
                index = Some(self.shadings.len() as u32);
                self.shadings.push(shading);
            }
            self.triangles.push(MeshTriangle { corners, part: id, shading: index });
        }
        if self.triangles.len() > triangles_before && self.ids.insert(key, id).is_none() {
            self.parts.push(MeshPart { name, role: part.role, object_name: plain_name });
        }
        self.check_part_count(self.parts.len())
    }

    pub fn into_mesh(mut self, conventions: Conventions) -> Result<Mesh, FileError> {
        let size =
            Bounds::around(self.triangles.iter().flat_map(|triangle| triangle.corners)).size();
        if self.triangles.iter().all(|triangle| triangle.area_vector() == DVec3::ZERO) {
            return Err(self.error("The file has no triangles; export the object's faces too"));
        } else if !(1e-30..1e30).contains(&size.max_element()) {
            return Err(self.error(format!(
                "The mesh is {:e} units long, which cannot be worked with",
                size.max_element()
            )));
        }
        settle_roles(&mut self.parts);
        self.tell_parts_apart();
        let has_looks = self.slots.len() > 1
            || self.shadings.iter().any(|shading| shading.drawn_as == MaterialSlot::Source(0));
        let looks = if has_looks { self.looks() } else { Default::default() };
        let mut mesh =
            Mesh::new(self.parts, self.triangles, conventions.metres_per_unit, conventions.up);
        // A declared front that is the usual one is dropped. It must not count once the user has
        // made another axis the upright one.
        let usual = Import::default().front_of(&mesh);
        mesh.front = conventions.front.filter(|&front| front != usual);
        mesh.remarks = self.remarks;
        mesh.shadings = self.shadings.into();
        mesh.looks = looks;
        mesh.missing_textures = self.missing_textures;
        Ok(mesh.with_pieces_sorted_out())
    }

    /// Gives each part a name of its own, as scenarios know parts by name. Where names clash, a
    /// group gets its object's name in brackets, and an object that is not drawn gets its role.
    fn tell_parts_apart(&mut self) {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by_key(|&index| self.parts[index].role != MeshRole::Drawn);
        let mut taken = HashSet::new();
        for index in order {
            let MeshPart { name, role, object_name: plain_name } = &self.parts[index];
            let what = if name == plain_name { role.label() } else { plain_name };
            let numbered = (2..).map(|number| format!("{name} ({what} {number})"));
            let mut choices =
                [name.clone(), format!("{name} ({what})")].into_iter().chain(numbered);
            self.parts[index].name =
                choices.find(|choice| taken.insert(choice.clone())).unwrap_or_default();
        }
    }
}
