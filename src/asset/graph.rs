use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{Bounds, MassProperties, Solid};

/// Declares an id that is a position in a list, and is not to be mixed up with other such ids.
macro_rules! index_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index_id;

index_id!(ChunkId);
index_id!(BondId);
index_id!(
    /// A named region of an asset that takes one material and one density.
    PartId
);

/// The smallest thing that can break off.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub part: PartId,
    /// Convex solids that touch and together make up the chunk.
    pub solids: Vec<Solid>,
    /// At a density of 1.
    pub unit_mass: MassProperties,
}

impl Chunk {
    pub fn new(part: PartId, solids: Vec<Solid>) -> Self {
        let each: Vec<_> = solids.iter().map(Solid::mass_properties).collect();
        Self { part, solids, unit_mass: MassProperties::sum(each.iter().copied()) }
    }

    pub fn volume(&self) -> f64 {
        self.unit_mass.mass
    }

    pub fn centroid(&self) -> DVec3 {
        self.unit_mass.center
    }

    /// The side of a cube with the same volume.
    pub fn width(&self) -> f64 {
        self.volume().cbrt()
    }

    /// How far `point` is outside, or negative inside. Past an edge it is an underestimate.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.solids.iter().map(|solid| solid.height_of(point)).fold(f64::MAX, f64::min)
    }
}

/// What holds a chunk to another one, or to the world.
#[derive(Clone, Debug)]
pub(crate) struct Bond {
    pub chunk: ChunkId,
    /// `None` for a bond to the world.
    pub other: Option<ChunkId>,
    pub centroid: DVec3,
    /// Points away from `chunk`.
    pub normal: DVec3,
    pub area: f64,
}

impl Bond {
    /// Its two chunks, or its one chunk if it is a bond to the world.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> + use<> {
        std::iter::once(self.chunk).chain(self.other)
    }

    /// The chunk at the far end, seen from `chunk`.
    pub fn across_from(&self, chunk: ChunkId) -> Option<ChunkId> {
        if chunk == self.chunk { self.other } else { Some(self.chunk) }
    }
}

/// A fractured object: chunks, and the bonds between them and to the world.
#[derive(Debug)]
pub(crate) struct Asset {
    chunks: Vec<Chunk>,
    bonds: Vec<Bond>,
    bonds_by_chunk: Vec<Vec<BondId>>,
    bounds: Bounds,
}

impl Asset {
    pub fn new(chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let mut bonds_by_chunk = vec![Vec::new(); chunks.len()];
        for (index, bond) in bonds.iter().enumerate() {
            for chunk in bond.chunks() {
                bonds_by_chunk[chunk.index()].push(BondId::at(index));
            }
        }
        let bounds =
            Bounds::around(chunks.iter().flat_map(|chunk| &chunk.solids).flat_map(Solid::corners));
        Self { chunks, bonds, bonds_by_chunk, bounds }
    }

    /// The same asset, standing free.
    pub fn without_anchors(mut self) -> Self {
        self.bonds.retain(|bond| bond.other.is_some());
        Self::new(self.chunks, self.bonds)
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    pub fn chunk(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.index()]
    }

    pub fn bond(&self, id: BondId) -> &Bond {
        &self.bonds[id.index()]
    }

    pub fn chunk_ids(&self) -> impl Iterator<Item = ChunkId> + use<> {
        (0..self.chunks.len()).map(ChunkId::at)
    }

    pub fn bond_ids(&self) -> impl Iterator<Item = BondId> + use<> {
        (0..self.bonds.len()).map(BondId::at)
    }

    pub fn bonds_of(&self, chunk: ChunkId) -> &[BondId] {
        &self.bonds_by_chunk[chunk.index()]
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn volume(&self) -> f64 {
        self.chunks.iter().map(Chunk::volume).sum()
    }

    /// The side of a cube with the volume of the average chunk.
    pub fn chunk_width(&self) -> f64 {
        (self.volume() / self.chunks.len() as f64).cbrt()
    }

    /// The centroids of a bond's two chunks. The world's end is the bond's own centroid.
    pub fn span(&self, bond: &Bond) -> [DVec3; 2] {
        let far = bond.other.map_or(bond.centroid, |other| self.chunk(other).centroid());
        [self.chunk(bond.chunk).centroid(), far]
    }

    /// How many groups of chunks are not connected to each other.
    pub fn piece_count(&self) -> usize {
        let mut groups = UnionFind::<usize>::new(self.chunks.len());
        let mut joins = |bond: &&Bond| {
            bond.other.is_some_and(|other| groups.union(bond.chunk.index(), other.index()))
        };
        self.chunks.len() - self.bonds.iter().filter(&mut joins).count()
    }
}
