//! One destructible of a space: its pieces' bodies, and how it is drawn.

use std::{collections::BTreeMap, sync::Arc};

use blastlab_runtime::{Bounds, ChunkId, Transform};
use godot::{classes::GeometryInstance3D, prelude::*};

use super::{
    boxes::union,
    piece::{CollisionFilter, Piece},
    skin::Skin,
};
use crate::{asset::SharedAsset, model::Model};

/// What a node tells a space about itself.
pub struct ObjectSetup {
    /// It must take its object out of the space before it is freed.
    pub node: Gd<GeometryInstance3D>,
    pub asset: Arc<SharedAsset>,
    /// `None` draws nothing, as on a server.
    pub model: Option<Model>,
    /// From the model's frame to the world.
    pub placement: Transform,
    pub filter: CollisionFilter,
}

pub struct Object {
    /// By each piece's lowest chunk. They come first, to be dropped before the asset's shapes.
    pub pieces: BTreeMap<ChunkId, Piece>,
    pub setup: ObjectSetup,
    /// The pieces whose transform or joints have changed since they were drawn.
    pub undrawn: Vec<ChunkId>,
    /// `None` while the node draws the intact mesh.
    pub skin: Option<Skin>,
}

impl Object {
    pub fn new(setup: ObjectSetup) -> Self {
        Self { setup, pieces: BTreeMap::new(), undrawn: Vec::new(), skin: None }
    }

    /// The box round all pieces, in the frame that `from_world` leads to.
    pub fn bounds_in(&self, from_world: Transform) -> Bounds {
        union(self.pieces.values().map(|piece| piece.bounds_in(from_world)))
    }

    /// Changes to the skinned mesh, unless the object has no model.
    pub fn skin_mut(&mut self) -> Option<&mut Skin> {
        if self.skin.is_none() {
            let ObjectSetup { node, model, .. } = &self.setup;
            self.skin = Some(Skin::new(node.get_instance(), model.clone()?, node.get_lod_bias()));
            self.undrawn.extend(self.pieces.keys());
        }
        self.skin.as_mut()
    }

    /// Brings the picture up to date. `is_whole` is the level's answer.
    pub fn draw(&mut self, is_whole: bool) {
        if is_whole && self.pieces.values().all(|piece| piece.is_fixed) {
            self.skin = None;
        } else {
            self.skin_mut();
        }

        let undrawn = std::mem::take(&mut self.undrawn);
        let to_node = self.setup.placement.inverse();
        let Some(mut skin) = self.skin.take() else { return };
        for piece in undrawn.iter().filter_map(|name| self.pieces.get(name)) {
            skin.show(&piece.joints, to_node * piece.transform);
        }
        skin.set_bounds(self.bounds_in(to_node));
        self.skin = Some(skin);
    }
}
