use blastlab_core::document::Weapon;

/// Weapons are given by their positions in the project's list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WeaponCommand {
    Edit(usize),
    Add,
    /// Changes all but its name.
    Set(usize, Weapon),
    Rename(usize, String),
    Remove(usize),
}
