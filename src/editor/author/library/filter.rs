//! Narrows the lists of materials by name.

use blastlab_core::material::Library;

/// What is typed over the list. It also narrows the Table page and the table of hits.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct MaterialFilter {
    pub(super) text: String,
}

impl MaterialFilter {
    /// The positions of the materials that pass, in ascending order.
    pub fn positions_in(&self, library: &Library) -> Vec<usize> {
        let wanted = self.text.trim().to_lowercase();
        let passes = |&position: &usize| {
            wanted.is_empty() || library.materials[position].name.to_lowercase().contains(&wanted)
        };
        (0..library.materials.len()).filter(passes).collect()
    }
}
