//! The masonry pattern: level courses of bricks in running bond.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{Bounds, Solid};

/// A brick's length, and its greatest depth, as a multiple of its height.
const LENGTH: f64 = 2.2;
/// How far the seed may shift a course from an exact half lap, in brick lengths.
const STAGGER: f64 = 0.12;

/// Fills `wall` with bricks of about this volume, along its longer level side, and `stretch` times
/// as long as usual. The courses and joints are those of the `building` that it is in.
pub(super) fn lay(
    building: Bounds,
    wall: Bounds,
    volume: f64,
    stretch: f64,
    seed: u64,
) -> Vec<Solid> {
    let along = usize::from(wall.size().y > wall.size().x);
    let height = (volume / (LENGTH * LENGTH)).cbrt();
    let length = LENGTH * height * stretch;
    let leaves = divided(wall, 1 - along, LENGTH * height);

    let mut bricks = Vec::new();
    let levels = divided(building, 2, height).into_iter();
    let levels = levels.map(|level| level.map(|z| z.clamp(wall.min.z, wall.max.z)));
    for (course, level) in (0_u64..).zip(levels).filter(|(_, [bed, top])| bed < top) {
        let shift =
            Pcg64::seed_from_u64(seed ^ course.rotate_left(32)).random_range(-STAGGER..STAGGER);
        let start = building.min[along] + length * (0.5 * (course % 2) as f64 + shift);
        let joints = (-1..).map(|place| start + length * f64::from(place));
        let spans = joints.clone().zip(joints.skip(1)).take_while(|it| it.0 < wall.max[along]);
        for span in spans.filter(|it| it.1 > wall.min[along]) {
            for leaf in &leaves {
                let [min, max] = [(span.0, 0), (span.1, 1)].map(|(joint, side)| {
                    let mut corner = DVec3::splat(leaf[side]).with_z(level[side]);
                    corner[along] = joint.clamp(wall.min[along], wall.max[along]);
                    corner
                });
                bricks.push(Solid::cuboid(Bounds { min, max }));
            }
        }
    }
    bricks
}

/// How large a whole brick must be for a wall of this thickness to hold `volume` of it.
pub(super) fn uncut_volume(volume: f64, thickness: f64) -> f64 {
    let height = (volume / (LENGTH * thickness)).sqrt();
    volume.max(LENGTH * LENGTH * height * height * height)
}

/// The equal stretches, of about `size`, that fill `wall` along an axis.
fn divided(wall: Bounds, axis: usize, size: f64) -> Vec<[f64; 2]> {
    let count = (wall.size()[axis] / size).round().max(1.0);
    let end = |number: usize| wall.min[axis] + wall.size()[axis] * number as f64 / count;
    (0..count as usize).map(|number| [end(number), end(number + 1)]).collect()
}
