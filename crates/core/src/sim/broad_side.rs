//! Finds the direction from which an asset shows its broad side.

use glam::{DVec2, DVec3};

/// An asset lies flat if its height is less than this share of its least width.
const FLAT: f64 = 0.25;
/// Another direction is preferred to +Y only if the asset is thinner along it by this factor. Rounding
/// would otherwise pick the side of a square pillar or a round tower.
const CLEARLY_THINNER: f64 = 0.98;

/// The level direction along which the `corners` are thinnest, or straight down if they lie flat.
/// Of two opposite directions it is the one nearer to +Y, in which an asset's front is seen.
pub(super) fn direction_through_broad_side(corners: impl Iterator<Item = DVec3>) -> DVec3 {
    let mut footprint = Vec::new();
    let (mut bottom, mut top) = (f64::INFINITY, f64::NEG_INFINITY);
    for corner in corners {
        footprint.push(corner.truncate());
        bottom = bottom.min(corner.z);
        top = top.max(corner.z);
    }
    let hull = convex_hull(footprint);
    let width_along = |direction: DVec2| {
        let heights = || hull.iter().map(|corner| corner.dot(direction));
        heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min)
    };

    // A convex polygon is thinnest at right angles to one of its edges.
    let mut direction = DVec2::Y;
    let mut least_width = CLEARLY_THINNER * width_along(direction);
    for (&from, &to) in hull.iter().zip(hull.iter().cycle().skip(1)) {
        let Some(normal) = (to - from).perp().try_normalize() else { continue };
        let width = width_along(normal);
        if width < least_width {
            direction = normal;
            least_width = width;
        }
    }

    if top - bottom < FLAT * least_width {
        return DVec3::NEG_Z;
    }
    // The trace of X settles a direction that is square to Y.
    let is_from_behind = direction.y + 1e-6 * direction.x < 0.0;
    (if is_from_behind { -direction } else { direction }).extend(0.0)
}

/// The corners of the convex hull in their order round it, by Andrew's monotone chain.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = half_hull(points.iter().copied());
    hull.extend(half_hull(points.iter().rev().copied()));
    hull
}

/// The points at which a string turns left, if it is drawn tight under sorted `points`.
fn half_hull(points: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let mut chain: Vec<DVec2> = Vec::new();
    for point in points {
        while let [.., before, last] = chain[..]
            && (last - before).perp_dot(point - last) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}
