//! An asset as it is exported for a game.

mod contents;
mod file;

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

pub use self::contents::{AssetContents, Substance};
use crate::{
    Bounds, ChunkId, Destructible, Transform, Weapon,
    bytes::{ReadError, Writer, checksum_of},
};

/// An exported asset. Load it once, and share it among all of its copies in a [`crate::Level`].
///
/// Its methods answer in the *model's frame*, which is that of the `.glb` beside the file: metres,
/// right-handed, with Y up.
pub struct GameAsset {
    contents: AssetContents,
    /// Each chunk's seams, as the joint and the chunk across it, indexed by `ChunkId`.
    seams_by_chunk: Vec<Vec<(u32, ChunkId)>>,
    /// A hash of which chunks and bonds there are. Saves and changes fit any asset with the same.
    structure: u32,
    /// The state that all upright copies share until something touches them.
    untouched: OnceLock<Arc<Destructible>>,
}

impl GameAsset {
    /// # Panics
    ///
    /// Here or in later calls, if the lists in `contents` do not fit its chunks and parts.
    pub fn new(contents: AssetContents) -> Self {
        let graph = contents.rules.graph();
        let chunk_count = graph.chunk_ids().len();
        let mut seams_by_chunk = vec![Vec::new(); chunk_count];
        for (index, &[chunk, other]) in contents.seams.iter().enumerate() {
            seams_by_chunk[chunk.index()].push(((chunk_count + index) as u32, other));
        }

        let mut structure = Writer::default();
        structure.index(chunk_count);
        for bond in graph.bonds() {
            structure.index(bond.chunk.index());
            structure.option(bond.other.map(ChunkId::index), Writer::index);
        }
        let structure = checksum_of(&structure.0);
        Self { contents, seams_by_chunk, structure, untouched: OnceLock::new() }
    }

    /// Reads a `.blastlab` file. No bytes can make this panic.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        file::decode(bytes).map(Self::new)
    }

    /// The bytes of a `.blastlab` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(&self.contents)
    }

    /// All that the file holds.
    pub fn contents(&self) -> &AssetContents {
        &self.contents
    }

    /// The weapon of this name. Letter case and surrounding spaces do not count.
    pub fn weapon(&self, name: &str) -> Option<&Weapon> {
        self.contents.weapons.iter().find(|weapon| Weapon::is_same_name(&weapon.name, name))
    }

    /// The number of chunks at all levels.
    pub fn chunk_count(&self) -> usize {
        self.seams_by_chunk.len()
    }

    /// The number of joints in the model's skin.
    pub fn joint_count(&self) -> usize {
        self.chunk_count() + self.contents.seams.len()
    }

    /// The corners of each of a chunk's convex colliders, or none for a chunk that the asset lacks.
    ///
    /// A chunk of a fixed piece has its full size, so that no ray passes through the joints of a
    /// wall. A loose one is a little smaller, so that it does not jam.
    pub fn hulls(&self, chunk: ChunkId, is_fixed: bool) -> Vec<Vec<Vec3>> {
        let Some(loose_hulls) = self.contents.hulls.get(chunk.index()) else { return Vec::new() };
        let to_model = self.asset_to_model();
        let in_model = |corner: DVec3| to_model.apply(corner).as_vec3();
        let mut hulls = Vec::new();
        if is_fixed {
            for solid in &self.contents.rules.shapes().of(chunk).solids {
                hulls.push(solid.positions.iter().copied().map(in_model).collect());
            }
        } else {
            for hull in loose_hulls {
                hulls.push(hull.iter().map(|corner| in_model(corner.as_dvec3())).collect());
            }
        }
        hulls
    }

    /// The box round the whole asset.
    pub fn bounds(&self) -> Bounds {
        let rules = &self.contents.rules;
        let to_model = self.asset_to_model();
        let boxes = rules.graph().support_ids().map(|chunk| rules.shapes().of(chunk).bounds);
        let corners = boxes.flat_map(|bounds| [bounds.min, bounds.max]);
        Bounds::around(
            corners.filter(|corner| corner.is_finite()).map(|corner| to_model.apply(corner)),
        )
    }

    /// The transform from the asset's frame, which the editor and scenarios use, to the model's.
    pub fn asset_to_model(&self) -> Transform {
        let rotation = Transform::Z_UP_TO_Y_UP;
        Transform { position: rotation * self.contents.base, rotation }
    }

    pub(crate) fn seams_of(&self, chunk: ChunkId) -> &[(u32, ChunkId)] {
        &self.seams_by_chunk[chunk.index()]
    }

    pub(crate) fn structure(&self) -> u32 {
        self.structure
    }

    pub(crate) fn untouched(&self) -> &Arc<Destructible> {
        self.untouched.get_or_init(|| {
            Arc::new(Destructible::new(self.contents.rules.clone(), self.contents.settings))
        })
    }
}
