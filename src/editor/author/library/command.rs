//! What can be asked of the [`LibraryEditor`](super::LibraryEditor).

use std::path::PathBuf;

use blastlab_core::material::{Library, Material, Property};

use crate::editor::workspace::Consent;

/// Materials are given by their positions in the library. A command without one acts on the selected material.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LibraryCommand {
    Select(usize),
    /// Selects the material so many rows further down the list.
    SelectBeside(isize),
    /// Selects a material, clears the filter and scrolls to it.
    Reveal(usize),
    /// Selects a material that another feature has used. The keys go on acting on what they did.
    Highlight(usize),
    ScrollToSelected,

    /// Adds a material with the values of the one on the asset, ready to be renamed.
    Add,
    /// Adds a copy of this material, ready to be renamed.
    AddCopyOf(Material),
    Duplicate,
    /// Gives the keyboard to the name field.
    Rename,
    Delete(Consent),
    Move {
        from: usize,
        to: usize,
    },

    Set(usize, Material),
    SetInteriorImage(PathBuf),
    /// Gives each of these materials each of these values.
    SetValues {
        materials: Vec<usize>,
        values: Vec<(Property, f32)>,
    },
    Replace(Library),

    /// Offers to merge the rows of this file into the library.
    ImportTable(PathBuf),
    /// Offers to merge rows that were copied in a spreadsheet.
    PasteRows(String),
}

impl LibraryCommand {
    pub fn set_value(material: usize, property: Property, value: f32) -> Self {
        Self::SetValues { materials: vec![material], values: vec![(property, value)] }
    }

    /// True if Delete, F2 and the like act on the selected material from this command on.
    pub fn claims_keys(&self) -> bool {
        !matches!(
            self,
            Self::Highlight(_)
                | Self::ScrollToSelected
                | Self::Set(..)
                | Self::SetValues { .. }
                | Self::Replace(_)
                | Self::ImportTable(_)
                | Self::PasteRows(_)
        )
    }
}
