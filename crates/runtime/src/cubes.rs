//! A block of equal cubes: an asset that needs no mesh, for trying the rules and testing a host.

use std::{ops::Range, sync::Arc};

use glam::{DMat3, DVec3, UVec3, uvec3};

use crate::{
    Bond, BondGraph, ChunkId, ChunkNode, ChunkShapes, DestructibleAsset, MassProperties, PartId,
    PartMaterial, RayCaster, SurfacePatch,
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
        DestructibleAsset::new(Arc::new(graph), Arc::new(self), vec![part])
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
                let SurfacePatch { center, area, .. } = self.face(chunk, normal);
                Bond { chunk, other, centroid: center, normal, area }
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

    fn face(&self, chunk: ChunkId, normal: DVec3) -> SurfacePatch {
        let center = self.center_of(chunk) + normal * (self.side / 2.0);
        SurfacePatch { center, normal, area: self.side * self.side }
    }

    /// The distances at which a ray enters and leaves a cube, by the slab method.
    fn span(&self, chunk: ChunkId, origin: DVec3, direction: DVec3) -> Option<Range<f64>> {
        let offset = self.center_of(chunk) - origin;
        // A ray that runs along a face would give 0 / 0. This tilt puts it into one of the two cubes.
        let direction = direction.map(|part| if part == 0.0 { f64::MIN_POSITIVE } else { part });
        let to_low_faces = (offset - self.side / 2.0) / direction;
        let to_high_faces = (offset + self.side / 2.0) / direction;
        let entry = to_low_faces.min(to_high_faces).max_element().max(0.0);
        let exit = to_low_faces.max(to_high_faces).min_element();
        if entry <= exit { Some(entry..exit) } else { None }
    }
}

impl ChunkShapes for CubeLattice {
    fn distance_within(&self, chunk: ChunkId, point: DVec3, limit: f64) -> Option<f64> {
        let beyond_faces = (point - self.center_of(chunk)).abs() - self.side / 2.0;
        let distance = beyond_faces.max(DVec3::ZERO).length() + beyond_faces.max_element().min(0.0);
        if distance < limit { Some(distance) } else { None }
    }

    fn surface_patches(&self, chunk: ChunkId) -> Vec<SurfacePatch> {
        let normals = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        normals.map(|normal| self.face(chunk, normal)).collect()
    }

    fn chunks_near_ray(&self, origin: DVec3, direction: DVec3) -> Vec<ChunkId> {
        self.chunk_ids().filter(|&chunk| self.span(chunk, origin, direction).is_some()).collect()
    }

    fn spans_inside(&self, chunk: ChunkId, origin: DVec3, direction: DVec3) -> Vec<Range<f64>> {
        Vec::from_iter(self.span(chunk, origin, direction))
    }

    fn ray_caster(&self) -> Box<dyn RayCaster + '_> {
        Box::new(*self)
    }
}

impl RayCaster for CubeLattice {
    fn first_chunk(
        &self,
        origin: DVec3,
        direction: DVec3,
        is_solid: &dyn Fn(ChunkId) -> bool,
    ) -> Option<ChunkId> {
        let entries = self
            .chunk_ids()
            .filter(|&chunk| is_solid(chunk))
            .filter_map(|chunk| Some((self.span(chunk, origin, direction)?.start, chunk)));
        let (_, first) = entries.min_by(|(first, _), (second, _)| first.total_cmp(second))?;
        Some(first)
    }
}
