//! Gathers the triangles that a reader finds, and sorts them into parts.

use std::{collections::HashMap, path::Path};

use glam::{DAffine3, DVec3};

use super::Conventions;
use crate::{
    asset::{Bounds, Mesh, MeshPart, MeshTriangle, PartId, Role, settle_roles},
    formats::{FileError, text::Text},
};

pub(super) const MOST_TRIANGLES: usize = 2_000_000;
const MOST_PARTS: usize = 10_000;

/// The triangles read so far.
pub(super) struct Soup<'a> {
    pub path: &'a Path,
    pub remarks: Vec<String>,
    parts: Vec<MeshPart>,
    ids: HashMap<(String, Role, String), PartId>,
    triangles: Vec<MeshTriangle>,
}

/// A part for an object called `name` in `text`.
pub(super) fn part_in(text: &Text<'_>, name: &str) -> MeshPart {
    let plain_name = String::from_utf8_lossy(&text.encoding.encode(name).0).into_owned();
    MeshPart { name: name.to_owned(), role: Role::by_name(name), plain_name }
}

impl<'a> Soup<'a> {
    pub fn new(path: &'a Path) -> Self {
        let (remarks, parts, ids, triangles) = Default::default();
        Self { path, remarks, parts, ids, triangles }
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
        corners: impl IntoIterator<Item = [DVec3; 3]>,
    ) -> Result<(), FileError> {
        let [name, plain_name] = [&part.name, &part.plain_name]
            .map(|name| Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or("Mesh").to_owned());
        let key = (name.clone(), part.role, plain_name.clone());
        let id = self.ids.get(&key).copied().unwrap_or(PartId::at(self.parts.len()));
        let (before, is_mirrored) = (self.triangles.len(), transform.matrix3.determinant() < 0.0);
        for [a, b, c] in corners {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let corners = corners.map(|corner| transform.transform_point3(corner));
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(self.error(format!("A coordinate of {name:?} is not a finite number")));
            }
            self.expect(1)?;
            self.triangles.push(MeshTriangle::new(corners, id));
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
        let mut mesh =
            Mesh::new(self.parts, self.triangles, conventions.metres_per_unit, conventions.up);
        // The usual front is no news, and must not count once another axis is made the upright one.
        let usual = crate::asset::Import::default().front_of(&mesh);
        (mesh.front, mesh.remarks) = (conventions.front.filter(|&it| it != usual), self.remarks);
        Ok(mesh)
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
