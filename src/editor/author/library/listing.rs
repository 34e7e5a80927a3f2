//! The order of the list of materials, in which a variant comes under its parent.

use std::collections::HashMap;

use blastlab_core::material::{Library, MaterialId};

use super::MaterialFilter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ListedMaterial {
    /// The material's position in the library.
    pub position: usize,
    /// The position of the material that it is listed under.
    pub under: Option<usize>,
}

/// The materials that pass the filter, in the library's order, each followed by its variants and
/// theirs. A variant whose parent is not listed has a place of its own.
pub(super) fn listed_materials(library: &Library, filter: &MaterialFilter) -> Vec<ListedMaterial> {
    let positions = filter.positions_in(library);
    let position_by_id: HashMap<MaterialId, usize> =
        positions.iter().map(|&position| (library.materials[position].id, position)).collect();
    let parent_of = |position: &usize| {
        position_by_id.get(&library.materials[*position].variant.as_ref()?.parent).copied()
    };

    let mut listed = Vec::new();
    for &position in &positions {
        // In a file that was edited by hand, parents may form a circle, which has no eldest.
        let ancestors = std::iter::successors(parent_of(&position), parent_of);
        let eldest = ancestors.take(positions.len()).last();
        let under = eldest.filter(|eldest| parent_of(eldest).is_none());
        listed.push(ListedMaterial { position, under });
    }
    listed.sort_by_key(|row| (row.under.unwrap_or(row.position), row.under.is_some()));
    listed
}

/// The positions of the materials before and after one, among those that are listed at its level.
pub(super) fn neighbours_of(position: usize, library: &Library) -> [Option<usize>; 2] {
    let listed = listed_materials(library, &MaterialFilter::default());
    let under = listed.iter().find(|row| row.position == position).and_then(|row| row.under);
    let level = || listed.iter().filter(|row| row.under == under).map(|row| row.position);
    [level().rfind(|&other| other < position), level().find(|&other| other > position)]
}
