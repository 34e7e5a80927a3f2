//! Tests that fracture generated meshes and the built-in shapes.

mod cuts;
mod hollow;
mod meshes;
mod open;
mod pieces;
mod shapes;

use glam::DVec3;

use crate::{
    Asset, Chunk,
    test_support::{models, validator},
};

/// The support chunks of the part with this index.
fn chunks_of(asset: &Asset, part: usize) -> Vec<&Chunk> {
    asset.support_chunks().iter().filter(|chunk| chunk.part.index() == part).collect()
}

fn volume_of_part(asset: &Asset, part: usize) -> f64 {
    chunks_of(asset, part).into_iter().map(Chunk::volume).sum()
}

fn centroids_of(asset: &Asset) -> Vec<DVec3> {
    asset.support_chunks().iter().map(Chunk::centroid).collect()
}

/// The total area of the bonds to the world.
fn anchored_area(asset: &Asset) -> f64 {
    asset.bonds().iter().filter(|bond| bond.other.is_none()).map(|bond| bond.area).sum()
}
