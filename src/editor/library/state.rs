use std::{collections::BTreeSet, sync::Arc};

use blastlab_core::material::Library;

#[derive(Default)]
pub(crate) struct LibraryView {
    /// The position in the library of the material whose properties are shown.
    pub material: usize,
    pub filter: String,
    /// Asks the name field to take the keyboard.
    pub start_renaming: bool,
    /// Asks the material list to scroll to the selected one.
    pub reveal_material: bool,
    pub table: TableView,
}

impl LibraryView {
    /// The positions of the materials that pass the filter.
    pub fn listed(&self, library: &Library) -> Vec<usize> {
        let wanted = self.filter.trim().to_lowercase();
        let passes = |index: &usize| {
            wanted.is_empty() || library.materials[*index].name.to_lowercase().contains(&wanted)
        };
        (0..library.materials.len()).filter(passes).collect()
    }
}

/// How the Table page lists the library.
#[derive(Default)]
pub(crate) struct TableView {
    /// The column, and whether it is reversed. Without it the order is the library's.
    pub sorting: Option<(usize, bool)>,
    /// Positions in the library.
    pub selected: BTreeSet<usize>,
    /// The rows in order, and the library and the filter that they were listed for.
    pub order: Vec<usize>,
    pub listed_for: Option<(Arc<Library>, String)>,
}
