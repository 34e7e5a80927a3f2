//! Which cuts between chunks can be seen. These are the rules by which the editor draws them.

use blastlab_geometry::{AlphaMode, Chunk, MaterialSlot, Polygon};
use blastlab_runtime::ChunkId;

use super::ExportScene;

impl ExportScene<'_> {
    /// True for a cut that would show although its chunk still lies against its neighbour: one in
    /// glass, or one behind the holes of a cut-out. It must be hidden until the bond breaks.
    pub fn shows_too_early(&self, chunk: &Chunk, polygon: &Polygon) -> bool {
        if polygon.neighbour.is_none() {
            return false;
        }
        let has_cut_outs =
            || self.asset.looks.iter().any(|look| matches!(look.alpha, AlphaMode::Mask(_)));
        self.alpha_of(chunk, polygon) == AlphaMode::Blend
            || (polygon.slot == MaterialSlot::Interior && has_cut_outs())
    }

    /// The polygons that are seen while the asset is whole, each with its chunk. These are the
    /// outside, and the opaque cuts that lie against glass, such as the inside of a window's frame.
    pub fn intact_polygons(&self) -> Vec<(&Chunk, &Polygon)> {
        let chunks = self.asset.support_chunks();
        let see_through = self.see_through_chunks();
        let covers = |neighbour: ChunkId| !see_through[neighbour.index()];

        let mut seen = Vec::new();
        for chunk in chunks {
            for polygon in &chunk.surface.polygons {
                if !polygon.neighbour.is_some_and(covers) && !self.shows_too_early(chunk, polygon) {
                    seen.push((chunk, polygon));
                }
            }
        }
        seen
    }

    /// Whether one can look into each support chunk, indexed by `ChunkId`.
    pub fn see_through_chunks(&self) -> Vec<bool> {
        let is_see_through = |chunk: &Chunk| {
            let mut polygons = chunk.surface.polygons.iter();
            polygons.any(|polygon| self.alpha_of(chunk, polygon) != AlphaMode::Opaque)
        };
        self.asset.support_chunks().iter().map(is_see_through).collect()
    }

    fn alpha_of(&self, chunk: &Chunk, polygon: &Polygon) -> AlphaMode {
        self.materials[self.material_of(chunk, polygon)].look.alpha
    }
}
