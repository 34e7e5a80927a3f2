//! Notices when a piece that no bond holds falls. That breaks no bond, so nothing else reports it.

use blastlab_geometry::{Asset, Bounds, Chunk};
use blastlab_runtime::{Instance, PartId, Piece, PieceBodies, PieceId};
use glam::DVec3;

use crate::sim::model::ObjectModel;

/// A piece has fallen once it has dropped by this share of the width of its own chunks, or of those
/// under it. A piece that only settles into the clearance between their hulls drops half as far.
const FALL: f64 = 0.04;

/// A piece that is loose from the start.
struct UnheldPiece {
    id: PieceId,
    /// The centre of mass, in the asset's frame.
    center: DVec3,
    /// The piece has fallen once its centre is below this height.
    lowest_height: f64,
}

pub(super) struct FallWatch(Vec<UnheldPiece>);

impl FallWatch {
    pub fn new(model: &ObjectModel, instance: &Instance) -> Self {
        // An object without anchors that is thrown or lifted is meant to fall.
        let start = &model.setup.start;
        let is_airborne = start.velocity != DVec3::ZERO || start.pose.translation.z > 0.0;
        if is_airborne && instance.pieces().iter().all(|(_, piece)| !piece.is_fixed) {
            return Self(Vec::new());
        }

        let mut unheld = Vec::new();
        for (id, piece) in instance.pieces().iter() {
            let is_vehicle_body = model.setup.vehicle.is_some() && id == PieceId::MAIN;
            if !piece.is_fixed && !is_vehicle_body {
                let center = piece.mass.center;
                let height = model.setup.start.pose.to_world(center).z;
                let lowest_height = height - FALL * widest_chunk_in_or_under(&model.asset, piece);
                unheld.push(UnheldPiece { id, center, lowest_height });
            }
        }
        Self(unheld)
    }

    /// The part of a piece that has fallen. Once a bond has broken, a fall may be the break's doing,
    /// so this then returns `None`.
    pub fn fallen_part(&self, instance: &Instance, bodies: &dyn PieceBodies) -> Option<PartId> {
        if instance.bonds().broken_count() > 0 {
            return None;
        }
        let has_fallen = |piece: &&UnheldPiece| {
            instance.pose(piece.id, bodies).to_world(piece.center).z < piece.lowest_height
        };
        let fallen = self.0.iter().find(has_fallen)?;
        Some(instance.graph().node(instance.pieces().get(fallen.id).chunks[0]).part)
    }
}

/// The width of the largest chunk whose box reaches into the piece's box or lies under it.
fn widest_chunk_in_or_under(asset: &Asset, piece: &Piece) -> f64 {
    let boxes = piece.chunks.iter().map(|&chunk| asset.chunk(chunk).bounds);
    let own = Bounds::around(boxes.flat_map(|bounds| [bounds.min, bounds.max]));
    let is_in_or_under = |chunk: &&Chunk| {
        chunk.bounds.min.cmplt(own.max).all()
            && chunk.bounds.max.truncate().cmpgt(own.min.truncate()).all()
    };
    asset
        .support_chunks()
        .iter()
        .filter(is_in_or_under)
        .map(Chunk::volume)
        .fold(0.0, f64::max)
        .cbrt()
}
