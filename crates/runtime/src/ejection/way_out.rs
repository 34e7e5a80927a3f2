//! Finds the shortest way by which a freed chunk can leave the body of its asset.

use std::sync::LazyLock;

use glam::{DVec3, dvec3};

use crate::{ChunkId, DestructibleAsset, Pose, Ray, Transform};

/// A metre through chunks that stay counts as this many more metres, so that a chip comes out of
/// the face that was struck, and not through the wall behind it.
const COST_OF_STAYING_CHUNKS: f64 = 5.0;
/// A way up or down counts as longer by this many chunk widths. What is thrown straight up falls
/// back into its place, so that is only for floors and roofs.
const COST_OF_A_VERTICAL: f64 = 2.0;
/// A chunk is walled in if its best way out leads through staying chunks for this many widths.
const WALLED_IN: f64 = 1.5;
/// Two ways that differ by less than this many widths of staying chunks are equally open.
const EQUALLY_OPEN: f64 = 0.35;
/// A way goes on into a bonded chunk across a gap of up to this many widths.
const WIDEST_GAP: f64 = 0.05;

/// Sixteen level directions, evenly spread. They come from square roots, which are the same on
/// every processor.
pub(super) static LEVEL_DIRECTIONS: LazyLock<Vec<DVec3>> = LazyLock::new(|| {
    let slope = 2.0_f64.sqrt() - 1.0;
    let mut directions = Vec::new();
    for [x, y] in [[0.0, 1.0], [slope, 1.0], [1.0, 1.0], [1.0, slope]] {
        for [x, y] in [[x, y], [-x, -y], [y, -x], [-y, x]] {
            directions.push(dvec3(x, y, 0.0).normalize());
        }
    }
    directions
});

/// A straight way from the centre of a chunk into the open.
#[derive(Clone, Copy, Debug)]
pub(super) struct WayOut {
    /// A unit vector in the world.
    pub direction: DVec3,
    /// In metres.
    pub length: f64,
    /// How much of the length is inside chunks that stay.
    blocked: f64,
}

impl WayOut {
    fn cost(&self) -> f64 {
        self.length + COST_OF_STAYING_CHUNKS * self.blocked
    }
}

/// A support chunk in its place among the others.
pub(super) struct Socket<'a> {
    asset: &'a DestructibleAsset,
    chunk: ChunkId,
    /// False for a bent chunk whose centre lies outside it.
    contains_its_center: bool,
    /// How the chunk and those around it lie in the world.
    to_world: Transform,
    /// True for a chunk that is still in its place, and is not being thrown too.
    stays: &'a dyn Fn(ChunkId) -> bool,
}

impl<'a> Socket<'a> {
    pub fn new(
        asset: &'a DestructibleAsset,
        chunk: ChunkId,
        pose: Pose,
        stays: &'a dyn Fn(ChunkId) -> bool,
    ) -> Self {
        let center = asset.graph().node(chunk).centroid();
        let contains_its_center = asset.shapes().of(chunk).contains(center);
        Self { asset, chunk, contains_its_center, to_world: pose.into(), stays }
    }

    /// The shortest way out. In a wall that is across it, to the side that `heading` points to if
    /// both are open. `None` if the chunk is walled in.
    pub fn way_out(&self, heading: DVec3) -> Option<WayOut> {
        let width = self.asset.graph().width_of(self.chunk);
        let mut best: Option<WayOut> = None;
        let mut least_cost = f64::INFINITY;
        for &direction in LEVEL_DIRECTIONS.iter().chain(&[DVec3::NEG_Z, DVec3::Z]) {
            let surcharge = if direction.z == 0.0 { 0.0 } else { COST_OF_A_VERTICAL * width };
            if let Some(way) = self.follow(direction, least_cost - surcharge) {
                least_cost = way.cost() + surcharge;
                best = Some(way);
            }
        }

        let best = best.filter(|way| way.blocked < WALLED_IN * width)?;
        if best.direction.dot(heading) >= 0.0 {
            return Some(best);
        }
        let opposite = self.follow(-best.direction, f64::INFINITY);
        opposite.filter(|way| way.blocked < best.blocked + EQUALLY_OPEN * width).or(Some(best))
    }

    /// Follows a direction from chunk to bonded chunk until it is in the open. `None` if that costs
    /// `limit` or more, or leads into the ground.
    fn follow(&self, direction: DVec3, limit: f64) -> Option<WayOut> {
        if limit <= 0.0 {
            return None;
        }
        let origin = self.asset.graph().node(self.chunk).centroid();
        let ray = Ray { origin, direction: self.to_world.rotation.inverse() * direction };
        let gap = WIDEST_GAP * self.asset.graph().width_of(self.chunk);

        let own_exit = if self.contains_its_center {
            self.exit_from(self.chunk, ray)
        } else {
            self.span_in(self.chunk, ray).map(|[_, exit]| exit)
        };
        let length = own_exit.map_or(0.0, |exit| exit.max(0.0));
        let mut way = WayOut { direction, length, blocked: 0.0 };
        let mut chunk = self.chunk;
        while way.cost() < limit {
            let mut next: Option<(ChunkId, f64)> = None;
            let end = ray.at(way.length);
            for (_, neighbour) in self.asset.graph().neighbours_of(chunk) {
                // The first test only saves time. Its wider gap leaves room for rounding.
                if !self.asset.shapes().of(neighbour).is_clear_of(end, 1.01 * gap)
                    && let Some([entry, exit]) = self.span_in(neighbour, ray)
                    && entry <= way.length + gap
                    && exit > next.map_or(way.length, |(_, furthest)| furthest)
                {
                    next = Some((neighbour, exit));
                }
            }
            let Some((neighbour, exit)) = next else {
                let is_underground =
                    direction.z < 0.0 && self.to_world.apply(ray.at(way.length + gap)).z < 0.0;
                return if is_underground { None } else { Some(way) };
            };
            if (self.stays)(neighbour) {
                way.blocked += exit - way.length;
            }
            way.length = exit;
            chunk = neighbour;
        }
        None
    }

    /// The distances along `ray` at which it first enters a chunk and last leaves it.
    fn span_in(&self, chunk: ChunkId, ray: Ray) -> Option<[f64; 2]> {
        Some([self.asset.shapes().of(chunk).entry_of(ray)?, self.exit_from(chunk, ray)?])
    }

    /// The distance along the line of `ray` at which it last leaves a chunk.
    fn exit_from(&self, chunk: ChunkId, ray: Ray) -> Option<f64> {
        let shape = self.asset.shapes().of(chunk);
        let beyond = ray.origin.distance(shape.bounds.center()) + shape.bounds.size().length();
        let back = Ray { origin: ray.at(beyond), direction: -ray.direction };
        Some(beyond - shape.entry_of(back)?)
    }
}
