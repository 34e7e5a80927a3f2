use blastlab_core::{
    document::Family,
    material::Color,
    sim::{Frame, PieceId},
};
use blastlab_geometry::{Asset, BondId, ChunkId};

/// The colours of the anchors overlay, and what they stand for.
pub(crate) const ANCHOR_COLORS: [(Color, &str); 3] = [
    (Color([56, 150, 230]), "Bonded to the world"),
    (Color([196, 198, 202]), "Held by other chunks"),
    (Color([240, 200, 60]), "Floating"),
];

/// What the colours of the picture mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overlay {
    /// As it would be in the game.
    #[default]
    Look,
    Material,
    Health,
    Stress,
    Load,
    Pieces,
    Bonds,
    Anchors,
    /// Only for vehicles.
    Sections,
}

impl Overlay {
    /// Those of an asset that is no vehicle.
    pub const PLAIN: [Self; 8] = [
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
        match family.front {
            // It has no stress solver.
            _ if family.crumples() => &[Look, Material, Health, Pieces, Bonds, Sections],
            Some(_) => &[Look, Material, Health, Stress, Load, Pieces, Bonds, Anchors, Sections],
            None => &Self::PLAIN,
        }
    }

    /// As the command line names it.
    pub fn by_key(key: &str, family: &Family) -> Option<Self> {
        Self::available(family)
            .iter()
            .copied()
            .find(|it| format!("{it:?}").eq_ignore_ascii_case(key))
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

    /// The number that a chunk is coloured by, from 0 to 1 and beyond.
    pub fn value(self, asset: &Asset, frame: &Frame, chunk: ChunkId) -> Option<f32> {
        let bonds = || asset.bonds_of(chunk).iter().copied();
        let health = |bond: BondId| frame.health[bond.index()];
        let unbroken = || bonds().filter(|&bond| health(bond) > 0.0);
        match self {
            Self::Health => Some(bonds().map(health).sum::<f32>() / bonds().len().max(1) as f32),
            // While a chunk has bonds left, it shows how near those came to breaking.
            Self::Stress => {
                let stress = |bond: BondId| frame.stress[bond.index()];
                let of_all = || bonds().map(stress).fold(0.0, f32::max);
                Some(unbroken().map(stress).reduce(f32::max).unwrap_or_else(of_all))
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
        Color::heat(if matches!(self, Self::Health | Self::Bonds) { 1.0 - value } else { value })
    }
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
