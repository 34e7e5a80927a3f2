use glam::DVec3;

use crate::{
    asset::{Asset, ChunkId, Ray},
    sim::Frame,
};

/// The place on the asset that a ray meets, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub chunk: ChunkId,
    pub point: DVec3,
    pub normal: DVec3,
    /// Of the ray.
    pub direction: DVec3,
}

pub(crate) fn pick(asset: &Asset, frame: &Frame, ray: Ray) -> Option<Pick> {
    let local_rays: Vec<Ray> = (frame.poses.iter())
        .map(|pose| Ray {
            origin: pose.to_asset(ray.origin),
            direction: pose.turn_to_asset(ray.direction),
        })
        .collect();
    let hits = asset.chunk_ids().flat_map(|chunk| {
        let local = local_rays[frame.piece_of[chunk.index()].index()];
        let solids = asset.chunk(chunk).solids.iter();
        solids.filter_map(move |solid| Some((chunk, solid.cast(local)?)))
    });
    let (chunk, (distance, normal)) = hits.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
    let normal = frame.pose_of(chunk).turn_to_world(normal);
    Some(Pick { chunk, point: ray.at(distance), normal, direction: ray.direction })
}
