//! What the engine treats as one object.

use std::borrow::Cow;

use blastlab_geometry::ChunkId;
use glam::DVec3;

use crate::sim::{PieceId, Pose, pieces::Pieces, world::World};

/// One loose piece, or all of the anchored ones: to the engine the world joins those as a chunk would.
#[derive(Clone)]
pub(super) struct Actor(Vec<PieceId>);

impl Actor {
    /// It has no pieces if nothing is anchored.
    pub fn standing(pieces: &Pieces) -> Self {
        Self(pieces.iter().filter(|(_, piece)| piece.anchored).map(|(id, _)| id).collect())
    }

    pub fn of<'a>(pieces: &Pieces, piece: PieceId, standing: &'a Self) -> Cow<'a, Self> {
        if pieces.get(piece).anchored {
            Cow::Borrowed(standing)
        } else {
            Cow::Owned(Self(vec![piece]))
        }
    }

    pub fn all(pieces: &Pieces) -> impl Iterator<Item = Self> {
        let loose =
            pieces.iter().filter(|(_, piece)| !piece.anchored).map(|(id, _)| Self(vec![id]));
        Some(Self::standing(pieces)).filter(|it| !it.0.is_empty()).into_iter().chain(loose)
    }

    pub fn pose(&self, world: &World) -> Pose {
        world.bodies.pose(self.0[0])
    }

    pub fn chunks(&self, world: &World) -> impl Iterator<Item = ChunkId> {
        self.0.iter().flat_map(|&piece| world.pieces.get(piece).chunks.iter().copied())
    }

    /// Whether any of it is within `reach` of a point of the world.
    pub fn is_within(&self, world: &World, point: DVec3, reach: f64) -> bool {
        self.0.iter().any(|&piece| world.nearest_of(piece, point).0 <= reach)
    }

    /// The chunk whose centre is nearest to a point in the asset's frame.
    pub fn nearest_center(&self, world: &World, point: DVec3) -> ChunkId {
        let distance =
            |chunk: &ChunkId| world.model.asset.node_center(*chunk).distance_squared(point);
        let nearest = self.chunks(world).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(world.pieces.get(self.0[0]).chunks[0])
    }

    /// From the nearest centre, on to whichever side of that chunk's nearest bond a point of the world is on.
    pub fn nearest_node(&self, world: &World, point: DVec3) -> ChunkId {
        let point = self.pose(world).to_asset(point);
        let nearest = self.nearest_center(world, point);
        let bonds =
            world.bonds.of_chunk(&world.model, nearest).map(|id| world.model.asset.bond(id));
        let bond = (bonds.filter(|bond| bond.other.is_some())).min_by(|a, b| {
            a.centroid.distance_squared(point).total_cmp(&b.centroid.distance_squared(point))
        });
        let side = bond.and_then(|it| {
            if (point - it.centroid).dot(it.normal) < 0.0 { Some(it.chunk) } else { it.other }
        });
        side.unwrap_or(nearest)
    }
}
