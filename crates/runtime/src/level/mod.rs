//! All the destructible objects of a game's level, behind the few calls that a game makes.

mod aiming;
mod announcing;
mod budget;
mod changes;
mod collisions;
mod error;
mod event;
mod handles;
mod motions;
mod object;
mod saves;
mod step;

use std::{collections::BTreeSet, sync::Arc};

use glam::DVec3;

pub use self::{
    aiming::Shot,
    budget::LevelBudget,
    error::LevelError,
    event::{LevelEvent, PieceBody, Spot},
    handles::{BodyHandle, ObjectHandle, PieceHandle},
    step::{BodyMotion, Contact, HostBody, PieceMotion, Step, Touched},
};
use self::{
    aiming::checked_hit,
    budget::{DebrisPiece, excess},
    collisions::{Collisions, Objects},
    error::{checked_direction, checked_transform, checked_vector, require},
    object::{Object, any_force},
};
use crate::{
    Air, Blow, Cause, GameAsset, Hit, Instance, Motion, PieceId, Pose, Round, Source, Tick,
    Transform,
};

/// A step of 1/60 s in single precision may fall short of a tick by less than this many seconds.
const CLOCK_SLACK: f64 = 1e-6;

/// The destructible objects of one physics world. Coordinates are the world's: metres, right-handed,
/// with Y up.
///
/// The host owns the rigid bodies. After each step of its physics it calls [`Self::advance`]. After
/// that call and any other that changes something, it applies [`Self::take_events`]. A step must be
/// reported before the next hit, because the hit may change the bodies that the step's contacts name.
///
/// An object that nothing touches costs no time, and shares all of its state with the other copies
/// of its asset. No argument can make a call panic.
#[derive(Default)]
pub struct Level {
    objects: Objects,
    objects_added: usize,
    /// The objects that the next tick has something to do for.
    busy: BTreeSet<ObjectHandle>,
    /// The objects that may have events for the host, and those that may have changes for clients.
    unannounced: BTreeSet<ObjectHandle>,
    unsent: BTreeSet<ObjectHandle>,
    /// The objects that have been touched, and so may have debris.
    touched: BTreeSet<ObjectHandle>,
    /// The events that come before those of the objects.
    events: Vec<LevelEvent>,
    budget: LevelBudget,
    is_client: bool,
    /// The seconds since the last tick of the rules.
    clock: f64,
}

impl Level {
    /// Places a copy of an asset. `placement` takes the model's frame to the world. An object that
    /// leans bears other loads than the one in the editor, and may not stand.
    pub fn add(
        &mut self,
        asset: &Arc<GameAsset>,
        placement: Transform,
    ) -> Result<ObjectHandle, LevelError> {
        let placement = checked_transform(placement, "The placement")?;
        let handle = ObjectHandle::at(self.objects_added);
        self.objects_added += 1;

        let object = Object::new(handle, asset.clone(), placement);
        if object.is_busy(self.is_client) {
            self.busy.insert(handle);
        }
        self.unannounced.insert(handle);
        self.objects.insert(handle, object);
        Ok(handle)
    }

    /// Takes an object out of the level, with all of its debris.
    pub fn remove(&mut self, handle: ObjectHandle) -> Result<(), LevelError> {
        let object = self.objects.remove(&handle).ok_or(LevelError::UnknownObject(handle))?;
        self.events.extend(object.removals());
        for set in [&mut self.busy, &mut self.unannounced, &mut self.unsent, &mut self.touched] {
            set.remove(&handle);
        }
        Ok(())
    }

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

    /// Sets the one debris budget that all objects share.
    pub fn set_budget(&mut self, budget: LevelBudget) {
        self.budget = budget;
        self.enforce_budget();
    }

    /// Makes this the level of a client, or again of a server. A client breaks only what
    /// [`Self::apply_changes`] tells it to.
    pub fn set_client(&mut self, is_client: bool) {
        self.is_client = is_client;
        let busy = self.objects.values().filter(|object| object.is_busy(is_client));
        self.busy = busy.map(|object| object.handle).collect();
    }

