//! What the colours of a picture mean, for the window and for saved images alike.

use blastlab_core::material::{Color, RuleSet};
use blastlab_runtime::PieceId;

use super::{ANCHOR_COLORS, Overlay, Picture, piece_color};

const MAX_MATERIAL_ROWS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Legend {
    /// Rows, each with one or more colour swatches and a label.
    Swatches(Vec<(Vec<Color>, String)>),
    /// The overlay's colour ramp, with labels for its start, middle and end.
    Scale { title: &'static str, labels: [String; 3] },
}

impl Legend {
    /// The legend of the picture's overlay. `material_names` has a name for each part. Returns `None`
    /// for the sections overlay, whose scale depends on the damage.
    pub fn of<'a>(
        picture: &Picture,
        material_names: impl Iterator<Item = &'a str>,
        rules: RuleSet,
    ) -> Option<Self> {
        let legend = match picture.overlay {
            Overlay::Look | Overlay::Material => {
                Self::of_materials(&picture.part_colors, material_names)
            }
            Overlay::Pieces => {
                let other_colors = (1..=3).map(|index| piece_color(PieceId::at(index))).collect();
                let other_count = picture.frame.totals.pieces.saturating_sub(1);
                Self::Swatches(vec![
                    (vec![piece_color(PieceId::MAIN)], "The main piece".to_owned()),
                    (other_colors, format!("Other pieces: {other_count}")),
                ])
            }
            Overlay::Anchors => Self::Swatches(
                ANCHOR_COLORS.map(|(color, label)| (vec![color], label.to_owned())).into(),
            ),
            Overlay::Health => Self::percent_scale("Mean health of a chunk's bonds", "100%"),
            Overlay::Stress => {
                Self::percent_scale("Highest stress so far, of the limit", "100%: breaks")
            }
            Overlay::Load => {
                let [title, top_label] = rules.load_legend();
                Self::percent_scale(title, top_label)
            }
            Overlay::Bonds => Self::percent_scale("Bond health; thick bonds are anchors", "100%"),
            Overlay::Sections => return None,
        };
        Some(legend)
    }

    fn of_materials<'a>(colors: &[Color], names: impl Iterator<Item = &'a str>) -> Self {
        let mut rows = Vec::new();
        for (&color, name) in colors.iter().zip(names) {
            let row = (vec![color], name.to_owned());
            if rows.len() < MAX_MATERIAL_ROWS && !rows.contains(&row) {
                rows.push(row);
            }
        }
        Self::Swatches(rows)
    }

    fn percent_scale(title: &'static str, top_label: &str) -> Self {
        Self::Scale { title, labels: ["0", "50%", top_label].map(str::to_owned) }
    }
}
