//! The shapes of an asset's chunks, as far as the rules need them.

mod chunk;
mod facets;
mod tree;

use std::sync::{Arc, OnceLock};

use self::tree::ChunkTree;
pub use self::{chunk::ChunkShape, facets::Facets};
use crate::{Bounds, ChunkId, Ray};

/// Each box in the tree is this much larger than its chunk, in metres, so that a ray along a joint
/// finds the chunks on both sides.
const BOX_MARGIN: f64 = 1e-4;

/// The shapes of all chunks of an asset. All coordinates are in the asset's frame.
#[derive(Debug)]
pub struct ChunkShapes {
    /// Indexed by `ChunkId`.
    shapes: Vec<Arc<ChunkShape>>,
    /// Built for the first search.
    tree: OnceLock<ChunkTree>,
}

impl ChunkShapes {
    /// `shapes` is indexed by [`ChunkId`].
    pub fn new(shapes: Vec<Arc<ChunkShape>>) -> Self {
        Self { shapes, tree: OnceLock::new() }
    }

    /// One chunk's shape.
    #[inline]
    pub fn of(&self, chunk: ChunkId) -> &ChunkShape {
        &self.shapes[chunk.index()]
    }

    /// The chunks of any level whose boxes `ray` passes through, in no set order.
    pub fn chunks_near_ray(&self, ray: Ray) -> Vec<ChunkId> {
        let inverse = ray.direction.recip();
        self.tree().find(|bounds| {
            // The slab test: the ray must enter along all three axes before it leaves along any.
            let low = (bounds.min - ray.origin) * inverse;
            let high = (bounds.max - ray.origin) * inverse;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element()
        })
    }

    /// The chunks of any level whose boxes touch `region`, in no set order.
    pub(crate) fn chunks_touching(&self, region: Bounds) -> Vec<ChunkId> {
        self.tree().find(|bounds| bounds.touches(&region))
    }

    /// The first chunk along `ray`, among those for which `is_solid` returns true.
    pub(crate) fn first_chunk(
        &self,
        ray: Ray,
        is_solid: impl Fn(ChunkId) -> bool,
    ) -> Option<ChunkId> {
        let candidates = self.chunks_near_ray(ray).into_iter().filter(|&chunk| is_solid(chunk));
        let entries = candidates.filter_map(|chunk| Some((self.of(chunk).entry_of(ray)?, chunk)));
        let (_, first) = entries.min_by(|(first, _), (second, _)| first.total_cmp(second))?;
        Some(first)
    }

    fn tree(&self) -> &ChunkTree {
        self.tree.get_or_init(|| {
            let mut boxes = Vec::new();
            for (index, shape) in self.shapes.iter().enumerate() {
                if shape.bounds.size().min_element() >= 0.0 {
                    boxes.push((ChunkId::at(index), shape.bounds.grown(BOX_MARGIN)));
                }
            }
            ChunkTree::new(boxes)
        })
    }
}
