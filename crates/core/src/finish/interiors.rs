//! Reads the images that materials have for their cuts, and keeps the latest.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use blastlab_geometry::Texture;

use crate::{
    diagnostic::FileError,
    disk::{as_spelt_on_disk, stamp},
    document::Stamp,
    formats::{ImageBudget, load_texture_within},
};

type Image = Result<Arc<Texture>, FileError>;

/// The images of one asset's materials, which share a budget.
pub(super) struct Interiors {
    budget: ImageBudget,
    read: Vec<(PathBuf, Image)>,
}

/// The outcome of reading a file.
#[derive(Clone)]
struct Reading {
    path: PathBuf,
    stamp: Stamp,
    /// What was left before it. An image that failed may fit into another budget.
    budget: ImageBudget,
    image: Image,
}

impl Interiors {
    pub fn new() -> Self {
        Self { budget: ImageBudget::OF_INTERIORS, read: Vec::new() }
    }

    pub fn get(&mut self, path: &Path) -> Image {
        if let Some((_, image)) = self.read.iter().find(|(known, _)| known == path) {
            return image.clone();
        }
        let image = read(path, &mut self.budget);
        self.read.push((path.to_owned(), image.clone()));
        image
    }
}

/// Dragging a slider must not read the image again for every frame, so readings are remembered.
fn read(path: &Path, budget: &mut ImageBudget) -> Image {
    const REMEMBERED: usize = 256;
    static LATEST: Mutex<Vec<Reading>> = Mutex::new(Vec::new());
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);

    let stamp = stamp(&as_spelt_on_disk(path));
    for known in latest.iter().filter(|known| known.path == path && known.stamp == stamp) {
        let still_holds = match &known.image {
            Ok(_) => known.spend_from(budget),
            Err(_) => known.budget == *budget,
        };
        if still_holds {
            return known.image.clone();
        }
    }
    let before = *budget;
    let image = load_texture_within(path, budget).map(Arc::new);
    latest
        .insert(0, Reading { path: path.to_owned(), stamp, budget: before, image: image.clone() });
    latest.truncate(REMEMBERED);
    // Forgetting an image that is still in use would free nothing.
    let mut for_unused = ImageBudget::OF_INTERIORS;
    latest.retain(|known| known.is_in_use() || known.spend_from(&mut for_unused));
    image
}

impl Reading {
    /// False if the image does not fit into `budget`.
    fn spend_from(&self, budget: &mut ImageBudget) -> bool {
        let Ok(texture) = &self.image else { return true };
        let bytes = texture.encoded().map_or(0, |(_, bytes)| bytes.len());
        budget.spend(texture.pixels.width(), texture.pixels.height(), bytes).is_ok()
    }

    fn is_in_use(&self) -> bool {
        self.image.as_ref().is_ok_and(|texture| Arc::strong_count(texture) > 1)
    }
}
