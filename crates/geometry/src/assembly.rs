//! Makes an asset of chunks that were cut already, as an export holds them.

use super::{
    Asset, Bond, Chunk, ChunkId, Face, MassProperties, PartId, Shading, Solid, Surface,
    surface::PolygonSource,
};

pub struct ChunkFaces {
    pub part: PartId,
    pub is_static: bool,
    pub is_unbreakable: bool,
    pub outside: Vec<(Face, Option<Shading>)>,
    pub cuts: Vec<Face>,
    pub solids: Vec<Solid>,
}

impl ChunkFaces {
    /// At a density of 1.
    pub fn mass_properties(&self) -> MassProperties {
        crate::mass::mass_enclosed_by(self.outside.iter().map(|it| &it.0).chain(&self.cuts))
    }
}

impl Asset {
    /// There must be chunks, each with a volume, and the bonds must be between them.
    pub fn assemble(chunks: &[ChunkFaces], bonds: Vec<Bond>) -> Self {
        let mut neighbours = vec![Vec::new(); chunks.len()];
        for (chunk, other) in bonds.iter().filter_map(|it| Some((it.chunk, it.other?))) {
            neighbours[chunk.index()].push(other);
            neighbours[other.index()].push(chunk);
        }
        let chunk = |(own, neighbours): (&ChunkFaces, &Vec<ChunkId>)| {
            let source = |face: &Face| {
                let middle = face.middle();
                let distance = |id: &ChunkId| {
                    let solids = chunks[id.index()].solids.iter();
                    solids.map(|it| it.height_of(middle)).fold(f64::MAX, f64::min)
                };
                let found = neighbours.iter().map(|id| (distance(id), *id));
                let nearest = found.min_by(|a, b| a.0.total_cmp(&b.0));
                PolygonSource { shading: None, neighbour: nearest.map(|it| it.1) }
            };
            let outside = own.outside.iter().cloned();
            let outside =
                outside.map(|(face, shading)| (face, PolygonSource { shading, neighbour: None }));
            let faces = outside.chain(own.cuts.iter().map(|it| (it.clone(), source(it))));
            let surface = Surface::new(&Vec::from_iter(faces));
            let mut chunk =
                Chunk::with_surface(own.part, own.solids.clone(), surface, own.mass_properties());
            (chunk.is_static, chunk.is_unbreakable) = (own.is_static, own.is_unbreakable);
            chunk
        };
        Self::under_one_root(chunks.iter().zip(&neighbours).map(chunk).collect(), bonds)
    }
}
