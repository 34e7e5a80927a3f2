//! The masonry pattern: level courses of bricks in running bond.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{Bounds, Solid};

/// A brick's length, and its greatest depth, as a multiple of its height.
const LENGTH: f64 = 2.2;
/// How far the seed may shift a course from an exact half lap, in brick lengths.
const STAGGER: f64 = 0.12;

/// Fills `wall` with bricks of about this volume, which are `stretch` times as long as usual. They
/// run along the wall's longer level side. Courses and joints are counted from the bounds of the
/// `building`, so that they line up from one wall to the next.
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
    // A leaf is one layer of bricks in the wall's depth.
    let leaves = divide(wall, 1 - along, LENGTH * height);

    let mut bricks = Vec::new();
    for (course, level) in (0_u64..).zip(divide(building, 2, height)) {
        let [bottom, top] = level.map(|z| z.clamp(wall.min.z, wall.max.z));
        if bottom >= top {
            continue;
        }
        let shift =
            Pcg64::seed_from_u64(seed ^ course.rotate_left(32)).random_range(-STAGGER..STAGGER);
        let first_joint = building.min[along] + length * (0.5 * (course % 2) as f64 + shift);
        let joint = |number: i32| first_joint + length * f64::from(number);

        for number in (-1..).take_while(|&number| joint(number) < wall.max[along]) {
            if joint(number + 1) <= wall.min[along] {
                continue;
            }
            for &[front, back] in &leaves {
                let mut min = DVec3::splat(front).with_z(bottom);
                let mut max = DVec3::splat(back).with_z(top);
                min[along] = joint(number).clamp(wall.min[along], wall.max[along]);
                max[along] = joint(number + 1).clamp(wall.min[along], wall.max[along]);
                bricks.push(Solid::cuboid(Bounds { min, max }));
            }
        }
    }
    bricks
}

/// The volume of a whole brick, of which a wall of this thickness holds `volume`. A wall that is
/// thinner than a brick is deep cuts some of each brick off.
pub(super) fn uncut_volume(volume: f64, thickness: f64) -> f64 {
    let height = (volume / (LENGTH * thickness)).sqrt();
    volume.max(LENGTH * LENGTH * height * height * height)
}

/// Divides `bounds` along an axis into equal ranges of about `size`.
fn divide(bounds: Bounds, axis: usize, size: f64) -> Vec<[f64; 2]> {
    let count = (bounds.size()[axis] / size).round().max(1.0);
    let end = |number: usize| bounds.min[axis] + bounds.size()[axis] * number as f64 / count;
    (0..count as usize).map(|number| [end(number), end(number + 1)]).collect()
}
