//! The overlays: the ways to colour an asset, such as by material, health or stress.

use blastlab_core::{document::Family, material::Color, sim::Frame};
use blastlab_geometry::Asset;
use blastlab_runtime::{BondId, ChunkId, PieceId};
use strum::EnumString;

pub(super) const ANCHORED_COLOR: Color = Color([56, 150, 230]);
/// The colour of chunks that an overlay has nothing to say about.
pub(super) const NEUTRAL_COLOR: Color = Color([196, 198, 202]);
pub(super) const FLOATING_COLOR: Color = Color([240, 200, 60]);

/// The colours of the anchors overlay, with their labels in the legend.
pub(crate) const ANCHOR_COLORS: [(Color, &str); 3] = [
    (ANCHORED_COLOR, "Bonded to the world"),
    (NEUTRAL_COLOR, "Held by other chunks"),
    (FLOATING_COLOR, "Floating"),
];

/// What the colours of the picture mean. The variants' names are the values of `render --overlay`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Overlay {
    /// The asset with its textures, as it would look in the game.
    #[default]
    Look,
    /// Each part in the flat colour of its material.
    Material,
    /// The mean health of each chunk's bonds.
    Health,
    /// The highest stress that each chunk's bonds have had, as a share of what would break them.
    Stress,
    /// The highest sustained load on each chunk's bonds, as a share of what would harm them.
    Load,
    /// A colour for each piece.
    Pieces,
    /// A line for each bond, coloured by its health.
    Bonds,
    /// Which chunks are anchored, held by others, or floating.
    Anchors,
    /// The damage in each of a vehicle's sections.
    Sections,
}

impl Overlay {
    /// The overlays of an asset that is not a vehicle.
    pub const FOR_STRUCTURES: [Self; 8] = [
        Self::Look,
        Self::Material,
        Self::Health,
        Self::Stress,
        Self::Load,
        Self::Pieces,
        Self::Bonds,
        Self::Anchors,
    ];

    /// The overlays that an asset can be shown with.
    pub fn available(family: &Family) -> &'static [Self] {
        use Overlay::{Anchors, Bonds, Health, Load, Look, Material, Pieces, Sections, Stress};
        if family.crumples() {
            // A crumpling body has no stress solver and no anchors.
            &[Look, Material, Health, Pieces, Bonds, Sections]
        } else if family.front.is_some() {
            &[Look, Material, Health, Stress, Load, Pieces, Bonds, Anchors, Sections]
        } else {
            &Self::FOR_STRUCTURES
        }
    }

    /// The overlay that the command line calls `key`, if this family can be shown with it.
    pub fn by_key(key: &str, family: &Family) -> Option<Self> {
        key.parse().ok().filter(|overlay| Self::available(family).contains(overlay))
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Look => "Look",
            Self::Material => "Material",
            Self::Health => "Health",
            Self::Stress => "Stress",
            Self::Load => "Load",
            Self::Pieces => "Pieces",
            Self::Bonds => "Bond graph",
            Self::Anchors => "Anchors",
            Self::Sections => "Sections",
        }
    }

    /// A chunk's value on this overlay's scale from 0 to 1, which it may exceed. `None` if the overlay
    /// does not colour chunks by their bonds.
    pub fn value(self, asset: &Asset, frame: &Frame, chunk: ChunkId) -> Option<f32> {
        let bonds = || asset.bonds_of(chunk).iter().copied();
        let health = |bond: BondId| frame.health[bond.index()];
        let unbroken = || bonds().filter(|&bond| health(bond) > 0.0);
        match self {
            Self::Health => Some(bonds().map(health).sum::<f32>() / bonds().len().max(1) as f32),
            // Broken bonds count only when a chunk has no others left.
            Self::Stress => {
                let stress = |bond: BondId| frame.stress[bond.index()];
                let highest_of_all = || bonds().map(stress).fold(0.0, f32::max);
                Some(unbroken().map(stress).reduce(f32::max).unwrap_or_else(highest_of_all))
            }
            Self::Load => Some(unbroken().map(|bond| frame.load_share(bond)).fold(0.0, f32::max)),
            Self::Look
            | Self::Material
            | Self::Pieces
            | Self::Bonds
            | Self::Anchors
            | Self::Sections => None,
        }
    }

    /// The colour of a value on this overlay's scale. Yellow always means trouble.
    pub fn color_of(self, value: f32) -> Color {
        let high_is_good = matches!(self, Self::Health | Self::Bonds);
        Color::heat(if high_is_good { 1.0 - value } else { value })
    }
}

/// The colour of a piece in the pieces overlay. The main piece is grey; the others cycle through a palette.
pub(crate) fn piece_color(piece: PieceId) -> Color {
    if piece == PieceId::MAIN {
        return Color([176, 178, 182]);
    }
    // The palette's tenth colour is a grey.
    let palette = &colorous::TABLEAU10[..9];
    Color(palette[(piece.index() - 1) % palette.len()].into_array())
}
