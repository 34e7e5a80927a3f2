//! Deals one shot or one explosion to all the objects that it reaches.

use blastlab_runtime::{
    Hit, LevelError, ObjectHandle, Round, ShockWave, Shot, Transform, glam::DVec3,
};

use super::{Space, queries::first_body_between};
use crate::error::Refusal;

/// A shot strikes the piece that its line meets within this many metres of its point.
const STRIKING_DISTANCE: f64 = 0.05;

impl Space {
    /// The object at the shot's point takes the whole round. The others take its explosion.
    pub fn fire_at_all(&mut self, weapon: &str, shot: Shot) -> Result<(), Refusal> {
        self.catch_up();
        let direction = shot.direction.try_normalize().filter(|_| shot.point.is_finite());
        let direction = direction.ok_or(LevelError::BadValue("The shot's point or direction"))?;
        let struck = self.object_at(shot.point, direction);

        // All assets of a project are exported with the same weapons.
        let mut candidates = struck.into_iter().chain(self.objects.keys().copied());
        let round_of = |handle: ObjectHandle| {
            let weapon = self.objects.get(&handle)?.setup.asset.game.weapon(weapon)?;
            Some((handle, weapon.round.aimed(shot.point, direction)))
        };
        let Some((armed, round)) = candidates.find_map(round_of) else {
            return Err(Refusal::UnknownWeapon(weapon.to_owned()));
        };

        let (target, blast) = match round {
            Round::Bullet(_) => (struck, None),
            Round::Shell(shell) => (struck, Some(shell.blast_at(shot.point))),
            Round::ShockWave(wave) => (struck, Some(wave)),
            Round::Projectile { .. } => (Some(armed), None),
        };
        if let Some(target) = target {
            self.with_level(|level| level.fire(target, weapon, shot))?;
        }
        if let Some(blast) = blast {
            self.explode(&blast, target)?;
        }
        Ok(())
    }

    /// Deals a shock wave to each object that has a piece within its reach, but for `except`.
    pub fn explode(
        &mut self,
        wave: &ShockWave,
        except: Option<ObjectHandle>,
    ) -> Result<(), LevelError> {
        self.catch_up();
        if !wave.center.is_finite() || wave.outer_radius.is_nan() || wave.outer_radius < 0.0 {
            return Err(LevelError::BadValue("The explosion's centre or radius"));
        }

        let mut reached = Vec::new();
        for (&handle, object) in &self.objects {
            let distance = object.bounds_in(Transform::default()).distance_to(wave.center);
            if distance < wave.outer_radius && Some(handle) != except {
                reached.push(handle);
            }
        }
        let hit = Hit::ShockWave(wave.clone());
        self.with_level(|level| reached.into_iter().try_for_each(|handle| level.hit(handle, &hit)))
    }

    fn object_at(&self, point: DVec3, direction: DVec3) -> Option<ObjectHandle> {
        let reach = direction * STRIKING_DISTANCE;
        let body = first_body_between(self.rid, point - reach, point + reach)?;
        self.piece_of_body.get(&body).map(|piece| piece.object)
    }
}
