//! The objects that a run starts from, and the checks that need their fractured assets.

use std::sync::Arc;

use blastlab_geometry::{Asset, Chunk};
use blastlab_runtime::{Bounds, Pose};
use glam::DVec3;
use rapier3d::{math::Pose as ShapePose, parry::query};

use super::Setup;
use crate::document::{Flaw, Scenario};

/// Objects may reach this far into each other, in metres. Walls that are set end to end by eye do.
const ALLOWED_OVERLAP: f32 = 0.01;

/// One object, ready to be run. Copies share their asset.
#[derive(Clone)]
pub struct PlacedAsset {
    pub asset: Arc<Asset>,
    pub setup: Setup,
}

impl PlacedAsset {
    /// The box in the world round the object at the start.
    pub fn bounds(&self) -> Bounds {
        self.asset.bounds().to_world(self.setup.start.pose)
    }

    /// The support chunks that reach into `region` of the world, each with its box there.
    fn chunks_in(&self, region: &Bounds) -> Vec<(&Chunk, Bounds)> {
        let pose = self.setup.start.pose;
        let chunks = self.asset.support_chunks().iter();
        let placed = chunks.map(|chunk| (chunk, chunk.bounds.to_world(pose)));
        placed.filter(|(_, bounds)| bounds.touches(region)).collect()
    }
}

/// Refuses objects that start inside each other, which the physics would blow apart, and an anchored
/// object with a velocity. `objects` are those of `scenario`.
pub fn check_placements(scenario: &Scenario, objects: &[PlacedAsset]) -> Result<(), Flaw> {
    let title_of = |index: usize| scenario.objects[index].title();
    let boxes = Vec::from_iter(objects.iter().map(PlacedAsset::bounds));
    for (index, object) in objects.iter().enumerate() {
        if object.setup.start.velocity != DVec3::ZERO && object.asset.anchor_count() > 0 {
            let cause = format!(
                "{} is anchored, so it cannot move; remove its anchors or its velocity",
                title_of(index)
            );
            return Err(scenario.in_object(index, Flaw::at("velocity", cause)));
        }

        for (earlier_index, earlier) in objects[..index].iter().enumerate() {
            let is_all_scenery = object.setup.is_scenery && earlier.setup.is_scenery;
            if is_all_scenery || !boxes[index].touches(&boxes[earlier_index]) {
                continue;
            }
            if let Some(place) = overlap_of(earlier, object) {
                let cause = format!(
                    "{} overlaps {} near ({:.1}, {:.1}, {:.1}); move them apart",
                    title_of(index),
                    title_of(earlier_index),
                    place.x,
                    place.y,
                    place.z
                );
                return Err(scenario.in_object(index, Flaw::at("position", cause)));
            }
        }
    }
    Ok(())
}

/// A point of the world at which the two objects' colliders overlap by more than is allowed.
fn overlap_of(first: &PlacedAsset, second: &PlacedAsset) -> Option<DVec3> {
    let at = |pose: Pose, origin| {
        ShapePose::from_parts(pose.translation + pose.rotation * origin, pose.rotation)
    };
    let second_chunks = second.chunks_in(&first.bounds());
    for (chunk, bounds) in first.chunks_in(&second.bounds()) {
        for (other, _) in second_chunks.iter().filter(|(_, other)| other.touches(&bounds)) {
            for (shape, origin) in chunk.hulls() {
                let pose = at(first.setup.start.pose, *origin);
                for (other_shape, other_origin) in other.hulls() {
                    let other_pose = at(second.setup.start.pose, *other_origin);
                    let contact = query::contact(&pose, &**shape, &other_pose, &**other_shape, 0.0);
                    if let Ok(Some(contact)) = contact
                        && contact.dist < -ALLOWED_OVERLAP
                    {
                        return Some(contact.point1.as_dvec3());
                    }
                }
            }
        }
    }
    None
}
