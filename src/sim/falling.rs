//! Notices when something that no bond holds falls, which breaks no bond.

use glam::DVec3;

use super::{PieceId, world::World};
use crate::asset::PartId;

/// A piece has fallen once it is lower by this share of a chunk's width. One that only settles
/// into the clearance between hulls goes down by half as much.
const FALL: f64 = 0.04;

/// The pieces that are loose from the start, each with the place of its centre of mass then.
pub(super) struct Unheld(Vec<(PieceId, DVec3)>);

impl Unheld {
    pub fn in_world(World { model, pieces, .. }: &World) -> Self {
        // A crash may turn a vehicle over.
        let is_vehicle = |id: PieceId| id == PieceId::MAIN && model.setup.front.is_some();
        let loose = pieces.iter().filter(|&(id, piece)| !piece.is_fixed && !is_vehicle(id));
        Self(loose.map(|(id, piece)| (id, piece.mass.center)).collect())
    }

    /// The part of one that has fallen. It is known only while no bond has broken.
    pub fn fallen(&self, World { model, bonds, pieces, bodies, .. }: &World) -> Option<PartId> {
        let least =
            (!self.0.is_empty() && bonds.broken == 0).then(|| FALL * model.asset.chunk_width())?;
        let has_fallen =
            |&&(id, start): &&(PieceId, DVec3)| start.z - bodies.pose(id).to_world(start).z > least;
        let &(id, _) = self.0.iter().find(has_fallen)?;
        Some(model.asset.chunk(pieces.get(id).chunks[0]).part)
    }
}
