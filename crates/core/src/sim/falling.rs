//! Notices when something that no bond holds falls, which breaks no bond.

use blastlab_geometry::{Asset, Bounds, Chunk, PartId};
use glam::DVec3;

use super::{PieceId, pieces::Piece, world::World};

/// A piece has fallen once it is lower by this share of the width of its chunks, or of those under
/// it. One that only settles into the clearance between their hulls goes down by half as much.
const FALL: f64 = 0.04;

/// A piece that is loose from the start.
struct Loose {
    id: PieceId,
    /// Its centre of mass, in the asset's frame.
    center: DVec3,
    /// The height of that below which it has fallen.
    lowest: f64,
}

pub(super) struct Unheld(Vec<Loose>);

impl Unheld {
    pub fn in_world(World { model, pieces, driven, .. }: &World) -> Self {
        let loose = pieces.iter().filter(|&(id, piece)| !piece.is_fixed && Some(id) != *driven);
        let watched = |(id, piece): (PieceId, &Piece)| {
            let center = piece.mass.center;
            Loose { id, center, lowest: center.z - FALL * widest_in_or_under(&model.asset, piece) }
        };
        Self(loose.map(watched).collect())
    }

    /// The part of one that has fallen. It is known only while no bond has broken.
    pub fn fallen(&self, World { model, bonds, pieces, bodies, .. }: &World) -> Option<PartId> {
        let has_fallen = |it: &&Loose| bodies.pose(it.id).to_world(it.center).z < it.lowest;
        let loose = self.0.iter().take_while(|_| bonds.broken == 0).find(has_fallen)?;
        Some(model.asset.chunk(pieces.get(loose.id).chunks[0]).part)
    }
}

fn widest_in_or_under(asset: &Asset, piece: &Piece) -> f64 {
    let corners =
        piece.chunks.iter().map(|&it| asset.chunk(it).bounds).flat_map(|it| [it.min, it.max]);
    let own = Bounds::around(corners);
    let is_near = |chunk: &&Chunk| {
        chunk.bounds.min.cmplt(own.max).all()
            && chunk.bounds.max.truncate().cmpgt(own.min.truncate()).all()
    };
    asset.support_chunks().iter().filter(is_near).map(Chunk::volume).fold(0.0, f64::max).cbrt()
}
