//! Brings what earlier releases have saved up to date, as it is read.
//!
//! Most older files need nothing, as later versions only added optional fields. A migration never
//! reads the mesh, so a scenario whose mesh is missing can be saved without losing anything.

use std::path::PathBuf;

use blastlab_geometry::{Import, PartsFrom};

use crate::document::{Weapon, WeaponForce, WeaponIcon};

/// Format version 1 took every mesh literally, and later files could ask for that with `plain_mesh`.
/// Both become the import settings that give the same asset.
pub(super) fn update_import(import: &mut Import, version: u32, plain_mesh: bool) {
    // Neither had any effect on a mesh whose parts come from its material slots.
    if (version == 1 || plain_mesh) && import.parts_from == PartsFrom::Objects {
        import.take_literally();
    }
}

/// Before format version 3, a project that listed no weapons had four explosions. They become its
/// own list, so that its scenarios give the results that they gave.
pub(super) fn update_weapons(weapons: Option<Vec<Weapon>>, version: u32) -> Option<Vec<Weapon>> {
    if weapons.is_some() || version >= 3 {
        return weapons;
    }
    let explosion = |name, icon, damage, [inner_radius, outer_radius]: [f64; 2], push| {
        Weapon::new(name, icon, WeaponForce::ShockWave { damage, inner_radius, outer_radius, push })
    };
    Some(vec![
        explosion("Pistol", WeaponIcon::Pistol, 150.0, [0.3, 0.45], 20.0),
        explosion("Rifle", WeaponIcon::Rifle, 1000.0, [0.3, 0.45], 300.0),
        explosion("Grenade", WeaponIcon::Grenade, 2500.0, [1.3, 2.0], 1500.0),
        explosion("Rocket", WeaponIcon::Rocket, 14_000.0, [0.8, 2.2], 4000.0),
    ])
}

/// Chooses between two readings of a relative path in a document that is opened through a symbolic
/// link. Paths count from the document's real file, but release 0.1 counted them from the link.
pub(in crate::formats) fn choose_path(from_real_file: PathBuf, from_symlink: PathBuf) -> PathBuf {
    if !from_real_file.exists() && from_symlink.exists() { from_symlink } else { from_real_file }
}
