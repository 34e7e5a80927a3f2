use glam::DVec3;

use super::Picture;
use crate::{
    asset::{ChunkId, Ray},
    sim::{PieceId, Pose},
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

impl Picture {
    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        let seen_from = |pose: Pose| Ray {
            origin: pose.to_asset(ray.origin),
            direction: pose.turn_to_asset(ray.direction),
        };
        // Most chunks are in the main piece.
        let main = self.frame.poses[PieceId::MAIN.index()];
        let in_main = seen_from(main);
        let hit = |chunk: ChunkId| {
            let pose = self.pose_of(chunk);
            let local = if pose == main { in_main } else { seen_from(pose) };
            let (distance, normal) = self.asset.chunk(chunk).cast(local)?;
            Some((distance, chunk, pose.turn_to_world(normal)))
        };
        let hits = self.asset.all_chunk_ids().filter(|&it| self.frame.has(it)).filter_map(hit);
        let (distance, chunk, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Pick { chunk, point: ray.at(distance), normal, direction: ray.direction })
    }
}
