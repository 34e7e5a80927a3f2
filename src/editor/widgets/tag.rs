//! Short labels that are painted over the 3D view.

use egui::{Align2, Color32, Pos2, Rect, Ui, vec2};

use crate::editor::theme::{self, palette};

/// A short text on a translucent backing.
pub(in crate::editor) struct ViewportLabel {
    pub text: String,
    /// The screen position of the text's anchor.
    pub position: Pos2,
    /// Which point of the text is its anchor.
    pub align: Align2,
    /// The colour of the text.
    pub color: Color32,
    pub opacity: f32,
}

impl ViewportLabel {
    pub fn centered(ui: &Ui, place: Pos2, text: String) -> Self {
        Self {
            text,
            position: place,
            align: Align2::CENTER_CENTER,
            color: palette(ui).text,
            opacity: 1.0,
        }
    }

    /// Paints the tag and returns its rectangle, unless it would overlap one that is `taken`.
    pub fn paint(self, ui: &Ui, taken: &[Rect]) -> Option<Rect> {
        let ink = self.color.gamma_multiply(self.opacity);
        let galley = ui.painter().layout_no_wrap(self.text, theme::bold(10.5), ink);
        let text_rect = self.align.anchor_size(self.position, galley.size());
        let backing = text_rect.expand2(vec2(4.0, 1.0));
        if taken.iter().any(|other| other.intersects(backing)) {
            return None;
        }

        ui.painter().rect_filled(backing, 4.0, palette(ui).bar.gamma_multiply(0.85 * self.opacity));
        ui.painter().galley(text_rect.min, galley, ink);
        Some(backing)
    }
}
