//! What can be asked of the [`FindPage`](super::FindPage).

use blastlab_core::material::Property;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FindCommand {
    /// Shows the page, set to search this property of the selected material.
    Prepare(Property),
    Search,
    Cancel,
}
