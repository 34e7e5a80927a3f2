//! Gathers the triangles that a reader finds, and sorts them into parts.

use std::{collections::HashMap, path::Path};

use blastlab_geometry::{
    Bounds, Look, MaterialSlot, Mesh, MeshPart, MeshTriangle, PartId, Role, Shading, settle_roles,
};
use glam::{DAffine3, DVec3, Vec3};

use super::{Conventions, search::Search};
use crate::{diagnostic::FileError, disk::Text, document::LocatedTextures};

pub(super) const MOST_TRIANGLES: usize = 2_000_000;
const MOST_PARTS: usize = 10_000;

/// The triangles read so far.
pub(super) struct Soup<'a> {
    pub path: &'a Path,
    pub search: Search,
    pub remarks: Vec<String>,
    /// See [`Mesh::missing_textures`].
    pub missing_textures: Vec<String>,
    parts: Vec<MeshPart>,
    ids: HashMap<(String, Role, String), PartId>,
    triangles: Vec<MeshTriangle>,
    shadings: Vec<Shading>,
    /// By slot, each with whether the file gives it any look. The first is for what has no material.
    slots: Vec<(Look, bool)>,
}

/// A part for an object called `name` in `text`.
pub(super) fn part_in(text: &Text<'_>, name: &str) -> MeshPart {
    let plain_name = String::from_utf8_lossy(&text.encoding.encode(name).0).into_owned();
    MeshPart { name: name.to_owned(), role: Role::by_name(name), plain_name }
}

impl<'a> Soup<'a> {
    pub fn new(path: &'a Path, located: &LocatedTextures) -> Self {
        let (remarks, missing_textures, parts, ids, triangles, shadings) = Default::default();
        let slots = vec![(Look::plain(""), false)];
        let search = Search::new(path, located);
        Self { path, search, remarks, missing_textures, parts, ids, triangles, shadings, slots }
    }

    /// One for each of the file's materials, in its order.
    pub fn add_slots(&mut self, looks: impl IntoIterator<Item = (Look, bool)>) {
        self.slots.extend(looks);
    }

    /// Gives a triangle the file's material of this number. Vertex colours are a look by themselves.
    pub fn dress(&self, shading: Shading, material: Option<usize>) -> Shading {
        let slot = material
            .map(|it| it.saturating_add(1))
            .filter(|&it| it < self.slots.len())
            .unwrap_or(0);
        let drawn_as = match shading.uvs {
            _ if self.slots[slot].1 || shading.tints != Shading::flat(shading.corners).tints => {
                MaterialSlot::Source(slot as u32)
            }
            Some(_) => MaterialSlot::Blank,
            None => MaterialSlot::Bare,
        };
        Shading { drawn_as, slot: slot as u32, ..shading }
    }

    pub fn looks(&self) -> std::sync::Arc<[Look]> {
        self.slots.iter().map(|it| it.0.clone()).collect()
    }

    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause)
    }

    /// Refuses a count that is too high before any memory is taken for it.
    pub fn expect(&self, triangles: usize) -> Result<(), FileError> {
        match self.triangles.len().saturating_add(triangles) {
            ..=MOST_TRIANGLES => Ok(()),
            _ => Err(self.error(format!(
                "The mesh has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
            ))),
        }
    }

    pub fn expect_parts(&self, parts: usize) -> Result<(), FileError> {
        match parts {
            ..=MOST_PARTS => Ok(()),
            _ => Err(self.error(format!(
                "The mesh has more than the limit of {MOST_PARTS} parts; join some"
            ))),
        }
    }

    pub fn add(
        &mut self,
        part: &MeshPart,
        transform: DAffine3,
        triangles: impl IntoIterator<Item = Shading>,
    ) -> Result<(), FileError> {
        let [name, plain_name] = [&part.name, &part.plain_name]
            .map(|name| Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or("Mesh").to_owned());
        let key = (name.clone(), part.role, plain_name.clone());
        let id = self.ids.get(&key).copied().unwrap_or(PartId::at(self.parts.len()));
        let (before, is_mirrored) = (self.triangles.len(), transform.matrix3.determinant() < 0.0);
        let for_normals = transform.matrix3.inverse().transpose();
        for shading in triangles {
            let shading = shading.transformed(transform, for_normals);
            let [a, b, c] = shading.corners;
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(self.error(format!("A coordinate of {name:?} is not a finite number")));
            }
            self.expect(1)?;
            let says_nothing = (shading.drawn_as, shading.slot) == (MaterialSlot::Bare, 0)
                && shading.normals == [Vec3::ZERO; 3];
            let index = (!says_nothing).then_some(self.shadings.len() as u32);
            self.shadings.extend(index.map(|_| shading));
            self.triangles.push(MeshTriangle { corners, part: id, shading: index });
        }
        if self.triangles.len() > before && self.ids.insert(key, id).is_none() {
            self.parts.push(MeshPart { name, role: part.role, plain_name });
        }
        self.expect_parts(self.parts.len())
    }

    pub fn into_mesh(mut self, conventions: Conventions) -> Result<Mesh, FileError> {
        let size = Bounds::around(self.triangles.iter().flat_map(|it| it.corners)).size();
        if self.triangles.iter().all(|it| it.area_vector() == DVec3::ZERO) {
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
            || self.shadings.iter().any(|it| it.drawn_as == MaterialSlot::Source(0));
        let looks = if has_looks { self.looks() } else { Default::default() };
        let mut mesh =
            Mesh::new(self.parts, self.triangles, conventions.metres_per_unit, conventions.up);
        // The usual front is no news, and must not count once another axis is made the upright one.
        let usual = blastlab_geometry::Import::default().front_of(&mesh);
        (mesh.front, mesh.remarks) = (conventions.front.filter(|&it| it != usual), self.remarks);
        (mesh.shadings, mesh.looks) = (self.shadings.into(), looks);
        mesh.missing_textures = self.missing_textures;
        Ok(mesh.with_pieces_sorted_out())
    }

    /// Scenarios know parts by name. A group is named after its object too where several objects
    /// have a group of that name, and an object that is not drawn after its role.
    fn tell_parts_apart(&mut self) {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by_key(|&index| self.parts[index].role != Role::Drawn);
        let mut taken = std::collections::HashSet::new();
        for index in order {
            let MeshPart { name, role, plain_name } = &self.parts[index];
            let what = if name == plain_name { role.label() } else { plain_name };
            let numbered = (2..).map(|number| format!("{name} ({what} {number})"));
            let mut choices =
                [name.clone(), format!("{name} ({what})")].into_iter().chain(numbered);
            self.parts[index].name =
                choices.find(|it| taken.insert(it.clone())).unwrap_or_default();
        }
    }
}
