//! The materials of a file that has several objects.

use super::{ExportScene, SceneMaterial, UniqueNames};

/// The objects' materials in one list. Those that several objects have are in it once.
pub(crate) struct Palette {
    pub materials: Vec<SceneMaterial>,
    /// For each object, the index in `materials` of each of its own.
    pub indices: Vec<Vec<usize>>,
}

impl Palette {
    pub fn of<'a>(objects: impl Iterator<Item = &'a ExportScene<'a>>) -> Self {
        let mut distinct: Vec<&SceneMaterial> = Vec::new();
        let mut indices = Vec::new();
        for object in objects {
            let mut own_indices = Vec::new();
            for material in &object.materials {
                let is_same = |known: &&SceneMaterial| {
                    known.look == material.look && known.uv_scale == material.uv_scale
                };
                own_indices.push(distinct.iter().position(is_same).unwrap_or_else(|| {
                    distinct.push(material);
                    distinct.len() - 1
                }));
            }
            indices.push(own_indices);
        }

        // Two meshes may each have a "Material", and engines tell materials apart by name.
        let mut names = UniqueNames::default();
        let mut materials = Vec::from_iter(distinct.into_iter().cloned());
        for material in &mut materials {
            material.look.name = names.claim(&material.look.name);
        }
        Self { materials, indices }
    }
}
