//! Everything about one object of a run that never changes.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{ChunkId, DestructibleAsset, GRAVITY, PartMaterial, Settings, index_id};

use super::{Setup, setup::PartSetup};
use crate::document::CarPart;

index_id!(
    /// An object's index in its simulation.
    ObjectId
);

impl ObjectId {
    /// The asset of a scenario.
    pub const FIRST: Self = Self(0);
}

/// An asset with its setup.
pub(super) struct ObjectModel {
    pub asset: Arc<Asset>,
    pub setup: Setup,
    /// The same asset and materials, as the runtime takes them.
    pub runtime_asset: Arc<DestructibleAsset>,
}

impl ObjectModel {
    pub fn new(asset: Arc<Asset>, setup: Setup) -> Self {
        let part_material = |part: &PartSetup| PartMaterial {
            material: part.material.bond_material(),
            density: part.density,
        };
        let parts = setup.parts.iter().map(part_material).collect();
        let runtime_asset =
            Arc::new(DestructibleAsset::new(asset.graph().clone(), asset.clone(), parts));
        Self { asset, setup, runtime_asset }
    }

    /// The settings for the documented rules.
    pub fn settings(&self) -> Settings {
        let Setup { self_weight, iteration_cap, debris, .. } = self.setup;
        Settings { gravity: GRAVITY, self_weight, iteration_cap, debris }
    }

    pub fn car_part_of(&self, chunk: ChunkId) -> CarPart {
        self.setup.car_part(self.asset.chunk(chunk).part)
    }
}
