//! What can be asked of the [`WeaponEditor`](super::WeaponEditor).

use blastlab_core::document::Weapon;

/// Weapons are given by their positions in the project's list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WeaponCommand {
    /// Opens Tools > Weapons on this weapon.
    Edit(usize),
    Add,
    /// Changes all of a weapon but its name.
    Set(usize, Weapon),
    Rename(usize, String),
    Remove(usize),
    /// Makes a bullet of each gun that is a small explosion.
    MakeBullets,
}
