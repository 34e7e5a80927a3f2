//! Checks a host's hits, and brings them into an object's home frame.

use glam::DVec3;

use super::{
    error::{LevelError, checked_direction, checked_vector, require},
    object::Object,
};
use crate::{Bullet, Hit, Shell, Transform, bytes::LARGEST_NUMBER};

/// A shot is aimed at a surface if it enters a chunk within this many metres of its point.
const ON_A_SURFACE: f64 = 0.02;
/// A gap in a shot's way is open air, and no mere joint, if it is at least this many metres long.
const OPEN_AIR: f64 = 0.1;

/// One pull of a trigger, in world coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Where the shot lands: the point that the game's ray has found, or where a grenade lies.
    pub point: DVec3,
    /// The way that the shot flies. Any length but 0 will do.
    pub direction: DVec3,
    /// How far the muzzle is from `point`, in metres. Pellets spread over this distance. `None`
    /// takes the weapon's own, as the editor does, and starts a ball just short of `point`.
    pub distance: Option<f64>,
}

/// `hit`, which is in the world, moved by `transform`.
pub(super) fn checked_hit(hit: &Hit, transform: Transform) -> Result<Hit, LevelError> {
    let mut hit = hit.clone();
    let (points, direction, amounts): (Vec<&mut DVec3>, Option<&mut DVec3>, Vec<f64>) =
        match &mut hit {
            Hit::ShockWave(wave) => (
                vec![&mut wave.center],
                None,
                vec![wave.damage, wave.inner_radius, wave.outer_radius, wave.push],
            ),
            Hit::Capsule(capsule) => (
                vec![&mut capsule.start, &mut capsule.end],
                None,
                vec![capsule.damage, capsule.inner_radius, capsule.outer_radius],
            ),
            Hit::Shear(shear) => (
                vec![&mut shear.center],
                Some(&mut shear.direction),
                vec![shear.damage, shear.inner_radius, shear.outer_radius],
            ),
            Hit::Triangle(blade) => {
                (vec![&mut blade.a, &mut blade.b, &mut blade.c], None, vec![blade.damage])
            }
            Hit::ImpactSpread(spread) => (
                vec![&mut spread.center],
                None,
                vec![spread.damage, spread.inner_radius, spread.outer_radius],
            ),
            Hit::Bullet(Bullet {
                point,
                direction,
                damage,
                penetration,
                spread,
                distance,
                impulse,
                ..
            }) => {
                require(*spread < 90.0, "The bullet's spread")?;
                (
                    vec![point],
                    Some(direction),
                    vec![*damage, *penetration, *spread, *distance, *impulse],
                )
            }
            Hit::Shell(Shell {
                point,
                direction,
                damage,
                penetration,
                distance,
                blast_damage,
                inner_radius,
                outer_radius,
                push,
            }) => (
                vec![point],
                Some(direction),
                vec![
                    *damage,
                    *penetration,
                    *distance,
                    *blast_damage,
                    *inner_radius,
                    *outer_radius,
                    *push,
                ],
            ),
        };

    let is_an_amount = |amount: &f64| (0.0..=LARGEST_NUMBER).contains(amount);
    require(amounts.iter().all(is_an_amount), "A damage, radius or other amount of the hit")?;
    for point in points {
        *point = transform.apply(checked_vector(*point, "A point of the hit")?);
    }
    if let Some(direction) = direction {
        *direction = transform.rotation * checked_direction(*direction, "The hit's direction")?;
    }
    Ok(hit)
}

impl Object {
    /// Puts the muzzle of a bullet or a shell at `distance`. The hit is in the home frame.
    ///
    /// With `None` the weapon keeps its own distance, unless that puts a wall between the muzzle and
    /// the surface that is aimed at. A player inside a house would otherwise hit the wall behind them.
    pub(super) fn place_muzzle(&self, hit: &mut Hit, distance: Option<f64>) {
        let (Hit::Bullet(Bullet { point, direction, distance: muzzle_distance, .. })
        | Hit::Shell(Shell { point, direction, distance: muzzle_distance, .. })) = hit
        else {
            return;
        };
        if let Some(distance) = distance {
            *muzzle_distance = distance;
            return;
        }

        let muzzle = *point - *direction * *muzzle_distance;
        let mut is_at_a_surface = false;
        let mut open_air = f64::INFINITY;
        for crossing in self.instance().crossings(muzzle, *direction, &self.motions) {
            let short_of_point = *muzzle_distance - crossing.span.start;
            if short_of_point > ON_A_SURFACE {
                open_air = open_air.min(*muzzle_distance - crossing.span.end);
            } else if short_of_point > -ON_A_SURFACE {
                is_at_a_surface = true;
            }
        }
        if is_at_a_surface && open_air >= OPEN_AIR {
            *muzzle_distance = muzzle_distance.min(open_air - ON_A_SURFACE);
        }
    }
}
