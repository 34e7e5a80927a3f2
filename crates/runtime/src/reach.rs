//! Which bonds each shape of hit reaches, and with what share of its amount.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec3;

use crate::{
    BondId, Bounds, ChunkId, ForceId, Hit, ImpactSpread, Instance, PieceBodies, PieceId, Pose,
    Reach, Shear, Transform, falloff,
};

/// A bond that a hit reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BondFalloff {
    /// An unbroken bond.
    pub bond: BondId,
    /// The share of the hit's amount that arrives there.
    pub falloff: f64,
}

/// The chunk that is nearest to a point.
#[derive(Clone, Copy, Debug)]
pub struct NearestChunk {
    /// The chunk.
    pub chunk: ChunkId,
    /// The distance from the point to the chunk, in metres. It is negative inside the chunk.
    pub distance: f64,
    /// The point in the asset's frame, as the chunk lies now.
    pub local_point: DVec3,
}

/// What a shear's walk does when its next bond is an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkAtAnchor {
    /// The walk ends there.
    Stop,
    /// The world counts as one more chunk, which all anchors lead to. The O3DE engine does this.
    Continue,
}

/// A stop on a shear's walk.
#[derive(Clone, Copy)]
enum WalkNode {
    Chunk(ChunkId),
    World,
}

impl Instance {
    /// The chunk that is nearest to a point of the world, if any is within `range`.
    pub fn nearest_chunk(
        &self,
        point: DVec3,
        range: f64,
        bodies: &dyn PieceBodies,
    ) -> Option<NearestChunk> {
        self.pieces
            .iter()
            .map(|(piece, _)| self.nearest_chunk_in(piece, point, bodies))
            .min_by(|first, second| first.distance.total_cmp(&second.distance))
            .filter(|nearest| nearest.distance <= range)
    }

    /// The chunk of one piece that is nearest to a point of the world.
    pub fn nearest_chunk_in(
        &self,
        piece: PieceId,
        point: DVec3,
        bodies: &dyn PieceBodies,
    ) -> NearestChunk {
        let local_point = self.pose(piece, bodies).to_asset(point);
        let chunks = &self.pieces.get(piece).chunks;
        let shapes = self.asset.shapes();

        let mut nearest = NearestChunk { chunk: chunks[0], distance: f64::MAX, local_point };
        for &chunk in chunks {
            if let Some(distance) = shapes.of(chunk).distance_within(local_point, nearest.distance)
            {
                nearest = NearestChunk { chunk, distance, local_point };
            }
        }
        nearest
    }

    /// The bonds that a hit reaches under the documented rules, each once.
    pub fn bonds_reached_by(&self, hit: &Hit, bodies: &dyn PieceBodies) -> Vec<BondFalloff> {
        match hit {
            Hit::Shear(shear) => {
                let Some(start) = self.nearest_chunk(shear.center, shear.outer_radius, bodies)
                else {
                    return Vec::new();
                };
                // The walk may see a bond from both of its ends.
                let walked = self.shear_walk(shear, start.chunk, WalkAtAnchor::Stop, bodies);
                let by_bond: BTreeMap<BondId, BondFalloff> =
                    walked.into_iter().map(|reached| (reached.bond, reached)).collect();
                by_bond.into_values().collect()
            }
            Hit::ImpactSpread(spread) => {
                match self.nearest_chunk(spread.center, spread.outer_radius, bodies) {
                    Some(start) => self.spread_from(spread, start.chunk),
                    None => Vec::new(),
                }
            }
            Hit::ShockWave(_) | Hit::Capsule(_) | Hit::Triangle(_) => {
                self.bonds_in_shape(hit, bodies)
            }
            Hit::Bullet(_) | Hit::Shell(_) => match self.trace(hit, bodies) {
                Some(gunfire) => self.bonds_under_fire(&gunfire, bodies),
                None => Vec::new(),
            },
        }
    }

    /// The bonds inside a shock wave or a capsule, or those that a triangle cuts.
    pub fn bonds_in_shape(&self, hit: &Hit, bodies: &dyn PieceBodies) -> Vec<BondFalloff> {
        let graph = self.graph();
        let mut reached = Vec::new();
        for (id, piece) in self.pieces.iter() {
            let pose = self.pose(id, bodies);
            let region = region_of(hit, pose);
            let to_world = Transform::from(pose);
            let near =
                piece.chunks.iter().filter(|&&chunk| graph.bond_bounds(chunk).touches(&region));
            for bond in near.flat_map(|&chunk| self.bonds.intact_bonds_from(graph, chunk)) {
                let falloff = match hit {
                    Hit::Triangle(blade) => {
                        let span = graph.span(graph.bond(bond)).map(|end| to_world.apply(end));
                        if blade.cuts(span) { 1.0 } else { 0.0 }
                    }
                    _ => hit.falloff_at(to_world.apply(graph.bond(bond).centroid)),
                };
                if falloff > 0.0 {
                    reached.push(BondFalloff { bond, falloff });
                }
            }
        }
        reached
    }

    /// The share of a hit that reaches the centre of a chunk that is in the world. A triangle counts in full if it
    /// passes between two consecutive children of the chunk.
    pub fn falloff_at_chunk(&self, hit: &Hit, chunk: ChunkId, bodies: &dyn PieceBodies) -> f64 {
        let pose = self.pose(self.pieces.of(chunk), bodies);
        let position_of = |chunk: ChunkId| pose.to_world(self.graph().node_center(chunk));
        match hit {
            Hit::Triangle(blade) => {
                let mut pairs = self.graph().children_of(chunk).array_windows();
                if pairs.any(|pair| blade.cuts(pair.map(position_of))) { 1.0 } else { 0.0 }
            }
            _ => hit.falloff_at(position_of(chunk)),
        }
    }

