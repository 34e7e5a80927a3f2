//! Weapons, hits of each shape, and impulses.

use blastlab_runtime::{
    Bullet, Capsule, Hit, ImpactSpread, Shear, Shell, ShockWave, Shot, Triangle,
};

use crate::{
    asset::weapon_at,
    level::{bl_level, with_level},
    pointers::required,
    status::bl_status,
    values::{bl_object, bl_vec3, object_handle},
};

/// As the `distance` of bl_level_fire(), this takes the weapon's own distance, as the editor does.
pub const BL_WEAPONS_OWN_DISTANCE: f64 = -1.0;

/// An explosion: damage that falls off with the distance from a point.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_shock_wave {
    pub center: bl_vec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
    /// The impulse on loose chunks, in N*s for each square metre. With 0, nothing is thrown.
    pub push: f64,
}

/// A blast along a line: damage that falls off with the distance from a segment.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_capsule {
    pub start: bl_vec3,
    pub end: bl_vec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// Damage to the bonds that would slide if a row of chunks were driven along `direction`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_shear {
    /// Where the row starts.
    pub center: bl_vec3,
    /// Any length but 0 will do.
    pub direction: bl_vec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// A slice: damage to the bonds that a flat blade passes through.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_triangle {
    pub a: bl_vec3,
    pub b: bl_vec3,
    pub c: bl_vec3,
    /// The amount, which has no falloff.
    pub damage: f64,
}

/// A knock: damage that falls off with the distance travelled through unbroken bonds.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_impact_spread {
    /// The damage spreads from the chunk that is nearest to this point.
    pub center: bl_vec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// Damage along a ray, to all the bonds of each chunk that the ray strikes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_bullet {
    /// The point that is aimed at. The bullet strikes whatever is first in its way.
    pub point: bl_vec3,
    /// Any length but 0 will do.
    pub direction: bl_vec3,
    /// The amount at the first chunk that a pellet strikes.
    pub damage: f64,
    /// The thickness that uses a pellet up, in metres of a material as dense as water.
    pub penetration: f64,
    /// The number of rays, up to 100. The first goes exactly through `point`.
    pub pellets: u32,
    /// The angle between the aim and the outermost pellet, in degrees. It must be under 90.
    pub spread: f64,
    /// How far the muzzle is from `point`.
    pub distance: f64,
    /// The impulse on each loose chunk that is struck, in N*s.
    pub impulse: f64,
}

/// A bullet that explodes where it first strikes. A bond takes the larger of the two amounts.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_shell {
    /// The point that is aimed at. A shell that strikes nothing explodes here.
    pub point: bl_vec3,
    /// These four are as in bl_bullet.
    pub direction: bl_vec3,
    pub damage: f64,
    pub penetration: f64,
    pub distance: f64,
    /// These four are the explosion's, as in bl_shock_wave.
    pub blast_damage: f64,
    pub inner_radius: f64,
    pub outer_radius: f64,
    pub push: f64,
}

/// Fires one round of one of its asset's weapons at an object.
///
/// `point` is where the shot lands: what the game's ray has found, or where a grenade lies.
/// `direction` is the way that it flies, with any length but 0. `distance` is how far the muzzle is
/// from `point`, which pellets spread over, or BL_WEAPONS_OWN_DISTANCE.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_fire(
    level: Option<&mut bl_level>,
    object: bl_object,
    weapon: u32,
    point: bl_vec3,
    direction: bl_vec3,
    distance: f64,
) -> bl_status {
    with_level(level, |level| {
        let asset = level.asset_of(object)?;
        let shot = Shot {
            point: point.into(),
            direction: direction.into(),
            distance: if distance == BL_WEAPONS_OWN_DISTANCE { None } else { Some(distance) },
        };
        Ok(level.level.fire(object_handle(object), &weapon_at(&asset, weapon)?.name, shot)?)
    })
}

/// Stresses an object by an exact impulse, in N*s, on the chunk that is nearest to `point`. It moves
/// nothing. If no chunk is within a chunk's width, nothing happens.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_apply_impulse(
    level: Option<&mut bl_level>,
    object: bl_object,
    point: bl_vec3,
    impulse: bl_vec3,
) -> bl_status {
    with_level(level, |level| {
        Ok(level.level.apply_impulse(object_handle(object), point.into(), impulse.into())?)
    })
}

fn deal(level: Option<&mut bl_level>, object: bl_object, hit: Option<Hit>) -> bl_status {
    with_level(level, |level| Ok(level.level.hit(object_handle(object), &required(hit, "hit")?)?))
}

/// Deals a shock wave to an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_shock_wave(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_shock_wave>,
) -> bl_status {
    let hit = hit.map(|hit| ShockWave {
        center: hit.center.into(),
        damage: hit.damage,
        inner_radius: hit.inner_radius,
        outer_radius: hit.outer_radius,
        push: hit.push,
    });
    deal(level, object, hit.map(Hit::ShockWave))
}

/// Deals a capsule's damage to an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_capsule(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_capsule>,
) -> bl_status {
    let hit = hit.map(|hit| Capsule {
        start: hit.start.into(),
        end: hit.end.into(),
        damage: hit.damage,
        inner_radius: hit.inner_radius,
        outer_radius: hit.outer_radius,
    });
    deal(level, object, hit.map(Hit::Capsule))
}

/// Deals a shear to an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_shear(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_shear>,
) -> bl_status {
    let hit = hit.map(|hit| Shear {
        center: hit.center.into(),
        direction: hit.direction.into(),
        damage: hit.damage,
        inner_radius: hit.inner_radius,
        outer_radius: hit.outer_radius,
    });
    deal(level, object, hit.map(Hit::Shear))
}

/// Slices an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_triangle(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_triangle>,
) -> bl_status {
    let hit = hit.map(|hit| Triangle {
        a: hit.a.into(),
        b: hit.b.into(),
        c: hit.c.into(),
        damage: hit.damage,
    });
    deal(level, object, hit.map(Hit::Triangle))
}

/// Deals a knock to an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_impact_spread(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_impact_spread>,
) -> bl_status {
    let hit = hit.map(|hit| ImpactSpread {
        center: hit.center.into(),
        damage: hit.damage,
        inner_radius: hit.inner_radius,
        outer_radius: hit.outer_radius,
    });
    deal(level, object, hit.map(Hit::ImpactSpread))
}

/// Fires a bullet that is not one of the asset's weapons at an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_bullet(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_bullet>,
) -> bl_status {
    let hit = hit.map(|hit| Bullet {
        point: hit.point.into(),
        direction: hit.direction.into(),
        damage: hit.damage,
        penetration: hit.penetration,
        pellets: hit.pellets,
        spread: hit.spread,
        distance: hit.distance,
        impulse: hit.impulse,
    });
    deal(level, object, hit.map(Hit::Bullet))
}

/// Fires a shell that is not one of the asset's weapons at an object.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_hit_shell(
    level: Option<&mut bl_level>,
    object: bl_object,
    hit: Option<&bl_shell>,
) -> bl_status {
    let hit = hit.map(|hit| Shell {
        point: hit.point.into(),
        direction: hit.direction.into(),
        damage: hit.damage,
        penetration: hit.penetration,
        distance: hit.distance,
        blast_damage: hit.blast_damage,
        inner_radius: hit.inner_radius,
        outer_radius: hit.outer_radius,
        push: hit.push,
    });
    deal(level, object, hit.map(Hit::Shell))
}
