//! Everything about one object of a run that never changes.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{
    AssetContents, ChunkId, DestructibleAsset, GRAVITY, GameAsset, PartMaterial, Settings,
    Substance, index_id,
};
use glam::DVec3;
use rayon::prelude::*;

use super::{PlacedAsset, Setup, setup::PartSetup};
use crate::{
    document::{CarPart, Weapon},
    material::Material,
};

index_id!(
    /// An object's index in its simulation.
    ObjectId
);

/// An asset with its setup.
pub(super) struct ObjectModel {
    pub asset: Arc<Asset>,
    pub setup: Setup,
    /// The same asset and materials, as the runtime takes them.
    pub runtime_asset: Arc<DestructibleAsset>,
    /// The settings for the documented rules.
    pub settings: Settings,
}

impl ObjectModel {
    pub fn new(asset: Arc<Asset>, setup: Setup) -> Self {
        let part_material = |part: &PartSetup| PartMaterial {
            material: part.material.bond_material(),
            density: part.density,
        };
        let parts = setup.parts.iter().map(part_material).collect();
        let runtime_asset =
            Arc::new(DestructibleAsset::new(asset.graph().clone(), asset.shapes().clone(), parts));
        let Setup { self_weight, iteration_cap, debris, .. } = setup;
        let settings = Settings { gravity: GRAVITY, self_weight, iteration_cap, debris };
        Self { asset, setup, runtime_asset, settings }
    }

    /// The model as a game gets it: written to the bytes of a `.blastlab` file, and read back. So a
    /// run cannot depend on anything that the file leaves out.
    ///
    /// What no game can load runs as it is. That is a vehicle, an asset under the engine's rules, and
    /// one that the reader refuses, for which the export gives the reason.
    fn as_exported(asset: Arc<Asset>, setup: Setup) -> Self {
        let mut model = Self::new(asset, setup);
        if model.setup.is_for_a_game()
            && let Ok(read) = GameAsset::from_bytes(&GameAsset::new(model.contents()).to_bytes())
        {
            model.runtime_asset = read.contents().rules.clone();
            model.settings = read.contents().settings;
        }
        model
    }

    /// The [exported](Self::as_exported) model of each object. Copies share theirs.
    pub fn of_each(objects: Vec<PlacedAsset>) -> Vec<Self> {
        let mut models: Vec<Self> = Vec::new();
        for PlacedAsset { asset, setup } in objects {
            let original = models.iter().find(|model| {
                Arc::ptr_eq(&model.asset, &asset) && model.setup.is_made_like(&setup)
            });
            models.push(match original {
                Some(Self { runtime_asset, settings, .. }) => {
                    Self { asset, setup, runtime_asset: runtime_asset.clone(), settings: *settings }
                }
                None => Self::as_exported(asset, setup),
            });
        }
        models
    }

    /// What a `.blastlab` file holds, without the weapons and what belongs to the drawn model.
    fn contents(&self) -> AssetContents {
        let substance_of = |material: &Material| Substance {
            name: material.name.clone(),
            color: material.preview_color().0,
        };
        let chunks = Vec::from_iter(self.asset.chunk_ids().map(|chunk| self.asset.chunk(chunk)));
        AssetContents {
            rules: self.runtime_asset.clone(),
            settings: self.settings,
            substances: self.setup.materials().map(substance_of).collect(),
            weapons: Vec::new(),
            hulls: chunks.par_iter().map(|chunk| chunk.hull_corners()).collect(),
            base: DVec3::ZERO,
            seams: Vec::new(),
        }
    }

    pub fn car_part_of(&self, chunk: ChunkId) -> CarPart {
        self.setup.car_part(self.asset.chunk(chunk).part)
    }
}

/// An asset as it is exported for a game. [`AssetContents`] says what `base` and `seams` are.
pub fn game_asset(
    asset: &Arc<Asset>,
    setup: &Setup,
    weapons: &[Weapon],
    base: DVec3,
    seams: Vec<[ChunkId; 2]>,
) -> GameAsset {
    let contents = ObjectModel::new(asset.clone(), setup.clone()).contents();
    let weapons = weapons.iter().map(Weapon::for_a_game).collect();
    GameAsset::new(AssetContents { weapons, base, seams, ..contents })
}
