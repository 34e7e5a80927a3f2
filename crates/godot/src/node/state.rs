//! The methods with which a script reads, saves and sends a destructible's state.

use godot::{global::Error, prelude::*};

use super::Destructible3D;
use crate::error::code_of;

#[godot_api(secondary)]
impl Destructible3D {
    /// The share of the mass that has come loose, from 0 to 1.
    #[func(gd_self)]
    fn get_mass_loose(this: Gd<Self>) -> f64 {
        Self::with_level(&this, |level, handle| level.mass_loose(handle)).unwrap_or_default()
    }

    /// The number of bonds that have broken.
    #[func(gd_self)]
    fn get_broken_bond_count(this: Gd<Self>) -> i64 {
        let count = Self::with_level(&this, |level, handle| {
            Ok(level.instance(handle)?.bonds().broken_count())
        });
        count.unwrap_or_default() as i64
    }

    /// The health that each bond has left, from 0 for a broken bond to 1.
    #[func(gd_self)]
    fn get_bond_healths(this: Gd<Self>) -> PackedFloat32Array {
        let healths = Self::with_level(&this, |level, handle| {
            Ok(level.instance(handle)?.bonds().health_shares().as_slice().into())
        });
        healths.unwrap_or_default()
    }

    /// The bodies of the loose pieces in `PhysicsServer3D`. Any hit or physics step may free them.
    #[func(gd_self)]
    fn get_loose_bodies(this: Gd<Self>) -> Array<Rid> {
        let bodies = Self::with_space(&this, |space, handle| {
            space.catch_up();
            Ok(space.loose_bodies(handle).collect())
        });
        bodies.unwrap_or_default()
    }

    /// The names of the weapons that `fire` takes.
    #[func]
    fn get_weapon_names(&self) -> PackedStringArray {
        self.asset.as_ref().map(|asset| asset.bind().get_weapon_names()).unwrap_or_default()
    }

    /// A weapon's rate of fire in rounds a minute, or 0 if there is no such weapon.
    #[func]
    fn get_rate_of_fire(&self, weapon: GString) -> f64 {
        self.asset.as_ref().map_or(0.0, |asset| asset.bind().get_rate_of_fire(weapon))
    }

    /// The damage, and the places and speeds of the pieces.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> PackedByteArray {
        Self::with_level(&this, |level, handle| level.save(handle)).unwrap_or_default().into()
    }

    /// Puts the object back as it was at a `save`, which may be of any copy of the same asset. Bytes
    /// that cannot be used give an error, and change nothing.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, save: PackedByteArray) -> Error {
        code_of(Self::with_space(&this, |space, handle| {
            space.with_level_quietly(|level| level.restore(handle, save.as_slice()))
        }))
    }

    /// For a server: a record of what has changed since the last call. It is empty if nothing has.
    /// Send the records reliably and in order.
    #[func(gd_self)]
    fn take_changes(this: Gd<Self>) -> PackedByteArray {
        let record = Self::with_level(&this, |level, handle| level.take_changes_of(handle));
        record.ok().flatten().unwrap_or_default().into()
    }

    /// For a client: applies a record from the server's `take_changes`.
    #[func(gd_self)]
    fn apply_changes(this: Gd<Self>, record: PackedByteArray) -> Error {
        if record.is_empty() {
            return Error::OK;
        }
        code_of(Self::with_level(&this, |level, handle| {
            level.apply_changes(handle, record.as_slice())
        }))
    }
}
