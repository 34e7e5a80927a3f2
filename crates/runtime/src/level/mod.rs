//! All the destructible objects of a game's level, behind the few calls that a game makes.

mod aiming;
mod announcing;
mod budget;
mod changes;
mod collisions;
mod error;
mod event;
mod handles;
mod harming;
mod motions;
mod object;
mod saves;
mod step;
mod stepping;

use std::{collections::BTreeSet, sync::Arc};

pub use self::{
    aiming::Shot,
    budget::LevelBudget,
    error::LevelError,
    event::{LevelEvent, PieceBody, Spot},
    handles::{BodyHandle, ObjectHandle, PieceHandle},
    step::{BodyMotion, Contact, HostBody, PieceMotion, Step, Touched},
};
use self::{
    budget::{DebrisPiece, excess},
    collisions::Objects,
    error::checked_transform,
    object::Object,
};
use crate::{GameAsset, Instance, Transform};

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

    /// An object that is about to change.
    fn touch(&mut self, handle: ObjectHandle) -> Result<&mut Object, LevelError> {
        let object = self.objects.get_mut(&handle).ok_or(LevelError::UnknownObject(handle))?;
        for set in [&mut self.busy, &mut self.unannounced, &mut self.unsent, &mut self.touched] {
            set.insert(handle);
        }
        Ok(object)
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
