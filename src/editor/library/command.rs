use blastlab_core::material::{Library, Material, Property};

use crate::editor::Consent;

/// A command without a position acts on the selected material.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LibraryCommand {
    Select(usize),
    /// Selects the next or the previous one in the list.
    SelectBeside(isize),
    Add,
    Duplicate,
    Rename,
    Delete(Consent),
    Move {
        from: usize,
        to: usize,
    },
    Set(usize, Material),
    SetInteriorImage(std::path::PathBuf),
    /// Gives each of these materials each of these values.
    SetValues(Vec<usize>, Vec<(Property, f32)>),
    Replace(Library),
}
