//! A level, its objects and its settings.

use std::{any::Any, collections::BTreeMap, mem::MaybeUninit, sync::Arc};

use blastlab_runtime::{GameAsset, Level, LevelBudget, LevelError};

use crate::{
    asset::bl_asset,
    pointers::required,
    status::{Failure, bl_status, guarded},
    values::{bl_bool, bl_object, bl_transform, bl_vec3, object_handle, object_number},
};

/// The destructible objects of one physics world.
///
/// After each step of its physics the host calls bl_level_advance(). After that call, and any other
/// that changes something, it applies bl_level_take_events(). A step must be reported before the
/// next hit, because the hit may change the bodies that the step's contacts name.
#[derive(Default)]
pub struct bl_level {
    pub(crate) level: Level,
    assets: BTreeMap<bl_object, Arc<GameAsset>>,
    /// The storage that the latest result of each kind points into.
    lent: BTreeMap<Loan, Box<dyn Any>>,
    /// True during a call, and so for good after a panic.
    is_poisoned: bool,
}

/// A kind of result that points into the level.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Loan {
    Events,
    Save,
    Changes,
}

impl bl_level {
    pub(crate) fn asset_of(&self, object: bl_object) -> Result<Arc<GameAsset>, LevelError> {
        self.assets.get(&object).cloned().ok_or(LevelError::UnknownObject(object_handle(object)))
    }

    /// Keeps `storage` alive until the next loan of its kind. What the host points at must be on the
    /// heap already, as a `Vec`'s items are, so that it does not move.
    pub(crate) fn lend(&mut self, loan: Loan, storage: impl Any) {
        self.lent.insert(loan, Box::new(storage));
    }
}

/// Runs the body of an exported function that takes a level.
pub(crate) fn with_level(
    level: Option<&mut bl_level>,
    call: impl FnOnce(&mut bl_level) -> Result<(), Failure>,
) -> bl_status {
    guarded(|| {
        let level = required(level, "level")?;
        if level.is_poisoned {
            let message = "An earlier call on this level met a bug. Free the level";
            return Err(Failure::new(bl_status::BL_INTERNAL_ERROR, message));
        }
        level.is_poisoned = true;
        let result = call(level);
        level.is_poisoned = false;
        result
    })
}

/// Makes an empty level. Free it with bl_level_free().
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_new(out_level: Option<&mut MaybeUninit<Box<bl_level>>>) -> bl_status {
    guarded(|| {
        required(out_level, "out_level")?.write(Box::default());
        Ok(())
    })
}

/// Frees a level, or does nothing with null.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_free(level: Option<Box<bl_level>>) {
    drop(level);
}

/// Places a copy of an asset. `placement` takes the model's frame to the world. The next events make
/// the object's bodies.
///
/// An object that leans bears other loads than the one in the editor, and may not stand.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_add(
    level: Option<&mut bl_level>,
    asset: Option<&bl_asset>,
    placement: Option<&bl_transform>,
    out_object: Option<&mut MaybeUninit<bl_object>>,
) -> bl_status {
    with_level(level, |level| {
        let asset = &required(asset, "asset")?.asset;
        let placement = *required(placement, "placement")?;
        let out_object = required(out_object, "out_object")?;
        let object = object_number(level.level.add(asset, placement.into())?);
        level.assets.insert(object, asset.clone());
        out_object.write(object);
        Ok(())
    })
}

/// Takes an object out of the level, with all of its debris. The next events remove its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_remove(level: Option<&mut bl_level>, object: bl_object) -> bl_status {
    with_level(level, |level| {
        level.level.remove(object_handle(object))?;
        level.assets.remove(&object);
        Ok(())
    })
}

/// Sets the wind that blows on an object from now on, in m/s. Each change costs a solve of the
/// object's loads, so change it in gusts, and not in every frame.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_set_wind(
    level: Option<&mut bl_level>,
    object: bl_object,
    velocity: bl_vec3,
) -> bl_status {
    with_level(level, |level| Ok(level.level.set_wind(object_handle(object), velocity.into())?))
}

/// Sets the most pieces of debris that move at once, and the most that there are, over all objects.
/// Past a limit, the smallest are retired. The defaults are 1500 and 5000.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_set_budget(
    level: Option<&mut bl_level>,
    most_moving: u32,
    most_pieces: u32,
) -> bl_status {
    with_level(level, |level| {
        level.level.set_budget(LevelBudget { most_moving, most_pieces });
        Ok(())
    })
}

/// Makes this the level of a client, or again of a server. A client breaks only what
/// bl_level_apply_changes() tells it to.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_set_client(
    level: Option<&mut bl_level>,
    is_client: bl_bool,
) -> bl_status {
    with_level(level, |level| {
        level.level.set_client(is_client != 0);
        Ok(())
    })
}

/// Tells whether a step without contacts would change nothing, so that it need not be reported.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_is_idle(
    level: Option<&mut bl_level>,
    out_is_idle: Option<&mut MaybeUninit<bl_bool>>,
) -> bl_status {
    with_level(level, |level| {
        required(out_is_idle, "out_is_idle")?.write(level.level.is_idle().into());
        Ok(())
    })
}

/// Tells whether the model's intact mesh can still stand for an object, with the transform of any of
/// its pieces.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_is_whole(
    level: Option<&mut bl_level>,
    object: bl_object,
    out_is_whole: Option<&mut MaybeUninit<bl_bool>>,
) -> bl_status {
    with_level(level, |level| {
        let is_whole = level.level.is_whole(object_handle(object))?;
        required(out_is_whole, "out_is_whole")?.write(is_whole.into());
        Ok(())
    })
}

/// Gives the share of an object's mass that has come loose, from 0 to 1, as the editor counts it.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_mass_loose(
    level: Option<&mut bl_level>,
    object: bl_object,
    out_share: Option<&mut MaybeUninit<f64>>,
) -> bl_status {
    with_level(level, |level| {
        let share = level.level.mass_loose(object_handle(object))?;
        required(out_share, "out_share")?.write(share);
        Ok(())
    })
}
