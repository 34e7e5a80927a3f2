use blastlab_core::sim::{PieceId, Pose};
use blastlab_geometry::{ChunkId, Ray};
use glam::DVec3;

use super::Picture;

/// The place on the asset that a ray meets, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub chunk: ChunkId,
    pub point: DVec3,
    pub normal: DVec3,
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
        let near_the_ray = |chunk: ChunkId| {
            let (pose, sketch) = (self.pose_of(chunk), &self.meshes.chunk_bounds[chunk.index()]);
            let local = if pose == main { in_main } else { seen_from(pose) };
            let offset = sketch.center - local.origin;
            let aside = offset.reject_from_normalized(local.direction).length_squared();
            (aside <= sketch.radius * sketch.radius)
                .then(|| (offset.dot(local.direction) - sketch.radius, chunk))
        };
        let present = self.asset.chunk_ids().filter(|&it| self.frame.has(it));
        let mut candidates: Vec<(f64, ChunkId)> = present.filter_map(near_the_ray).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut nearest, mut pick) = (f64::MAX, None);
        for (least_distance, chunk) in candidates {
            if least_distance > nearest {
                break;
            }
            let pose = self.pose_of(chunk);
            if let Some((distance, normal)) = self.cast(chunk, seen_from(pose))
                && distance < nearest
            {
                let (point, normal) = (ray.at(distance), pose.turn_to_world(normal));
                (nearest, pick) = (distance, Some(Pick { chunk, point, normal }));
            }
        }
        pick
    }

    /// As [`crate::asset::Surface::cast`], for what the cutting plane leaves of a chunk.
    fn cast(&self, chunk: ChunkId, ray: Ray) -> Option<(f64, DVec3)> {
        let chunk = self.asset.chunk(chunk);
        let Some(plane) = self.cut else { return chunk.surface.cast(ray) };
        let start =
            plane.crossing(ray).filter(|_| plane.height_of(ray.origin) > 0.0).unwrap_or(0.0);
        if start > 0.0 && chunk.distance_within(ray.at(start), 0.0).is_some() {
            return Some((start, plane.normal));
        }
        let (further, normal) = chunk.surface.cast(Ray { origin: ray.at(start), ..ray })?;
        (plane.height_of(ray.at(start + further)) <= 0.0).then_some((start + further, normal))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_ray_passes_through_what_is_cut_away_and_meets_the_cut() {
        let outcome = crate::render::tests::outcome_of("wall", 0.1);
        let mut picture = Picture::opening(&outcome, None, [4, 3], true);
        picture.cut = Some(blastlab_geometry::Plane::through(DVec3::X * 0.7, DVec3::X));
        let pick = |origin: DVec3, direction: DVec3| {
            picture.pick(Ray { origin, direction }).map(|it| it.point)
        };
        assert!(
            pick(DVec3::new(9.0, 0.0, 1.0), DVec3::NEG_X)
                .unwrap()
                .abs_diff_eq(DVec3::new(0.7, 0.0, 1.0), 1e-9)
        );
        assert_eq!(pick(DVec3::new(1.0, -5.0, 1.0), DVec3::Y), None);
        assert!(pick(DVec3::new(0.0, -5.0, 1.0), DVec3::Y).unwrap().y < -0.1);
    }

    #[test]
    fn a_ray_picks_the_nearest_of_all_chunks_in_a_broken_and_exploded_wall() {
        let outcome = crate::render::tests::outcome_of("wall", 3.0);
        assert!(outcome.end().pieces > 5);
        let [_, mut picture] = Picture::of_outcome(&outcome, 1.0, [4, 3], true);

        let (random, mut hits) = (&mut rand_pcg::Pcg64::seed_from_u64(1), 0);
        for explosion in [0.0, 0.5].repeat(100) {
            picture.explosion = explosion;
            let mut within =
                |reach: f64| DVec3::from([(); 3].map(|()| random.random_range(-reach..reach)));
            let (origin, target) = (within(9.0), picture.bounds().center() + within(1.5));
            let ray = Ray { origin, direction: (target - origin).normalize() };
            let distance = |chunk: ChunkId| {
                let pose = picture.pose_of(chunk);
                let local = Ray {
                    origin: pose.to_asset(origin),
                    direction: pose.turn_to_asset(ray.direction),
                };
                Some((picture.asset.chunk(chunk).surface.cast(local)?.0, chunk))
            };
            let nearest =
                picture.asset.support_ids().filter_map(distance).min_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(picture.pick(ray).map(|it| it.chunk), nearest.map(|it| it.1));
            hits += usize::from(nearest.is_some());
        }
        assert!((50..200).contains(&hits), "{hits}");
    }
}
