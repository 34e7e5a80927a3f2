//! A library of materials, and how materials are found in it by id and by name.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::{ImagePath, Material, MaterialId, Origin};

/// An ordered list of materials.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Library {
    /// The materials, in the order that the editor lists them.
    pub materials: Vec<Material>,
    /// What is remembered of the O3DE file that the library came from, if it did.
    pub origin: Option<Origin>,
}

impl Library {
    /// A library of these materials.
    pub fn new(materials: Vec<Material>) -> Self {
        Self { materials, origin: None }
    }

    /// The first material with this id.
    pub fn by_id(&self, id: MaterialId) -> Option<&Material> {
        self.materials.iter().find(|material| material.id == id)
    }

    /// The first material with this name, or failing that the first whose name differs only in
    /// letter case, spacing or Unicode form.
    pub fn by_name(&self, name: &str) -> Option<&Material> {
        self.materials.iter().find(|material| material.name == name).or_else(|| {
            let wanted = comparable_name(name);
            self.materials.iter().find(|material| comparable_name(&material.name) == wanted)
        })
    }

    /// The file of each material's interior image, for those that have one.
    pub fn interior_images(&self) -> impl Iterator<Item = &Path> {
        let images = self.materials.iter().filter_map(|material| material.interior.image.as_ref());
        images.map(|ImagePath(path)| path.as_path())
    }

    /// `stem` if no material has that name, or else `stem` with the lowest free number.
    pub fn unused_name(&self, stem: &str) -> String {
        let mut name = stem.to_owned();
        let mut number = 1;
        while self.by_name(&name).is_some() {
            number += 1;
            name = format!("{stem} {number}");
        }
        name
    }

    /// Puts a copy with its own id and name right after the material at `index`. The copy of a
    /// variant is a plain material, which no refit changes.
    pub fn duplicate(&mut self, index: usize) {
        let original = &self.materials[index];
        let name = self.unused_name(&format!("{} copy", original.name));
        let copy = Material {
            id: MaterialId::random(),
            name,
            variant: None,
            file: None,
            ..original.clone()
        };
        self.materials.insert(index + 1, copy);
    }
}

/// Names that people would take for the same one compare equal in this form.
pub(super) fn comparable_name(name: &str) -> String {
    normalized_name(name).to_lowercase()
}

/// The name with single ordinary spaces and composed accents. Spreadsheets and macOS vary both unseen.
pub(crate) fn normalized_name(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").nfc().collect()
}
