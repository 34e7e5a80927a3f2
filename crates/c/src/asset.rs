//! Loads an exported file, and tells what is in it.

use std::{
    ffi::{CString, c_char},
    mem::MaybeUninit,
    sync::Arc,
};

use blastlab_runtime::{ChunkId, GameAsset, LevelError, Round, Weapon, glam::Vec3};

use crate::{
    pointers::{array, required, string},
    status::{Failure, bl_status, c_string, guarded},
    values::{bl_bool, bl_vec3},
};

/// An exported asset. Load it once, and share it among all of its copies.
pub struct bl_asset {
    pub(crate) asset: Arc<GameAsset>,
    /// The rest is what results point into.
    weapon_names: Vec<CString>,
    substance_names: Vec<CString>,
    /// Both are indexed by `ChunkId`.
    fixed_hulls: Vec<ChunkHulls>,
    loose_hulls: Vec<ChunkHulls>,
}

struct ChunkHulls {
    hulls: Vec<bl_hull>,
    /// The storage that `hulls` points into.
    _corners: Vec<Vec<bl_corner>>,
}

/// The size of an asset.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_asset_info {
    /// The number of chunks at all levels.
    pub chunk_count: u32,
    /// The number of joints in the model's skin.
    pub joint_count: u32,
    pub weapon_count: u32,
    pub substance_count: u32,
    /// The box round the whole asset, in the model's frame.
    pub bounds_min: bl_vec3,
    pub bounds_max: bl_vec3,
}

/// What a weapon fires.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bl_round {
    /// A shot of a gun.
    BL_ROUND_BULLET = 0,
    /// A shot that strikes and then explodes.
    BL_ROUND_SHELL = 1,
    /// An explosion. Fire it at every object that is near.
    BL_ROUND_SHOCK_WAVE = 2,
    /// A ball that the host's physics flies; see BL_EVENT_LAUNCHED.
    BL_ROUND_PROJECTILE = 3,
}

/// One of the project's weapons.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_weapon {
    /// In UTF-8. It lasts as long as the asset.
    pub name: *const c_char,
    pub round: bl_round,
    /// In rounds a minute. The library does not enforce it.
    pub rate_of_fire: f64,
    /// The outer radius of its explosion, in metres, or 0 if it has none.
    pub blast_radius: f64,
}

/// What a part of an asset is made of, for a game to choose its sounds and its dust by.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_substance {
    /// The material's name, in UTF-8. It lasts as long as the asset.
    pub name: *const c_char,
    /// The material's colour, in sRGB.
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}

/// A corner of a hull, in the model's frame. It has the single precision that engines take meshes in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_corner {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// One convex collider.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_hull {
    pub corners: *const bl_corner,
    pub corner_count: usize,
}

impl bl_asset {
    fn new(asset: GameAsset) -> Self {
        let contents = asset.contents();
        let hulls_of_all = |is_fixed: bool| {
            let chunks = (0..asset.chunk_count()).map(ChunkId::at);
            chunks.map(|chunk| ChunkHulls::new(asset.hulls(chunk, is_fixed))).collect()
        };
        Self {
            weapon_names: contents.weapons.iter().map(|weapon| c_string(&weapon.name)).collect(),
            substance_names: contents.substances.iter().map(|part| c_string(&part.name)).collect(),
            fixed_hulls: hulls_of_all(true),
            loose_hulls: hulls_of_all(false),
            asset: Arc::new(asset),
        }
    }
}

impl ChunkHulls {
    fn new(hulls: Vec<Vec<Vec3>>) -> Self {
        let mut corners: Vec<Vec<bl_corner>> = Vec::new();
        for hull in hulls {
            corners.push(hull.into_iter().map(|Vec3 { x, y, z }| bl_corner { x, y, z }).collect());
        }
        let hulls =
            corners.iter().map(|hull| bl_hull { corners: hull.as_ptr(), corner_count: hull.len() });
        Self { hulls: hulls.collect(), _corners: corners }
    }
}

pub(crate) fn weapon_at(asset: &GameAsset, index: u32) -> Result<&Weapon, Failure> {
    asset.contents().weapons.get(index as usize).ok_or_else(|| {
        Failure::new(bl_status::BL_UNKNOWN_WEAPON, format!("The asset has no weapon {index}"))
    })
}

fn item_at<'a, T>(items: &'a [T], index: u32, noun: &str) -> Result<&'a T, Failure> {
    items.get(index as usize).ok_or_else(|| {
        Failure::new(bl_status::BL_BAD_VALUE, format!("The asset has no {noun} {index}"))
    })
}

/// Reads the bytes of a .blastlab file. Free the asset with bl_asset_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bl_asset_load(
    bytes: *const u8,
    byte_count: usize,
    out_asset: Option<&mut MaybeUninit<Box<bl_asset>>>,
) -> bl_status {
    guarded(|| {
        let out_asset = required(out_asset, "out_asset")?;
        // SAFETY: The host vouches for its array.
        let bytes = unsafe { array(bytes, byte_count, "bytes") }?;
        out_asset.write(Box::new(bl_asset::new(GameAsset::from_bytes(bytes)?)));
        Ok(())
    })
}

