//! Actors: what the engine treats as one body.

use std::borrow::Cow;

use blastlab_runtime::{ChunkId, Instance, PieceBodies, PieceId, Pieces};
use glam::DVec3;

/// One loose piece, or all of the anchored pieces together. To the engine the world joins those as
/// a chunk would.
#[derive(Clone)]
pub(super) struct Actor {
    pieces: Vec<PieceId>,
}

impl Actor {
    /// The actor of the anchored pieces. It is empty if nothing is anchored.
    pub fn standing(pieces: &Pieces) -> Self {
        Self {
            pieces: pieces
                .iter()
                .filter(|(_, piece)| piece.is_anchored)
                .map(|(id, _)| id)
                .collect(),
        }
    }

    /// The actor that `piece` is in.
    pub fn of<'a>(pieces: &Pieces, piece: PieceId, standing: &'a Self) -> Cow<'a, Self> {
        if pieces.get(piece).is_anchored {
            Cow::Borrowed(standing)
        } else {
            Cow::Owned(Self { pieces: vec![piece] })
        }
    }

    /// Every actor that is not empty, the standing one first.
    pub fn all(pieces: &Pieces) -> impl Iterator<Item = Self> {
        let loose = pieces
            .iter()
            .filter(|(_, piece)| !piece.is_anchored)
            .map(|(id, _)| Self { pieces: vec![id] });
        std::iter::once(Self::standing(pieces))
            .chain(loose)
            .filter(|actor| !actor.pieces.is_empty())
    }

    pub fn chunks(&self, instance: &Instance) -> impl Iterator<Item = ChunkId> {
        self.pieces.iter().flat_map(|&piece| instance.pieces().get(piece).chunks.iter().copied())
    }

    /// The actor's only chunk, if that has no unbroken bonds either.
    ///
    /// Pieces split only after all damage calls, so a chunk with no bonds may still be in a larger actor.
    pub fn single_chunk(&self, instance: &Instance) -> Option<ChunkId> {
        let mut chunks = self.chunks(instance);
        let first = chunks.next()?;
        if chunks.next().is_none() && instance.bonds().intact_count(first) == 0 {
            Some(first)
        } else {
            None
        }
    }

    /// True if any chunk of the actor is within `range` of a point of the world.
    pub fn is_within(
        &self,
        instance: &Instance,
        point: DVec3,
        range: f64,
        bodies: &dyn PieceBodies,
    ) -> bool {
        self.pieces
            .iter()
            .any(|&piece| instance.nearest_chunk_in(piece, point, bodies).distance <= range)
    }

    /// The chunk whose centre is nearest to a point in the asset's frame.
    pub fn chunk_with_nearest_center(&self, instance: &Instance, point: DVec3) -> ChunkId {
        let distance =
            |&chunk: &ChunkId| instance.graph().node_center(chunk).distance_squared(point);
        let nearest = self
            .chunks(instance)
            .min_by(|first, second| distance(first).total_cmp(&distance(second)));
        nearest.unwrap_or(instance.pieces().get(self.pieces[0]).chunks[0])
    }

    /// The chunk that Blast takes a point of the world to be in. It starts from the nearest centre,
    /// finds that chunk's nearest bond, and picks the chunk on the point's side of that bond.
    pub fn chunk_at(&self, instance: &Instance, point: DVec3, bodies: &dyn PieceBodies) -> ChunkId {
        let point = instance.pose(self.pieces[0], bodies).to_asset(point);
        let nearest = self.chunk_with_nearest_center(instance, point);

        let bonds =
            instance.bonds().intact_bonds_of(nearest).map(|bond| instance.graph().bond(bond));
        let nearest_bond = bonds.filter(|bond| bond.other.is_some()).min_by(|first, second| {
            first
                .centroid
                .distance_squared(point)
                .total_cmp(&second.centroid.distance_squared(point))
        });
        match nearest_bond {
            Some(bond) if (point - bond.centroid).dot(bond.normal) < 0.0 => bond.chunk,
            Some(bond) => bond.other.unwrap_or(nearest),
            None => nearest,
        }
    }
}
