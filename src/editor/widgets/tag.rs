use egui::{Align2, Color32, Pos2, Rect, Ui, vec2};

use crate::editor::theme::{self, palette};

/// A word on a backing, over the 3D view.
pub(in crate::editor) struct Tag {
    pub text: String,
    pub place: Pos2,
    pub align: Align2,
    pub ink: Color32,
    pub opacity: f32,
}

impl Tag {
    pub fn centered(ui: &Ui, place: Pos2, text: String) -> Self {
        Self { text, place, align: Align2::CENTER_CENTER, ink: palette(ui).text, opacity: 1.0 }
    }

    /// Returns the room that it takes. It is left out if it would cover any that is `taken`.
    pub fn paint(self, ui: &Ui, taken: &[Rect]) -> Option<Rect> {
        let ink = self.ink.gamma_multiply(self.opacity);
        let text = ui.painter().layout_no_wrap(self.text, theme::bold(10.5), ink);
        let place = self.align.anchor_size(self.place, text.size());
        let backing = place.expand2(vec2(4.0, 1.0));
        taken.iter().all(|other| !other.intersects(backing)).then(|| {
            ui.painter().rect_filled(
                backing,
                4.0,
                palette(ui).bar.gamma_multiply(0.85 * self.opacity),
            );
            ui.painter().galley(place.min, text, ink);
            backing
        })
    }
}