    /// True if a step without contacts would change nothing, so that it need not be reported.
    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    /// Takes in one step of the host's physics: its impacts, and the wear of weight and wind. Wear
    /// keeps its own clock of 1/60 s, whatever the length of the steps.
    pub fn advance(&mut self, step: &Step<'_>) -> Result<(), LevelError> {
        if !self.unannounced.is_empty() {
            return Err(LevelError::EventsNotTaken);
        }
        require(step.seconds > 0.0 && step.seconds <= 1.0, "The length of the step")?;
        let moved: Vec<_> =
            step.pieces.iter().map(|piece| self.checked_motion(piece)).collect::<Result<_, _>>()?;
        let collisions = Collisions::solve(&self.objects, step)?;

        self.move_pieces(&moved, step.seconds)?;
        collisions.announce(&self.objects, &mut self.events);
        if !self.is_client {
            for handle in BTreeSet::from_iter(collisions.struck_objects()) {
                self.touch(handle)?;
            }
            collisions.damage(&mut self.objects, &mut self.events);
        }

        let is_client = self.is_client;
        self.clock += step.seconds;
        while self.clock > Tick::SECONDS - CLOCK_SLACK {
            self.clock -= Tick::SECONDS;
            for handle in self.busy.clone() {
                self.touch(handle)?.tick(is_client);
            }
        }
        if !self.is_idle() {
            self.enforce_budget();
        }
        self.busy.retain(|handle| self.objects[handle].is_busy(is_client));
        Ok(())
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<LevelEvent> {
        let mut events = std::mem::take(&mut self.events);
        for handle in std::mem::take(&mut self.unannounced) {
            if let Some(object) = self.objects.get_mut(&handle) {
                object.announce(&mut events);
            }
        }
        events
    }

    /// An object's bonds and pieces, to read. They are in the asset's frame.
    pub fn instance(&self, handle: ObjectHandle) -> Result<&Instance, LevelError> {
        Ok(self.object(handle)?.instance())
    }

    /// The share of an object's mass that has come loose, from 0 to 1, as the editor counts it.
    pub fn mass_loose(&self, handle: ObjectHandle) -> Result<f64, LevelError> {
        Ok(self.instance(handle)?.pieces().loose_share())
    }

    /// True while the model's intact mesh can stand for the object, with the transform of any of
    /// its pieces.
    pub fn is_whole(&self, handle: ObjectHandle) -> Result<bool, LevelError> {
        let object = self.object(handle)?;
        let states = &object.motions.0;
        let moves_as_one = states.len() == 1 || states.iter().all(|state| state.is_fixed);
        Ok(moves_as_one
            && object.instance().bonds().broken_count() == 0
            && object.crumbled.is_empty())
    }

    /// An object's damage, and the places and speeds of its pieces.
    pub fn save(&self, handle: ObjectHandle) -> Result<Vec<u8>, LevelError> {
        Ok(self.object(handle)?.save())
    }

    /// Puts an object back as it was at a save, which may be of any copy of the same asset. The
    /// lifetime of its debris starts anew.
    pub fn restore(&mut self, handle: ObjectHandle, save: &[u8]) -> Result<(), LevelError> {
        let former = self.object(handle)?;
        let restored = former.restored(save)?;
        let removals = Vec::from_iter(former.removals());
        self.events.extend(removals);

        let is_busy = restored.is_busy(self.is_client);
        *self.touch(handle)? = restored;
        if !is_busy {
            self.busy.remove(&handle);
        }
        self.enforce_budget();
        Ok(())
    }

    /// For a server: the record of each object that has changed since the last call. Send them
    /// reliably and in order. A client that joins late, or after a restore, needs a save first.
    pub fn take_changes(&mut self) -> Vec<(ObjectHandle, Vec<u8>)> {
        let mut records = Vec::new();
        for handle in std::mem::take(&mut self.unsent) {
            let record = self.objects.get_mut(&handle).and_then(Object::take_changes);
            records.extend(record.map(|record| (handle, record)));
        }
        records
    }

    /// Like [`Self::take_changes`], for one object. `None` if it has not changed.
    pub fn take_changes_of(&mut self, handle: ObjectHandle) -> Result<Option<Vec<u8>>, LevelError> {
        let object = self.objects.get_mut(&handle).ok_or(LevelError::UnknownObject(handle))?;
        Ok(if self.unsent.remove(&handle) { object.take_changes() } else { None })
    }

    /// For a client: applies one of the server's records to its own copy of the object.
    pub fn apply_changes(&mut self, handle: ObjectHandle, record: &[u8]) -> Result<(), LevelError> {
        let object = self.objects.get_mut(&handle).ok_or(LevelError::UnknownObject(handle))?;
        object.apply_changes(record)?;
        self.touch(handle)?;
        self.enforce_budget();
        Ok(())
    }

    fn object(&self, handle: ObjectHandle) -> Result<&Object, LevelError> {
        self.objects.get(&handle).ok_or(LevelError::UnknownObject(handle))
    }

    /// An object that this level may damage.
    fn judged(&self, handle: ObjectHandle) -> Result<&Object, LevelError> {
        if self.is_client { Err(LevelError::NotTheServer) } else { self.object(handle) }
    }

    /// An object that is about to change.
    fn touch(&mut self, handle: ObjectHandle) -> Result<&mut Object, LevelError> {
        let object = self.objects.get_mut(&handle).ok_or(LevelError::UnknownObject(handle))?;
        for set in [&mut self.busy, &mut self.unannounced, &mut self.unsent, &mut self.touched] {
            set.insert(handle);
        }
        Ok(object)
    }

    /// A reported piece, with its motion in its object's home frame.
    fn checked_motion(
        &self,
        reported: &PieceMotion,
    ) -> Result<(ObjectHandle, PieceId, Motion), LevelError> {
        let PieceHandle { object: handle, chunk } = reported.piece;
        let object = self.object(handle)?;
        let piece = object.piece_with(chunk)?;
        if object.name_of(piece) != chunk {
            return Err(LevelError::StaleChunk(handle, chunk));
        }

        let to_home = object.home.inverse();
        let transform = checked_transform(reported.transform, "A piece's transform")?;
        let pose = Pose::from(to_home * transform * object.asset.asset_to_model());
        let motion = Motion {
            pose,
            center: pose.to_world(object.motions.get(piece).mass.center),
            velocity: to_home.rotation * checked_vector(reported.velocity, "A piece's velocity")?,
            spin: to_home.rotation * checked_vector(reported.spin, "A piece's spin")?,
        };
        Ok((handle, piece, motion))
    }

    /// Wakes the pieces that have `moved`, and puts all others to sleep.
    fn move_pieces(
        &mut self,
        moved: &[(ObjectHandle, PieceId, Motion)],
        seconds: f64,
    ) -> Result<(), LevelError> {
        for handle in self.busy.clone() {
            let object = self.touch(handle)?;
            object.needs_passing |= object.motions.end_clearings(seconds);
            for state in &mut object.motions.0 {
                state.is_awake = false;
                state.motion.velocity = DVec3::ZERO;
                state.motion.spin = DVec3::ZERO;
            }
        }
        for of_one_object in moved.chunk_by(|first, second| first.0 == second.0) {
            let object = self.touch(of_one_object[0].0)?;
            for &(_, piece, motion) in of_one_object {
                let state = object.motions.get_mut(piece);
                if state.is_loose() {
                    state.motion = motion;
                    state.is_awake = true;
                }
            }
        }
        Ok(())
    }

    fn enforce_budget(&mut self) {
        let LevelBudget { most_moving, most_pieces } = self.budget;
        self.retire(excess(&self.objects, self.busy.iter().copied(), true, most_moving));
        self.retire(excess(&self.objects, self.touched.iter().copied(), false, most_pieces));
    }

    fn retire(&mut self, pieces: Vec<DebrisPiece>) {
        for DebrisPiece { object, piece, size } in pieces {
            if let Ok(object) = self.touch(object) {
                object.rules_mut().instance_mut().retire(piece, size);
                object.follow_rules(&mut []);
            }
        }
    }
}
