//! Makes an asset of chunks that were cut already, as an export holds them.

use blastlab_runtime::{Bond, ChunkId, MassProperties, PartId};
use glam::DVec3;

use super::{Asset, Chunk, Face, Shading, Solid, Surface, surface::PolygonSource};
use crate::mass::mass_enclosed_by;

/// The shape of one chunk, as it is read from a file.
pub struct ChunkFaces {
    pub part: PartId,
    pub is_static: bool,
    pub is_unbreakable: bool,
    /// The faces that are seen on the intact asset.
    pub outside: Vec<(Face, Option<Shading>)>,
    /// The faces that lie against other chunks.
    pub cuts: Vec<Face>,
    /// The convex solids that the chunk collides with.
    pub solids: Vec<Solid>,
}

impl ChunkFaces {
    /// The mass properties at a density of 1.
    pub fn mass_properties(&self) -> MassProperties {
        mass_enclosed_by(self.outside.iter().map(|(face, _)| face).chain(&self.cuts))
    }

    /// `neighbours` are the chunks that this one is bonded to, as indices into `all`.
    fn to_chunk(&self, neighbours: &[ChunkId], all: &[Self]) -> Chunk {
        let mut faces = Vec::new();
        for (face, shading) in &self.outside {
            faces.push((face.clone(), PolygonSource { shading: *shading, neighbour: None }));
        }
        for face in &self.cuts {
            let middle = face.middle();
            let distances = neighbours.iter().map(|&id| (all[id.index()].height_of(middle), id));
            let neighbour = distances.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, id)| id);
            faces.push((face.clone(), PolygonSource { shading: None, neighbour }));
        }

        let surface = Surface::new(&faces);
        let mut chunk =
            Chunk::with_surface(self.part, self.solids.clone(), surface, self.mass_properties());
        chunk.is_static = self.is_static;
        chunk.is_unbreakable = self.is_unbreakable;
        chunk
    }

    /// How far `point` is above the nearest of the solids.
    fn height_of(&self, point: DVec3) -> f64 {
        self.solids.iter().map(|solid| solid.height_of(point)).fold(f64::MAX, f64::min)
    }
}

impl Asset {
    /// There must be at least one chunk, each must have a volume, and the bonds must be between them.
    pub fn assemble(chunks: &[ChunkFaces], bonds: Vec<Bond>) -> Self {
        let mut neighbours = vec![Vec::new(); chunks.len()];
        for bond in &bonds {
            if let Some(other) = bond.other {
                neighbours[bond.chunk.index()].push(other);
                neighbours[other.index()].push(bond.chunk);
            }
        }
        let built =
            chunks.iter().zip(&neighbours).map(|(faces, bonded)| faces.to_chunk(bonded, chunks));
        Self::under_one_root(built.collect(), bonds)
    }
}
