//! A block of equal cubes: an asset that needs no mesh, for trying the rules and testing a host.

use std::sync::Arc;

use glam::{DMat3, DVec3, UVec3, uvec3};

use crate::{
    Bond, BondGraph, ChunkId, ChunkNode, ChunkShape, ChunkShapes, DestructibleAsset, Facets,
    MassProperties, PartId, PartMaterial, Plane,
};

/// A block of cubes that stands on the plane Z = 0, centred on the origin. Neighbours are bonded,
/// and the lowest layer is anchored. Chunk ids count along X first, then Y, then Z.
#[derive(Clone, Copy, Debug)]
pub struct CubeLattice {
    /// The number of cubes along each axis. None may be 0.
    pub counts: UVec3,
    /// The side of one cube, in metres.
    pub side: f64,
}

impl CubeLattice {
    /// The block as an asset of one part.
    pub fn into_asset(self, part: PartMaterial) -> DestructibleAsset {
        let nodes = self.chunk_ids().map(|chunk| self.node(chunk)).collect();
        let graph = BondGraph::new(nodes, self.bonds());
        let shapes = self.chunk_ids().map(|chunk| Arc::new(self.shape(chunk))).collect();
        DestructibleAsset::new(Arc::new(graph), Arc::new(ChunkShapes::new(shapes)), vec![part])
    }

    /// The centre of one cube.
    pub fn center_of(&self, chunk: ChunkId) -> DVec3 {
        let corner = -self.counts.as_dvec3().with_z(0.0) / 2.0;
        (corner + self.coordinates_of(chunk).as_dvec3() + 0.5) * self.side
    }

    fn chunk_ids(&self) -> impl Iterator<Item = ChunkId> {
        (0..self.counts.element_product() as usize).map(ChunkId::at)
    }

    fn coordinates_of(&self, chunk: ChunkId) -> UVec3 {
        UVec3::splat(chunk.index() as u32) / self.strides() % self.counts
    }

    /// How much a chunk's id grows with one step along each axis.
    fn strides(&self) -> UVec3 {
        uvec3(1, self.counts.x, self.counts.x * self.counts.y)
    }

    fn node(&self, chunk: ChunkId) -> ChunkNode {
        let center = self.center_of(chunk);
        let volume = self.side.powi(3);
        let inertia = DMat3::IDENTITY * (volume * self.side * self.side / 6.0);
        ChunkNode {
            part: PartId::at(0),
            parent: None,
            is_support: true,
            is_unbreakable: false,
            center,
            unit_mass: MassProperties { mass: volume, center, inertia },
            surface_area: 6.0 * self.side * self.side,
        }
    }

    fn bonds(&self) -> Vec<Bond> {
        let mut bonds = Vec::new();
        for chunk in self.chunk_ids() {
            let coordinates = self.coordinates_of(chunk);
            let bond = |other: Option<ChunkId>, normal: DVec3| {
                let centroid = self.center_of(chunk) + normal * (self.side / 2.0);
                Bond { chunk, other, centroid, normal, area: self.side * self.side }
            };

            if coordinates.z == 0 {
                bonds.push(bond(None, DVec3::NEG_Z));
            }
            for axis in 0..3 {
                if coordinates[axis] + 1 < self.counts[axis] {
                    let neighbour = ChunkId::at(chunk.index() + self.strides()[axis] as usize);
                    bonds.push(bond(Some(neighbour), DVec3::AXES[axis]));
                }
            }
        }
        bonds
    }

    fn shape(&self, chunk: ChunkId) -> ChunkShape {
        let mut cube = Facets::default();
        for axis in 0..3 {
            let [out, across, up] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
            for (normal, across) in [(out, across), (-out, -across)] {
                let corners = [-across - up, across - up, across + up, up - across]
                    .map(|corner| self.center_of(chunk) + (normal + corner) * (self.side / 2.0));
                cube.add_polygon(Plane::through(corners[0], normal), &corners);
            }
        }
        ChunkShape::new(vec![cube.clone()], cube)
    }
}
