//! An exported `.blastlab` file as a resource.

mod colliders;
mod loader;
mod shared;

use std::sync::Arc;

use blastlab_runtime::{GameAsset, ReadError, Round};
use godot::prelude::*;

pub use self::{
    colliders::ChunkRole,
    loader::{register_loader, unregister_loader},
    shared::SharedAsset,
};
use crate::convert::ToEngine;

/// The chunks, bonds, materials and weapons of a `.blastlab` file. All the `Destructible3D` nodes that
/// use the file share one copy.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct DestructibleAsset {
    /// The bytes of the file. Godot reloads a resource by copying its stored properties.
    #[var(get = get_data, set = set_data, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    shared: Option<Arc<SharedAsset>>,
    base: Base<Resource>,
}

#[godot_api]
impl DestructibleAsset {
    /// The names of the weapons that the asset was exported with.
    #[func]
    pub fn get_weapon_names(&self) -> PackedStringArray {
        let weapons = self.game_asset().into_iter().flat_map(|asset| &asset.contents().weapons);
        weapons.map(|weapon| GString::from(&weapon.name)).collect()
    }

    /// A weapon's rate of fire in rounds a minute, or 0 if the asset has no such weapon.
    #[func]
    pub fn get_rate_of_fire(&self, weapon: GString) -> f64 {
        let weapon = self.game_asset().and_then(|asset| asset.weapon(&weapon.to_string()));
        weapon.map_or(0.0, |weapon| weapon.rate_of_fire)
    }

    /// The radius of a weapon's explosion in metres, or 0 if it has none.
    #[func]
    fn get_blast_radius(&self, weapon: GString) -> f64 {
        let weapon = self.game_asset().and_then(|asset| asset.weapon(&weapon.to_string()));
        match weapon.map(|weapon| &weapon.round) {
            Some(Round::ShockWave(wave)) => wave.outer_radius,
            Some(Round::Shell(shell)) => shell.outer_radius,
            _ => 0.0,
        }
    }

    /// The box round the whole asset, in the frame of a node that uses it.
    #[func]
    pub fn get_bounds(&self) -> Aabb {
        self.shared.as_ref().map(|shared| shared.bounds.to_engine()).unwrap_or_default()
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.game_asset().map(|asset| asset.to_bytes().into()).unwrap_or_default()
    }

    /// Bytes that cannot be read give an error, and leave the asset as it was.
    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        // A reload first resets each property to its default.
        if data.is_empty() {
            return;
        }
        match self.read(data.as_slice()) {
            Ok(()) => self.base_mut().emit_changed(),
            Err(error) => {
                godot_error!("The data of {} cannot be used: {error}.", self.base().get_path())
            }
        }
    }
}

impl DestructibleAsset {
    /// `None` for a resource that was made empty, and not loaded from a file.
    pub fn shared(&self) -> Option<Arc<SharedAsset>> {
        self.shared.clone()
    }

    fn game_asset(&self) -> Option<&GameAsset> {
        self.shared.as_ref().map(|shared| &*shared.game)
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.shared = Some(Arc::new(SharedAsset::new(GameAsset::from_bytes(bytes)?)));
        Ok(())
    }
}
