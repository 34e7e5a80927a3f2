//! What the colours of a picture mean, for the window and for saved images alike.

use blastlab_core::{document::RuleSet, material::Color, sim::PieceId};

use super::{ANCHOR_COLORS, Overlay, Picture, piece_color};

const MOST_MATERIALS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Legend {
    /// Rows of swatches, each with what they stand for.
    Swatches(Vec<(Vec<Color>, String)>),
    /// The overlay's colours, with labels for their start, middle and end.
    Scale { title: &'static str, labels: [String; 3] },
}

impl Legend {
    /// `materials` are the names of the picture's. The sections have a scale of their own, and get `None`.
    pub fn of<'a>(
        picture: &Picture,
        materials: impl Iterator<Item = &'a str>,
        rules: RuleSet,
    ) -> Option<Self> {
        let scale = |[title, top]: [&'static str; 2]| Self::Scale {
            title,
            labels: ["0", "50%", top].map(str::to_owned),
        };
        Some(match picture.overlay {
            Overlay::Look | Overlay::Material => {
                let mut rows = Vec::new();
                for (&color, name) in picture.materials.iter().zip(materials) {
                    let row = (vec![color], name.to_owned());
                    if rows.len() < MOST_MATERIALS && !rows.contains(&row) {
                        rows.push(row);
                    }
                }
                Self::Swatches(rows)
            }
            Overlay::Pieces => Self::Swatches(vec![
                (vec![piece_color(PieceId::MAIN)], "The main piece".to_owned()),
                (
                    (1..=3).map(|index| piece_color(PieceId::at(index))).collect(),
                    format!("Other pieces: {}", picture.frame.totals.pieces.saturating_sub(1)),
                ),
            ]),
            Overlay::Anchors => Self::Swatches(
                ANCHOR_COLORS.map(|(color, text)| (vec![color], text.to_owned())).into(),
            ),
            Overlay::Health => scale(["Mean health of a chunk's bonds", "100%"]),
            Overlay::Stress => scale(["Highest stress so far, of the limit", "100%: breaks"]),
            Overlay::Load => scale(rules.load_legend()),
            Overlay::Bonds => scale(["Bond health; thick bonds are anchors", "100%"]),
            Overlay::Sections => return None,
        })
    }
}