/// Frees an asset, or does nothing with null. Its objects in a level live on.
#[unsafe(no_mangle)]
pub extern "C" fn bl_asset_free(asset: Option<Box<bl_asset>>) {
    drop(asset);
}

/// Counts what an asset has.
#[unsafe(no_mangle)]
pub extern "C" fn bl_asset_get_info(
    asset: Option<&bl_asset>,
    out_info: Option<&mut MaybeUninit<bl_asset_info>>,
) -> bl_status {
    guarded(|| {
        let asset = &required(asset, "asset")?.asset;
        let bounds = asset.bounds();
        required(out_info, "out_info")?.write(bl_asset_info {
            chunk_count: asset.chunk_count() as u32,
            joint_count: asset.joint_count() as u32,
            weapon_count: asset.contents().weapons.len() as u32,
            substance_count: asset.contents().substances.len() as u32,
            bounds_min: bounds.min.into(),
            bounds_max: bounds.max.into(),
        });
        Ok(())
    })
}

/// Describes the weapon at an index below `weapon_count`.
#[unsafe(no_mangle)]
pub extern "C" fn bl_asset_get_weapon(
    asset: Option<&bl_asset>,
    weapon: u32,
    out_weapon: Option<&mut MaybeUninit<bl_weapon>>,
) -> bl_status {
    guarded(|| {
        let asset = required(asset, "asset")?;
        let Weapon { rate_of_fire, round, .. } = weapon_at(&asset.asset, weapon)?;
        let (round, blast_radius) = match round {
            Round::Bullet(_) => (bl_round::BL_ROUND_BULLET, 0.0),
            Round::Shell(shell) => (bl_round::BL_ROUND_SHELL, shell.outer_radius),
            Round::ShockWave(wave) => (bl_round::BL_ROUND_SHOCK_WAVE, wave.outer_radius),
            Round::Projectile { .. } => (bl_round::BL_ROUND_PROJECTILE, 0.0),
        };
        required(out_weapon, "out_weapon")?.write(bl_weapon {
            name: asset.weapon_names[weapon as usize].as_ptr(),
            round,
            rate_of_fire: *rate_of_fire,
            blast_radius,
        });
        Ok(())
    })
}

/// Finds the index of a weapon, which may differ from one export to the next. `name` is in UTF-8.
/// Letter case and surrounding spaces do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bl_asset_find_weapon(
    asset: Option<&bl_asset>,
    name: *const c_char,
    out_weapon: Option<&mut MaybeUninit<u32>>,
) -> bl_status {
    guarded(|| {
        let weapons = &required(asset, "asset")?.asset.contents().weapons;
        // SAFETY: The host vouches for its string.
        let name = unsafe { string(name, "name") }?;
        let Some(index) =
            weapons.iter().position(|weapon| Weapon::is_same_name(&weapon.name, name))
        else {
            let known = weapons.iter().map(|weapon| weapon.name.clone()).collect();
            return Err(LevelError::UnknownWeapon { name: name.to_owned(), known }.into());
        };
        required(out_weapon, "out_weapon")?.write(index as u32);
        Ok(())
    })
}

/// Describes the substance at an index below `substance_count`.
#[unsafe(no_mangle)]
pub extern "C" fn bl_asset_get_substance(
    asset: Option<&bl_asset>,
    substance: u32,
    out_substance: Option<&mut MaybeUninit<bl_substance>>,
) -> bl_status {
    guarded(|| {
        let asset = required(asset, "asset")?;
        let name = item_at(&asset.substance_names, substance, "substance")?.as_ptr();
        let [red, green, blue] = asset.asset.contents().substances[substance as usize].color;
        required(out_substance, "out_substance")?.write(bl_substance { name, red, green, blue });
        Ok(())
    })
}

/// Lists a chunk's convex colliders. They last as long as the asset.
///
/// A chunk of a fixed piece has its full size, so that no ray passes through the joints of a wall.
/// A loose one is a little smaller, so that it does not jam.
#[unsafe(no_mangle)]
pub extern "C" fn bl_asset_get_hulls(
    asset: Option<&bl_asset>,
    chunk: u32,
    is_fixed: bl_bool,
    out_hulls: Option<&mut MaybeUninit<*const bl_hull>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> bl_status {
    guarded(|| {
        let asset = required(asset, "asset")?;
        let out_hulls = required(out_hulls, "out_hulls")?;
        let out_count = required(out_count, "out_count")?;
        let of_all = if is_fixed != 0 { &asset.fixed_hulls } else { &asset.loose_hulls };
        let hulls = &item_at(of_all, chunk, "chunk")?.hulls;
        out_hulls.write(hulls.as_ptr());
        out_count.write(hulls.len());
        Ok(())
    })
}
