//! The calls by which a host harms an object of a level.

use glam::DVec3;

use super::{
    Level,
    aiming::{Shot, checked_hit},
    error::{LevelError, checked_direction, checked_vector, require},
    event::LevelEvent,
    handles::ObjectHandle,
    object::{Object, any_force},
};
use crate::{Air, Blow, Cause, Hit, Round, Source, Tick};

impl Level {
    /// Fires one round of one of the asset's weapons at an object.
    pub fn fire(
        &mut self,
        handle: ObjectHandle,
        weapon: &str,
        shot: Shot,
    ) -> Result<(), LevelError> {
        let object = self.judged(handle)?;
        let Some(weapon) = object.asset.weapon(weapon) else {
            let known = object.asset.contents().weapons.iter().map(|weapon| weapon.name.clone());
            return Err(LevelError::UnknownWeapon {
                name: weapon.to_owned(),
                known: known.collect(),
            });
        };
        let point = checked_vector(shot.point, "The shot's point")?;
        let direction = checked_direction(shot.direction, "The shot's direction")?;
        require(
            shot.distance.is_none_or(|distance| (0.0..1e9).contains(&distance)),
            "The shot's distance",
        )?;

        let hit = match weapon.round.aimed(point, direction) {
            Round::Bullet(bullet) => Hit::Bullet(bullet),
            Round::Shell(shell) => Hit::Shell(shell),
            Round::ShockWave(wave) => Hit::ShockWave(wave),
            Round::Projectile { speed, mass, radius } => {
                let distance = shot.distance.unwrap_or(radius + speed * Tick::SECONDS / 2.0);
                let position = point - direction * distance;
                let velocity = direction * speed;
                self.events.push(LevelEvent::Launched {
                    object: handle,
                    position,
                    velocity,
                    mass,
                    radius,
                });
                return Ok(());
            }
        };
        let mut hit = checked_hit(&hit, object.home.inverse())?;
        object.place_muzzle(&mut hit, shot.distance);
        self.touch(handle)?.hit(&hit, true);
        self.enforce_budget();
        Ok(())
    }

    /// Deals a hit of any shape to an object.
    pub fn hit(&mut self, handle: ObjectHandle, hit: &Hit) -> Result<(), LevelError> {
        let hit = checked_hit(hit, self.judged(handle)?.home.inverse())?;
        self.touch(handle)?.hit(&hit, hit.throws());
        self.enforce_budget();
        Ok(())
    }

    /// Stresses an object by an exact impulse, in N·s, on the chunk that is nearest to `point`. It
    /// moves nothing. If no chunk is within a chunk's width, nothing happens.
    pub fn apply_impulse(
        &mut self,
        handle: ObjectHandle,
        point: DVec3,
        impulse: DVec3,
    ) -> Result<(), LevelError> {
        let object = self.judged(handle)?;
        let to_home = object.home.inverse();
        let point = to_home.apply(checked_vector(point, "The impulse's point")?);
        require(impulse.as_vec3().is_finite(), "The impulse")?;

        let instance = object.instance();
        let range = instance.graph().chunk_width();
        let Some(nearest) = instance.nearest_chunk(point, range, &object.motions) else {
            return Ok(());
        };
        let pose = instance.pose(instance.pieces().of(nearest.chunk), &object.motions);
        let blow = Blow {
            chunk: nearest.chunk,
            point: nearest.local_point,
            impulse: pose.turn_to_asset(to_home.rotation * impulse),
            cause: Cause::new(Source::Impulse, any_force()),
        };

        let object = self.touch(handle)?;
        object.rules_mut().apply_blows([blow]);
        object.follow_rules(&mut []);
        self.enforce_budget();
        Ok(())
    }

    /// Sets the wind that blows on an object from now on, in m/s. Each change costs a solve of the
    /// object's loads, so change it in gusts, and not in every frame.
    pub fn set_wind(&mut self, handle: ObjectHandle, velocity: DVec3) -> Result<(), LevelError> {
        let object = self.object(handle)?;
        let velocity = object.home.rotation.inverse() * checked_vector(velocity, "The wind")?;
        let air = if velocity == DVec3::ZERO {
            Air::default()
        } else {
            Air::new(vec![(any_force(), velocity)])
        };
        if air != object.air {
            self.touch(handle)?.air = air;
        }
        Ok(())
    }

    /// An object that this level may damage.
    fn judged(&self, handle: ObjectHandle) -> Result<&Object, LevelError> {
        if self.is_client { Err(LevelError::NotTheServer) } else { self.object(handle) }
    }
}
