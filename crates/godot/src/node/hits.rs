//! The methods with which a script harms a destructible.

// Scripts have no structs, so each of a hit's values is an argument.
#![allow(clippy::too_many_arguments)]

use blastlab_runtime::{Bullet, Capsule, Hit, ImpactSpread, Shear, Shell, ShockWave, Triangle};
use godot::{global::Error, prelude::*};

use super::Destructible3D;
use crate::{convert::ToRuntime, error::code_of, level::shot};

#[godot_api(secondary)]
impl Destructible3D {
    /// Fires one round of one of the project's weapons at this object.
    ///
    /// `point` is where the shot lands, and `direction` is the way that it flies. `distance` is how
    /// far the muzzle is from `point`, in metres. Without it the weapon's own is taken, as in Blastlab.
    #[func(gd_self)]
    fn fire(
        this: Gd<Self>,
        weapon: GString,
        point: Vector3,
        direction: Vector3,
        #[opt(default = -1.0)] distance: f64,
    ) -> Error {
        let shot = shot(point, direction, distance);
        let weapon = weapon.to_string();
        code_of(Self::with_level(&this, |level, handle| level.fire(handle, &weapon, shot)))
    }

    /// An explosion. The damage is full within `inner_radius`, and falls to 0 at `outer_radius`.
    /// `push` throws loose chunks, in N·s for each m² of their cross-section.
    #[func(gd_self)]
    fn hit_shock_wave(
        this: Gd<Self>,
        center: Vector3,
        damage: f64,
        inner_radius: f64,
        outer_radius: f64,
        #[opt(default = 0.0)] push: f64,
    ) -> Error {
        let center = center.to_runtime();
        let wave = ShockWave { center, damage, inner_radius, outer_radius, push };
        Self::hit(&this, &Hit::ShockWave(wave))
    }

    /// A blast along the line from `start` to `end`.
    #[func(gd_self)]
    fn hit_capsule(
        this: Gd<Self>,
        start: Vector3,
        end: Vector3,
        damage: f64,
        inner_radius: f64,
        outer_radius: f64,
    ) -> Error {
        let [start, end] = [start, end].map(Vector3::to_runtime);
        Self::hit(&this, &Hit::Capsule(Capsule { start, end, damage, inner_radius, outer_radius }))
    }

    /// A push that drives a row of chunks out along `direction`.
    #[func(gd_self)]
    fn hit_shear(
        this: Gd<Self>,
        center: Vector3,
        direction: Vector3,
        damage: f64,
        inner_radius: f64,
        outer_radius: f64,
    ) -> Error {
        let [center, direction] = [center, direction].map(Vector3::to_runtime);
        let shear = Shear { center, direction, damage, inner_radius, outer_radius };
        Self::hit(&this, &Hit::Shear(shear))
    }

    /// A slice by a flat blade with the corners `a`, `b` and `c`.
    #[func(gd_self)]
    fn hit_triangle(this: Gd<Self>, a: Vector3, b: Vector3, c: Vector3, damage: f64) -> Error {
        let [a, b, c] = [a, b, c].map(Vector3::to_runtime);
        Self::hit(&this, &Hit::Triangle(Triangle { a, b, c, damage }))
    }

    /// A knock that travels through unbroken bonds. The radii are distances along those.
    #[func(gd_self)]
    fn hit_impact_spread(
        this: Gd<Self>,
        center: Vector3,
        damage: f64,
        inner_radius: f64,
        outer_radius: f64,
    ) -> Error {
        let center = center.to_runtime();
        let spread = ImpactSpread { center, damage, inner_radius, outer_radius };
        Self::hit(&this, &Hit::ImpactSpread(spread))
    }

    /// A shot from `muzzle` that strikes whatever is first in its way.
    ///
    /// `penetration` is in metres of water, `spread` in degrees, and `impulse` in N·s.
    #[func(gd_self)]
    fn hit_bullet(
        this: Gd<Self>,
        muzzle: Vector3,
        direction: Vector3,
        damage: f64,
        #[opt(default = 0.0)] penetration: f64,
        #[opt(default = 0.0)] impulse: f64,
        #[opt(default = 1)] pellets: u32,
        #[opt(default = 0.0)] spread: f64,
    ) -> Error {
        let [point, direction] = [muzzle, direction].map(Vector3::to_runtime);
        let distance = 0.0;
        let bullet =
            Bullet { point, direction, damage, penetration, pellets, spread, distance, impulse };
        Self::hit(&this, &Hit::Bullet(bullet))
    }

    /// A shot from `muzzle` that explodes where it first strikes, or else at `point`.
    #[func(gd_self)]
    fn hit_shell(
        this: Gd<Self>,
        muzzle: Vector3,
        point: Vector3,
        damage: f64,
        penetration: f64,
        blast_damage: f64,
        inner_radius: f64,
        outer_radius: f64,
        #[opt(default = 0.0)] push: f64,
    ) -> Error {
        let point = point.to_runtime();
        let direction = point - muzzle.to_runtime();
        let shell = Shell {
            point,
            direction,
            damage,
            penetration,
            distance: direction.length(),
            blast_damage,
            inner_radius,
            outer_radius,
            push,
        };
        Self::hit(&this, &Hit::Shell(shell))
    }

    /// Stresses the object by an impulse in N·s, on the chunk that is nearest to `point`. It moves
    /// nothing. Use it for a blow that no rigid body deals, such as a character's kick.
    #[func(gd_self)]
    fn hit_impulse(this: Gd<Self>, point: Vector3, impulse: Vector3) -> Error {
        let [point, impulse] = [point, impulse].map(Vector3::to_runtime);
        code_of(Self::with_level(&this, |level, handle| {
            level.apply_impulse(handle, point, impulse)
        }))
    }
}

impl Destructible3D {
    fn hit(this: &Gd<Self>, hit: &Hit) -> Error {
        code_of(Self::with_level(this, |level, handle| level.hit(handle, hit)))
    }
}
