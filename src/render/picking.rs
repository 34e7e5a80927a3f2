//! Finds the chunk under the pointer, by casting a ray on the CPU.

use blastlab_geometry::Ray;
use blastlab_runtime::{ChunkId, PieceId, Pose};
use glam::DVec3;

use super::{ObjectPicture, Picture};

/// Where a ray meets the asset. The point and the normal are in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub chunk: ChunkId,
    pub point: DVec3,
    pub normal: DVec3,
}

/// A chunk whose bounding sphere the ray's line passes through.
struct PickCandidate {
    chunk: ChunkId,
    /// The ray cannot meet the chunk before this distance.
    min_distance: f64,
}

impl Picture {
    /// The first point of any object that `ray` meets, with that object's position in the list.
    pub fn pick_any(&self, ray: Ray) -> Option<(usize, Pick)> {
        let picks =
            self.shown_objects().filter_map(|(index, object)| Some((index, object.pick(ray)?)));
        let distance_to = |pick: &Pick| pick.point.distance(ray.origin);
        picks.min_by(|(_, first), (_, second)| distance_to(first).total_cmp(&distance_to(second)))
    }
}

impl ObjectPicture {
    /// The first point of the asset, as it is drawn, that `ray` meets.
    pub fn pick(&self, ray: Ray) -> Option<Pick> {
        let mut nearest = f64::MAX;
        let mut pick = None;
        for PickCandidate { chunk, min_distance } in self.candidates_nearest_first(ray) {
            if min_distance > nearest {
                break;
            }
            let pose = self.pose_of(chunk);
            if let Some((distance, normal)) = self.cast(chunk, to_asset_frame(ray, pose))
                && distance < nearest
            {
                nearest = distance;
                pick = Some(Pick {
                    chunk,
                    point: ray.at(distance),
                    normal: pose.turn_to_world(normal),
                });
            }
        }
        pick
    }

    fn candidates_nearest_first(&self, ray: Ray) -> Vec<PickCandidate> {
        // Most chunks are in the main piece, so its ray is transformed only once.
        let main_pose = self.frame.poses[PieceId::MAIN.index()];
        let main_ray = to_asset_frame(ray, main_pose);

        let mut candidates = Vec::new();
        for chunk in self.asset.chunk_ids().filter(|&chunk| self.frame.shows(chunk)) {
            let pose = self.pose_of(chunk);
            let local_ray = if pose == main_pose { main_ray } else { to_asset_frame(ray, pose) };
            let sphere = &self.meshes.chunk_summaries[chunk.index()];
            let offset = sphere.center - local_ray.origin;
            if offset.reject_from_normalized(local_ray.direction).length_squared()
                <= sphere.radius * sphere.radius
            {
                let min_distance = offset.dot(local_ray.direction) - sphere.radius;
                candidates.push(PickCandidate { chunk, min_distance });
            }
        }
        candidates.sort_by(|a, b| a.min_distance.total_cmp(&b.min_distance));
        candidates
    }

    /// Casts a ray in the asset's frame at what the clip plane leaves of a chunk. Returns the distance
    /// and the normal.
    fn cast(&self, chunk: ChunkId, ray: Ray) -> Option<(f64, DVec3)> {
        let chunk = self.asset.chunk(chunk);
        let Some(plane) = self.clip_plane else { return chunk.surface.cast(ray) };

        // A ray from the hidden side starts at the plane, where it may meet the chunk's cap at once.
        let is_from_hidden_side = plane.height_of(ray.origin) > 0.0;
        let start = if is_from_hidden_side { plane.crossing(ray).unwrap_or(0.0) } else { 0.0 };
        if start > 0.0 && chunk.shape().distance_within(ray.at(start), 0.0).is_some() {
            return Some((start, plane.normal));
        }

        let (further, normal) = chunk.surface.cast(Ray { origin: ray.at(start), ..ray })?;
        let distance = start + further;
        let is_visible = plane.height_of(ray.at(distance)) <= 0.0;
        if is_visible { Some((distance, normal)) } else { None }
    }
}

fn to_asset_frame(ray: Ray, pose: Pose) -> Ray {
    Ray { origin: pose.to_asset(ray.origin), direction: pose.turn_to_asset(ray.direction) }
}

#[cfg(test)]
mod tests {
    use blastlab_geometry::Plane;
    use glam::dvec3;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::render::tests::outcome_of;

    #[test]
    fn a_ray_passes_through_what_is_cut_away_and_meets_the_cut() {
        let outcome = outcome_of("wall", 0.1);
        let mut picture = Picture::at_start(&outcome, None, [4, 3], true);
        picture.clip_plane = Some(Plane::through(DVec3::X * 0.7, DVec3::X));
        let picked_point = |origin: DVec3, direction: DVec3| {
            picture.pick(Ray { origin, direction }).map(|pick| pick.point)
        };

        let on_cap = picked_point(dvec3(9.0, 0.0, 1.0), DVec3::NEG_X).unwrap();
        assert!(on_cap.abs_diff_eq(dvec3(0.7, 0.0, 1.0), 1e-9));
        assert_eq!(picked_point(dvec3(1.0, -5.0, 1.0), DVec3::Y), None);
        assert!(picked_point(dvec3(0.0, -5.0, 1.0), DVec3::Y).unwrap().y < -0.1);
    }

    /// Casts the ray at every chunk, with no culling.
    fn nearest_by_brute_force(picture: &Picture, ray: Ray) -> Option<ChunkId> {
        let hit = |chunk: ChunkId| {
            let local_ray = to_asset_frame(ray, picture.pose_of(chunk));
            let (distance, _) = picture.asset.chunk(chunk).surface.cast(local_ray)?;
            Some((distance, chunk))
        };
        let (_, chunk) =
            picture.asset.support_ids().filter_map(hit).min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        Some(chunk)
    }

    #[test]
    fn a_ray_picks_the_nearest_of_all_chunks_in_a_broken_and_exploded_wall() {
        let outcome = outcome_of("wall", 3.0);
        assert!(outcome.end().pieces > 5);
        let [_, mut picture] = Picture::of_outcome(&outcome, 1.0, [4, 3], true);

        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut random_offset =
            |reach: f64| DVec3::from(std::array::from_fn(|_| random.random_range(-reach..reach)));
        let mut hits = 0;
        for explosion in [0.0, 0.5].repeat(100) {
            picture.explosion = explosion;
            let origin = random_offset(9.0);
            let target = picture.bounds().center() + random_offset(1.5);
            let ray = Ray { origin, direction: (target - origin).normalize() };

            let nearest = nearest_by_brute_force(&picture, ray);
            assert_eq!(picture.pick(ray).map(|pick| pick.chunk), nearest);
            hits += usize::from(nearest.is_some());
        }
        assert!((50..200).contains(&hits), "{hits}");
    }
}
