//! All that an exported file holds.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::{ChunkId, DestructibleAsset, Settings, Weapon};

/// What a part is called and looks like, for a game to choose its sounds and its dust by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Substance {
    /// The name of the part's material.
    pub name: String,
    /// The material's colour, in sRGB.
    pub color: [u8; 3],
}

/// All that a game needs to break an asset as the editor does. Coordinates are in the asset's frame,
/// which has Z up and its origin in the middle of the base.
#[derive(Clone)]
pub struct AssetContents {
    /// The chunks, bonds and materials.
    pub rules: Arc<DestructibleAsset>,
    /// How the rules treat the asset when it stands upright.
    pub settings: Settings,
    /// Indexed by [`crate::PartId`].
    pub substances: Vec<Substance>,
    /// The project's weapons.
    pub weapons: Vec<Weapon>,
    /// The corners of each chunk's convex colliders, indexed by [`ChunkId`]. They are a little
    /// smaller than the chunk, because loose chunks that fit exactly would jam.
    pub hulls: Vec<Vec<Vec<Vec3>>>,
    /// Where the asset's origin lies in the file that it was made from.
    pub base: DVec3,
    /// The cut faces that are hidden until they open, each as its chunk and the chunk that it lies
    /// against. The model has a joint for each chunk, and after those one for each seam.
    pub seams: Vec<[ChunkId; 2]>,
}

impl AssetContents {
    /// An asset that was made in code, with no names, weapons or seams. Its solids are its colliders.
    pub fn bare(rules: DestructibleAsset, settings: Settings) -> Self {
        /// Each collider is this share of its solid's size.
        const SHRINKAGE: f64 = 0.98;

        let mut hulls = Vec::new();
        for chunk in rules.graph().chunk_ids() {
            let center = rules.graph().node(chunk).centroid();
            let shrunk = |&corner: &DVec3| center.lerp(corner, SHRINKAGE).as_vec3();
            let solids = rules.shapes().of(chunk).solids.iter();
            hulls.push(solids.map(|solid| solid.positions.iter().map(shrunk).collect()).collect());
        }
        Self {
            substances: vec![Substance::default(); rules.parts().len()],
            rules: Arc::new(rules),
            settings,
            weapons: Vec::new(),
            hulls,
            base: DVec3::ZERO,
            seams: Vec::new(),
        }
    }
}
