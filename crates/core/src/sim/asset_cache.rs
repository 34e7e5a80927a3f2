//! Keeps fractured assets, so that each is cut only once however many runs use it.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use blastlab_geometry::{Anchors, Asset, Progress};

use super::{Outline, PlacedAsset, Setup, SetupError, check_placements};
use crate::document::{AssetRecipe, Scenario};

/// Clones share their assets.
#[derive(Clone, Default)]
pub struct AssetCache(Arc<Mutex<Vec<Arc<CachedAsset>>>>);

struct CachedAsset {
    recipe: AssetRecipe,
    anchors: Option<Anchors>,
    /// Locked while the asset is cut, so that other runs wait for it. It stays empty after a cancel.
    asset: Mutex<Option<Result<Arc<Asset>, SetupError>>>,
    outline: OnceLock<Arc<Outline>>,
}

impl AssetCache {
    /// Gives each of the scenario's `setups` its asset, and checks that the objects can start so.
    pub fn place(
        &self,
        scenario: &Scenario,
        setups: Vec<Setup>,
        progress: &Progress,
    ) -> Result<Vec<PlacedAsset>, SetupError> {
        let mut objects = Vec::new();
        for (index, setup) in setups.into_iter().enumerate() {
            objects.push(PlacedAsset { asset: self.asset(scenario, index, progress)?, setup });
        }
        check_placements(scenario, &objects)?;
        Ok(objects)
    }

    /// The asset of the object at `index`.
    pub fn asset(
        &self,
        scenario: &Scenario,
        index: usize,
        progress: &Progress,
    ) -> Result<Arc<Asset>, SetupError> {
        let entry = self.entry_for(scenario, index);
        let mut cached = locked(&entry.asset);
        if let Some(known) = &*cached {
            return known.clone();
        }
        let built =
            scenario.build_asset_of(index, &progress.silent()).map(Arc::new).map_err(Into::into);
        if !progress.is_cancelled() {
            *cached = Some(built.clone());
        }
        built
    }

    /// The outline of the active object.
    pub(crate) fn outline(
        &self,
        scenario: &Scenario,
        progress: &Progress,
    ) -> Result<Arc<Outline>, SetupError> {
        let asset = self.asset(scenario, scenario.active(), progress)?;
        let entry = self.entry_for(scenario, scenario.active());
        Ok(entry.outline.get_or_init(|| Outline::of(&asset).into()).clone())
    }

    /// Forgets all but the `count` assets that were last asked for.
    pub fn keep_latest(&self, count: usize) {
        let mut entries = locked(&self.0);
        let excess = entries.len().saturating_sub(count);
        entries.drain(..excess);
    }

    fn entry_for(&self, scenario: &Scenario, index: usize) -> Arc<CachedAsset> {
        let recipe = scenario.recipe_of(index);
        let anchors = scenario.objects[index].family.anchor_override();
        let mut entries = locked(&self.0);
        let known =
            entries.iter().position(|entry| entry.recipe == recipe && entry.anchors == anchors);
        let entry = match known {
            Some(index) => entries.remove(index),
            None => {
                let (asset, outline) = Default::default();
                Arc::new(CachedAsset { recipe, anchors, asset, outline })
            }
        };
        entries.push(entry.clone());
        entry
    }
}

/// A panic elsewhere leaves these values whole, so a poisoned lock is as good as any.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
