use blastlab_core::material::Property;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FindCommand {
    /// Shows the search, set to a property of the selected material.
    Prepare(Property),
    Find,
    Cancel,
}