    /// Walks from chunk to chunk along a shear's direction, always by the bond that lies furthest
    /// ahead. Every bond of a visited chunk is reached, the more the nearer its face is to parallel
    /// with the direction. A bond is listed once for each of its ends that the walk visits.
    pub fn shear_walk(
        &self,
        shear: &Shear,
        start: ChunkId,
        at_anchor: WalkAtAnchor,
        bodies: &dyn PieceBodies,
    ) -> Vec<BondFalloff> {
        let graph = self.graph();
        let pose = self.pose(self.pieces.of(start), bodies);
        let center = pose.to_asset(shear.center);
        let direction = pose.turn_to_asset(shear.direction.normalize());

        let mut reached = Vec::new();
        let mut next = Some(WalkNode::Chunk(start));
        let mut furthest = 0.0;
        while let Some(node) = next.take() {
            let bonds_here: Vec<BondId> = match node {
                WalkNode::Chunk(chunk) => graph.bonds_of(chunk).to_vec(),
                WalkNode::World if at_anchor == WalkAtAnchor::Stop => break,
                WalkNode::World => {
                    graph.bond_ids().filter(|&id| graph.bond(id).other.is_none()).collect()
                }
            };
            for id in bonds_here.into_iter().filter(|&id| self.bonds.is_intact(id)) {
                let bond = graph.bond(id);
                let by_distance =
                    falloff(bond.centroid.distance(center), shear.inner_radius, shear.outer_radius);
                if by_distance > 0.0 {
                    let by_angle = (1.0 - direction.dot(bond.normal).abs()).abs();
                    reached.push(BondFalloff { bond: id, falloff: by_distance * by_angle });
                }

                let ahead = (bond.centroid - center).dot(direction);
                if ahead > furthest {
                    furthest = ahead;
                    next = Some(match node {
                        WalkNode::Chunk(chunk) => {
                            bond.across_from(chunk).map_or(WalkNode::World, WalkNode::Chunk)
                        }
                        WalkNode::World => WalkNode::Chunk(bond.chunk),
                    });
                }
            }
        }
        reached
    }

    /// Spreads an impact breadth first from `start`. It does not pass a bond that gets nothing.
    pub fn spread_from(&self, spread: &ImpactSpread, start: ChunkId) -> Vec<BondFalloff> {
        let graph = self.graph();
        let mut reached = Vec::new();
        let mut seen_bonds = BTreeSet::new();
        let mut seen_chunks = BTreeSet::from([start]);
        let mut queue = VecDeque::from([(start, 0.0)]);
        while let Some((chunk, travelled)) = queue.pop_front() {
            for id in self.bonds.intact_bonds_of(chunk) {
                if !seen_bonds.insert(id) {
                    continue;
                }
                let bond = graph.bond(id);
                let [near, far] = graph.span(bond);
                // The world's side of an anchor counts as a chunk that mirrors the near one.
                let length = near.distance(far) * if bond.other.is_some() { 1.0 } else { 2.0 };
                let falloff = falloff(travelled + length, spread.inner_radius, spread.outer_radius);
                if falloff > 0.0 {
                    reached.push(BondFalloff { bond: id, falloff });
                    if let Some(next) = bond.across_from(chunk)
                        && seen_chunks.insert(next)
                    {
                        queue.push_back((next, travelled + length));
                    }
                }
            }
        }
        reached
    }

    /// Records what a hit has touched, given whether it reached any bond. A hit that reached none
    /// may still have a chunk within its radius, and then it did not miss.
    pub fn record_reach_of(
        &mut self,
        hit: &Hit,
        force: ForceId,
        has_reached_bonds: bool,
        bodies: &dyn PieceBodies,
    ) {
        /// A capsule is probed at the ends of this many equal steps along its axis.
        const CAPSULE_STEPS: u8 = 32;

        if has_reached_bonds {
            self.bonds.record_reach(force, Reach::Bonds);
            return;
        }

        let range = hit.radii().map_or(0.0, |[_, outer_radius]| outer_radius);
        let probes: Vec<DVec3> = match hit {
            Hit::Capsule(capsule) => (0..=CAPSULE_STEPS)
                .map(|step| {
                    capsule.start.lerp(capsule.end, f64::from(step) / f64::from(CAPSULE_STEPS))
                })
                .collect(),
            _ => vec![hit.center()],
        };
        for probe in probes {
            if self.bonds.has_yet_to_reach(force, Reach::Bonds)
                && let Some(nearest) = self.nearest_chunk(probe, range, bodies)
            {
                self.bonds.record_hit(force, nearest.chunk);
            }
        }
    }
}

/// A box round the centroids of all the bonds that a hit can reach in a piece at `pose`. It is in the
/// asset's frame.
fn region_of(hit: &Hit, pose: Pose) -> Bounds {
    /// In metres. It is far more than the rounding of a change of frame.
    const MARGIN: f64 = 1e-3;

    let (ends, radius) = match hit {
        Hit::ShockWave(wave) => ([wave.center; 2], wave.outer_radius),
        Hit::Capsule(capsule) => ([capsule.start, capsule.end], capsule.outer_radius),
        // A triangle cuts the line between two chunks, which may pass far from their bond.
        _ => ([DVec3::ZERO; 2], f64::INFINITY),
    };
    Bounds::around(ends.map(|end| pose.to_asset(end))).grown(radius + MARGIN)
}
