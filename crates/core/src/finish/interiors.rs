//! Loads the images that materials name for their cuts, and caches the latest ones.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use blastlab_geometry::Texture;

use crate::{
    diagnostic::FileError,
    disk::{Stamp, as_spelt_on_disk, stamp},
    formats::{ImageBudget, load_texture_within},
};

const MAX_CACHED_IMAGES: usize = 256;

type TextureResult = Result<Arc<Texture>, FileError>;

/// The interior images of one asset's materials, which share a memory budget.
pub(super) struct InteriorImages {
    budget: ImageBudget,
    /// The files that were asked for so far. Each counts against the budget only once.
    loaded: Vec<(PathBuf, TextureResult)>,
}

impl InteriorImages {
    pub fn new() -> Self {
        Self { budget: ImageBudget::OF_INTERIORS, loaded: Vec::new() }
    }

    pub fn load(&mut self, path: &Path) -> TextureResult {
        if let Some((_, result)) = self.loaded.iter().find(|(known, _)| known == path) {
            return result.clone();
        }
        let result = load_cached(path, &mut self.budget);
        self.loaded.push((path.to_owned(), result.clone()));
        result
    }
}

/// Loads an image through a cache that the whole program shares. Without the cache, dragging a slider
/// would decode the image again in every frame.
fn load_cached(path: &Path, budget: &mut ImageBudget) -> TextureResult {
    /// The newest entry comes first.
    static CACHE: Mutex<Vec<CachedImage>> = Mutex::new(Vec::new());
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);

    let stamp = stamp(&as_spelt_on_disk(path));
    for cached in cache.iter().filter(|cached| cached.path == path && cached.stamp == stamp) {
        let is_reusable = match &cached.result {
            Ok(_) => cached.try_charge(budget),
            Err(_) => cached.budget_before == *budget,
        };
        if is_reusable {
            return cached.result.clone();
        }
    }

    let budget_before = *budget;
    let result = load_texture_within(path, budget).map(Arc::new);
    cache.insert(
        0,
        CachedImage { path: path.to_owned(), stamp, budget_before, result: result.clone() },
    );
    cache.truncate(MAX_CACHED_IMAGES);

    // Unused images may fill one budget. Evicting an image that is still in use would free nothing.
    let mut budget_for_unused = ImageBudget::OF_INTERIORS;
    cache.retain(|cached| cached.is_in_use() || cached.try_charge(&mut budget_for_unused));
    result
}

/// The result of loading a file, which holds for as long as the file has the same stamp.
struct CachedImage {
    path: PathBuf,
    stamp: Stamp,
    /// The budget that the load had. A failure holds only for this budget, as the image may fit another.
    budget_before: ImageBudget,
    result: TextureResult,
}

impl CachedImage {
    /// Takes the image's cost from `budget`. Returns false if it does not fit. A failure costs nothing.
    fn try_charge(&self, budget: &mut ImageBudget) -> bool {
        let Ok(texture) = &self.result else { return true };
        let file_size = texture.encoded().map_or(0, |(_, bytes)| bytes.len());
        budget.spend(texture.pixels.width(), texture.pixels.height(), file_size).is_ok()
    }

    fn is_in_use(&self) -> bool {
        self.result.as_ref().is_ok_and(|texture| Arc::strong_count(texture) > 1)
    }
}
