//! A fractured object: its chunks with their geometry, and the bonds between them.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use blastlab_runtime::{Bond, BondGraph, ChunkId, ChunkShapes};
use glam::DVec3;

use super::{
    AuthoredVehicle, Bounds, Chunk, Polygon, Skeleton, Surface, SurfaceMaterial, VehicleSkin,
    jbeam::VehicleChunks,
};

/// What an asset that was made for the engine multiplies a material's Health by.
#[derive(Clone, Copy, Debug)]
pub struct BaseHealth {
    pub bond: f64,
    pub chunk: f64,
}

/// A tree of chunks, and the bonds that join the support chunks to each other and to the world.
///
/// An asset is a [`BondGraph`] with geometry, and has all of that type's methods.
#[derive(Clone, Debug)]
pub struct Asset {
    graph: Arc<BondGraph>,
    /// Indexed by `ChunkId`. Assets that differ only in their anchors share this list.
    chunks: Arc<[Chunk]>,
    bounds: Bounds,
    /// `None` for an asset that Blastlab fractured.
    pub base_health: Option<BaseHealth>,
    /// The source's material slots, which the polygons refer to.
    pub looks: Arc<[SurfaceMaterial]>,
    /// True if the mesh was to be made hollow, and at least some of it was thick enough.
    pub is_hollowed: bool,
    /// Where the asset's origin, the middle of its base, lies in the file that it came from.
    pub place_in_source: DVec3,
    /// Built for the first crumpling run, and shared by all later ones.
    skeleton: Arc<OnceLock<Arc<Skeleton>>>,
    /// Built for the first run, and shared by all later ones.
    shapes: Arc<OnceLock<Arc<ChunkShapes>>>,
}

impl Deref for Asset {
    type Target = BondGraph;

    #[inline]
    fn deref(&self) -> &BondGraph {
        &self.graph
    }
}

impl Asset {
    /// The support chunks must come first in `chunks`.
    pub fn new(chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let corners = chunks.iter().flat_map(|chunk| [chunk.bounds.min, chunk.bounds.max]);
        Self {
            graph: Arc::new(BondGraph::new(chunks.iter().map(Chunk::node).collect(), bonds)),
            bounds: Bounds::around(corners),
            chunks: chunks.into(),
            base_health: None,
            looks: Arc::default(),
            is_hollowed: false,
            place_in_source: DVec3::ZERO,
            skeleton: Arc::default(),
            shapes: Arc::default(),
        }
    }

    /// Makes the support chunks the children of a new root, whose id comes right after theirs.
    pub fn under_one_root(mut chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let support_count = chunks.partition_point(|chunk| chunk.is_support);
        let supports = &mut chunks[..support_count];
        for chunk in supports.iter_mut() {
            chunk.parent = Some(ChunkId::at(support_count));
        }
        let root = Chunk::above(supports.iter());
        chunks.insert(support_count, root);
        Self::new(chunks, bonds)
    }

    /// A JBeam vehicle as an asset, and the names of its parts. The first chunks are the nodes and
    /// the first bonds the beams, so the plots, the ledger and the overlays need no second kind of asset.
    pub fn of_nodes_and_beams(
        mut authored: AuthoredVehicle,
        skin: VehicleSkin,
    ) -> (Self, Vec<String>) {
        authored.take_account_of(&skin);
        let VehicleChunks { chunks, bonds, looks, part_names, .. } =
            VehicleChunks::new(&authored, skin);
        let skeleton = Arc::new(Skeleton::of_authored(authored));
        let asset = Self {
            looks: looks.into(),
            skeleton: Arc::new(OnceLock::from(skeleton)),
            ..Self::under_one_root(chunks, bonds)
        };
        (asset, part_names.into_iter().map(str::to_owned).collect())
    }

    /// The same chunks, held by other bonds.
    pub(super) fn with_bonds(&self, bonds: Vec<Bond>) -> Self {
        Self { graph: Arc::new(self.graph.with_bonds(bonds)), ..self.clone() }
    }

    /// The part of the asset that the rules work on.
    pub fn graph(&self) -> &Arc<BondGraph> {
        &self.graph
    }

    /// The nodes and beams by which the asset crumples.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.skeleton.get_or_init(|| Skeleton::of_chunks(self.support_chunks(), self.bounds).into())
    }

    /// The nodes and beams of a JBeam vehicle, or `None` for any other asset.
    pub fn jbeam_vehicle(&self) -> Option<&AuthoredVehicle> {
        self.skeleton.get()?.authored()
    }

    #[inline]
    pub fn chunk(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.index()]
    }

    /// The chunks that bonds join, indexed by `ChunkId`.
    pub fn support_chunks(&self) -> &[Chunk] {
        &self.chunks[..self.support_ids().len()]
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The shapes that the rules work on.
    pub fn shapes(&self) -> &Arc<ChunkShapes> {
        self.shapes.get_or_init(|| {
            let shapes = self.chunks.iter().map(|chunk| chunk.shape().clone()).collect();
            Arc::new(ChunkShapes::new(shapes))
        })
    }

    /// The number of chunks at each depth of the tree, from the roots down.
    pub fn depths(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for depth in self.chunk_ids().map(|id| self.lineage(id).count()) {
            counts.resize(counts.len().max(depth), 0);
            counts[depth - 1] += 1;
        }
        counts
    }

    /// [`Self::movable_in`] for each static chunk. The engine fixes a piece that has a whole group.
    pub fn static_groups(&self) -> Vec<Vec<ChunkId>> {
        let statics = self.chunk_ids().filter(|&id| self.chunk(id).is_static);
        statics.map(|id| self.movable_in(id)).collect()
    }

    /// The chunks that stand for `id` in a run. For a chunk above the support chunks these are the
    /// support chunks under it. Any other chunk stands for itself.
    pub fn movable_in(&self, id: ChunkId) -> Vec<ChunkId> {
        if self.lineage(id).any(|ancestor| self.chunk(ancestor).is_support) {
            return vec![id];
        }
        self.children_of(id).iter().flat_map(|&child| self.movable_in(child)).collect()
    }

    /// The polygons that are seen of a whole chunk, each with the chunk that owns it. A chunk above
    /// the support chunks has none of its own, and shows theirs without the cuts between them.
    pub fn visible_polygons(&self, id: ChunkId) -> impl Iterator<Item = (&Chunk, &Polygon)> {
        self.movable_in(id).into_iter().flat_map(move |member| {
            let is_inside =
                move |other: ChunkId| self.lineage(other).any(|ancestor| ancestor == id);
            let is_buried =
                move |polygon: &Polygon| member != id && polygon.neighbour.is_some_and(is_inside);

            let chunk = self.chunk(member);
            let seen = chunk.surface.polygons.iter().filter(move |polygon| !is_buried(polygon));
            seen.map(move |polygon| (chunk, polygon))
        })
    }

    /// A chunk's surface in polygons that are small enough to bend with a crumpling body. Cuts
    /// within a part are not divided, because they are hidden while the chunk is on the body.
    pub fn bendable_surface(&self, id: ChunkId) -> Surface {
        let chunk = self.chunk(id);
        let is_seen = |polygon: &Polygon| {
            polygon.neighbour.is_none_or(|neighbour| self.chunk(neighbour).part != chunk.part)
        };
        chunk.surface.diced(&self.skeleton().skin_grid, is_seen)
    }
}
