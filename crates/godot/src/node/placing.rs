//! Keeps a node's object in the level of its world, at the node's transform.

use std::sync::Arc;

use blastlab_runtime::{Level, LevelError, ObjectHandle, glam::DVec3};
use godot::{classes::Engine, global::Error, prelude::*};

use super::Destructible3D;
use crate::{
    asset::SharedAsset,
    convert::{ToRuntime, is_rigid},
    error::{Refusal, require_main_thread},
    level::{DestructibleLevel, level_of},
    space::{ObjectSetup, Space},
};

#[derive(Clone)]
pub(super) struct Placed {
    pub level: Gd<DestructibleLevel>,
    pub handle: ObjectHandle,
    /// The node's global transform when it was placed.
    transform: Transform3D,
}

impl Placed {
    pub fn set_wind(&self, velocity: DVec3) -> Result<(), LevelError> {
        let space = self.level.bind().space();
        space.borrow_mut().with_level(|level| level.set_wind(self.handle, velocity))
    }
}

impl Destructible3D {
    /// Lets `call` use the node's object, and emits the signals that follow. A refusal is printed,
    /// and its code returned.
    pub(super) fn with_space<T>(
        this: &Gd<Self>,
        call: impl FnOnce(&mut Space, ObjectHandle) -> Result<T, LevelError>,
    ) -> Result<T, Error> {
        require_main_thread("Destructible3D")?;
        let placed = this.clone().bind_mut().place();
        let result = placed.and_then(|Placed { level, handle, .. }| {
            Ok(DestructibleLevel::with_space(&level, |space| call(space, handle))?)
        });
        result.map_err(|refusal| {
            // A script may have freed the node in answer to a signal.
            let is_alive = this.is_instance_valid();
            refusal.report(if is_alive { this.bind().subject() } else { "Destructible3D".into() })
        })
    }

    pub(super) fn with_level<T>(
        this: &Gd<Self>,
        call: impl FnOnce(&mut Level, ObjectHandle) -> Result<T, LevelError>,
    ) -> Result<T, Error> {
        Self::with_space(this, |space, handle| space.with_level(|level| call(level, handle)))
    }

    pub(super) fn shared_asset(&self) -> Option<Arc<SharedAsset>> {
        self.asset.as_ref()?.bind().shared()
    }

    pub(super) fn place_anew(&mut self) {
        self.unplace();
        if self.base().is_inside_tree() {
            self.follow_tree();
        }
    }

    /// Places a node that is in the tree. Godot's editor only shows the intact mesh.
    pub(super) fn follow_tree(&mut self) {
        if Engine::singleton().is_editor_hint() {
            self.base_mut().update_configuration_warnings();
            return;
        }
        match self.place() {
            // A script may assign the asset after `add_child`.
            Ok(_) | Err(Refusal::NoAsset) => {}
            Err(refusal) => {
                refusal.report(self.subject());
            }
        }
    }

    pub(super) fn unplace(&mut self) {
        if let Some(Placed { level, handle, .. }) = self.placed.take() {
            let space = level.bind().space();
            self.kept_save = space.borrow_mut().remove(handle).ok();
        }
    }

    /// Makes sure that the object is where the node is now. Godot's own notice of a move comes later.
    fn place(&mut self) -> Result<Placed, Refusal> {
        let transform = self.transform_in_world();
        if let Some(placed) = self.placed.as_ref().filter(|placed| placed.transform == transform) {
            return Ok(placed.clone());
        }
        self.unplace();
        let asset = self.shared_asset().ok_or(Refusal::NoAsset)?;
        if !is_rigid(transform) {
            return Err(Refusal::Scaled);
        }
        if let Some(flaw) = self.model_flaw() {
            godot_warn!("{}: {flaw}", self.subject());
        }

        let node = self.to_gd();
        let is_playing = !Engine::singleton().is_editor_hint();
        let level = is_playing.then(|| level_of(&node.clone().upcast())).flatten();
        let level = level.unwrap_or_else(|| DestructibleLevel::new(Rid::Invalid));
        let setup = ObjectSetup {
            node: node.upcast(),
            asset,
            model: self.meshes.clone(),
            placement: transform.to_runtime(),
            filter: self.filter(),
        };
        let space = level.bind().space();
        let handle = space.borrow_mut().add(setup, self.kept_save.as_deref())?;
        self.kept_save = None;

        let placed = self.placed.insert(Placed { level, handle, transform });
        placed.set_wind(self.wind.to_runtime())?;
        Ok(placed.clone())
    }

    /// The global transform. Outside the tree it is the one that the node's parents will give it.
    fn transform_in_world(&self) -> Transform3D {
        let mut node: Gd<Node3D> = self.to_gd().upcast();
        if node.is_inside_tree() {
            return node.get_global_transform();
        }
        let mut transform = node.get_transform();
        while !node.is_set_as_top_level()
            && let Some(Ok(parent)) = node.get_parent().map(Gd::try_cast::<Node3D>)
        {
            transform = parent.get_transform() * transform;
            node = parent;
        }
        transform
    }
}
