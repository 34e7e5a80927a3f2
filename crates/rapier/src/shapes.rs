//! The chunks' convex shapes, which all copies of an asset share.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use blastlab_runtime::{ChunkId, GameAsset, ObjectHandle, glam::Vec3};
use rapier3d::prelude::SharedShape;

/// One convex collider. Its shape is centred, because parry finds contacts less well far from a
/// shape's origin.
pub(crate) struct Hull {
    pub shape: SharedShape,
    /// In the model's frame.
    pub center: Vec3,
}

struct AssetShapes {
    asset: Arc<GameAsset>,
    /// Both are indexed by `ChunkId`.
    fixed: Vec<Vec<Hull>>,
    loose: Vec<Vec<Hull>>,
}

#[derive(Default)]
pub(crate) struct Shapes {
    by_object: BTreeMap<ObjectHandle, Rc<AssetShapes>>,
}

impl Shapes {
    pub fn add(&mut self, object: ObjectHandle, asset: &Arc<GameAsset>) {
        let known = self.by_object.values().find(|shapes| Arc::ptr_eq(&shapes.asset, asset));
        let shapes = known.cloned().unwrap_or_else(|| {
            Rc::new(AssetShapes {
                asset: asset.clone(),
                fixed: hulls_by_chunk(asset, true),
                loose: hulls_by_chunk(asset, false),
            })
        });
        self.by_object.insert(object, shapes);
    }

    pub fn hulls(&self, object: ObjectHandle, chunk: ChunkId, is_fixed: bool) -> &[Hull] {
        let shapes = &self.by_object[&object];
        let by_chunk = if is_fixed { &shapes.fixed } else { &shapes.loose };
        &by_chunk[chunk.index()]
    }
}

fn hulls_by_chunk(asset: &GameAsset, is_fixed: bool) -> Vec<Vec<Hull>> {
    let chunks = (0..asset.chunk_count()).map(ChunkId::at);
    chunks
        .map(|chunk| asset.hulls(chunk, is_fixed).into_iter().filter_map(hull).collect())
        .collect()
}

/// `None` for a sliver that is too flat to collide with.
fn hull(corners: Vec<Vec3>) -> Option<Hull> {
    let center = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let centred = Vec::from_iter(corners.into_iter().map(|corner| corner - center));
    Some(Hull { shape: SharedShape::convex_hull(&centred)?, center })
}
