use glam::DVec3;

use super::Picture;
use crate::asset::{ChunkId, Ray};

/// The place on the asset that a ray meets, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub chunk: ChunkId,
    pub point: DVec3,
    pub normal: DVec3,
    /// Of the ray.
    pub direction: DVec3,
}

impl Picture {
    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        let hit = |chunk: ChunkId| {
            let pose = self.pose_of(chunk);
            let local = Ray {
                origin: pose.to_asset(ray.origin),
                direction: pose.turn_to_asset(ray.direction),
            };
            let (distance, normal) = self.asset.chunk(chunk).cast(local)?;
            Some((distance, chunk, pose.turn_to_world(normal)))
        };
        let hits = self.asset.all_chunk_ids().filter(|&it| self.frame.has(it)).filter_map(hit);
        let (distance, chunk, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Pick { chunk, point: ray.at(distance), normal, direction: ray.direction })
    }
}
