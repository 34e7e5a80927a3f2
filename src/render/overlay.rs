use serde::{Deserialize, Serialize};

use crate::{
    asset::{Asset, ChunkId},
    material::Color,
    sim::{Frame, PieceId},
};

/// What the colours of the picture mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Overlay {
    #[default]
    Material,
    Health,
    Stress,
    Load,
    Pieces,
    Bonds,
}

impl Overlay {
    pub const ALL: [Self; 6] =
        [Self::Material, Self::Health, Self::Stress, Self::Load, Self::Pieces, Self::Bonds];

    pub fn label(self) -> &'static str {
        match self {
            Self::Material => "Material",
            Self::Health => "Health",
            Self::Stress => "Stress",
            Self::Load => "Load",
            Self::Pieces => "Pieces",
            Self::Bonds => "Bond graph",
        }
    }

    /// The number that a chunk is coloured by, from 0 to 1 and beyond.
    pub fn value(self, asset: &Asset, frame: &Frame, chunk: ChunkId) -> Option<f32> {
        let bonds = asset.bonds_of(chunk).iter().map(|bond| bond.index());
        match self {
            Self::Health => {
                let count = bonds.len().max(1) as f32;
                Some(bonds.map(|bond| frame.health[bond]).sum::<f32>() / count)
            }
            Self::Stress => Some(bonds.map(|bond| frame.stress[bond]).fold(0.0, f32::max)),
            Self::Load => {
                let unbroken = bonds.filter(|&bond| frame.health[bond] > 0.0);
                Some(unbroken.map(|bond| frame.load[bond]).fold(0.0, f32::max))
            }
            Self::Material | Self::Pieces | Self::Bonds => None,
        }
    }

    /// The colour of a value on this overlay's scale. Yellow always means trouble.
    pub fn color_of(self, value: f32) -> Color {
        heat(if matches!(self, Self::Health | Self::Bonds) { 1.0 - value } else { value })
    }

    /// `materials` has the colour of each part.
    pub(super) fn chunk_color(
        self,
        asset: &Asset,
        frame: &Frame,
        chunk: ChunkId,
        materials: &[Color],
    ) -> Color {
        match (self, self.value(asset, frame, chunk)) {
            (_, Some(value)) => self.color_of(value),
            (Self::Pieces, _) => piece_color(frame.piece_of[chunk.index()]),
            (Self::Bonds, _) => Color([74, 78, 86]),
            _ => materials[asset.chunk(chunk).part.index()],
        }
    }
}

/// Viridis, which reads alike with any colour vision, less the end that is too dark to shade.
fn heat(share: f32) -> Color {
    Color(
        colorous::VIRIDIS
            .eval_continuous(0.25 + 0.75 * f64::from(share.clamp(0.0, 1.0)))
            .into_array(),
    )
}

/// The piece that the asset started as is grey. The others take turns at a palette.
pub(crate) fn piece_color(piece: PieceId) -> Color {
    let palette = &colorous::TABLEAU10[..9];
    Color(
        piece
            .index()
            .checked_sub(1)
            .map_or([176, 178, 182], |it| palette[it % palette.len()].into_array()),
    )
}
