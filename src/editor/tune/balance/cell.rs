//! One cell of the table: the hits that were counted, and beside them those that are wanted.

use blastlab_core::{
    document::{HitRange, Hits, Weapon},
    material::Material,
    study::HitCell,
};
use egui::{Align2, Rect, Response, RichText, Sense, StrokeKind, TextEdit, Ui, WidgetInfo, vec2};

use crate::editor::theme::{self, GAP, ROW, palette};

pub(super) const HEIGHT: f32 = ROW + GAP;

/// What a cell shows.
pub(super) struct CellView<'a> {
    pub material: &'a Material,
    pub weapon: &'a Weapon,
    /// One for each asset.
    pub counted: Vec<&'a HitCell>,
    /// False if the counts are from before the latest edit.
    pub is_current: bool,
    /// The material's own target, or else its parent's.
    pub target: Option<HitRange>,
}

impl CellView<'_> {
    fn name(&self) -> String {
        format!("{} against {}", self.material.name, self.weapon.name)
    }

    fn range(&self) -> Option<HitRange> {
        self.counted.iter().map(|cell| cell.tally.range()).reduce(HitRange::joined)
    }

    fn is_met(&self) -> Option<bool> {
        Some(self.target?.includes(self.range()?))
    }

    /// Takes half of the room that is left. Returns whether the count was clicked.
    pub fn count_button(&self, ui: &mut Ui) -> bool {
        let size = vec2(ui.available_width() / 2.0, HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        let Some(range) = self.range() else {
            ui.painter().rect_filled(rect, 4.0, palette(ui).inset);
            return false;
        };

        self.paint_count(ui, rect, range, response.hovered() || response.has_focus());
        let label = format!("{}: {range}", self.name());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, self.is_current, &label));
        response.on_hover_ui(|ui| _ = ui.label(self.details(&label))).clicked() && self.is_current
    }

    fn details(&self, label: &str) -> String {
        let mut lines = vec![label.to_owned()];
        for cell in &self.counted {
            lines.push(format!(
                "    {}: {}, at {} spots",
                cell.scenario,
                cell.observed(),
                cell.tally.spots
            ));
        }
        if self.range().is_some_and(|range| range.most == Hits::Never) {
            lines.push(self.why_never());
        }
        lines.push("Click to play it.".to_owned());
        lines.join("\n")
    }

    fn why_never(&self) -> String {
        let minimum = self.material.min_damage_threshold;
        match self.weapon.force.anywhere().damage() {
            None => "A projectile frees a piece almost at once or never.".to_owned(),
            Some(damage) if damage <= minimum.into() => {
                format!("Its {damage} is not above the minimum threshold of {minimum}.")
            }
            Some(_) => format!(
                "At some chunk's farthest bond it deals no more than the minimum threshold of {minimum}."
            ),
        }
    }

    fn paint_count(&self, ui: &Ui, rect: Rect, range: HitRange, is_lit: bool) {
        let palette = palette(ui);
        // The fewer hits it takes, the more the cell glows.
        let (mut fill, mut ink) = match range.fewest {
            Hits::Count(count) => (
                palette.control.lerp_to_gamma(palette.warning, 0.42 / (count as f32).sqrt()),
                palette.text,
            ),
            Hits::Beyond => (palette.control, palette.text),
            Hits::Never => (palette.inset, palette.weak),
        };
        if is_lit {
            fill = fill.lerp_to_gamma(palette.accent, 0.3);
        }
        if !self.is_current {
            ink = ink.gamma_multiply(0.5);
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4.0, fill);
        if self.is_met() == Some(false) {
            painter.rect_stroke(rect, 4.0, (1.5, palette.error), StrokeKind::Inside);
        }
        let text = short_text(range);
        let size = if text.chars().count() > 6 { 10.5 } else { 12.5 };
        painter.text(rect.center(), Align2::CENTER_CENTER, text, theme::bold(size), ink);
    }

    /// Takes the room that is left. An empty `text` shows the parent's target, if there is one.
    pub fn target_field(&self, ui: &mut Ui, text: &mut String) -> Response {
        let palette = palette(ui);
        let is_empty = text.trim().is_empty();
        let (color, help) = match (text.parse::<HitRange>(), self.is_met()) {
            (Err(cause), _) if !is_empty => (palette.warning, format!("This {cause}.")),
            (_, Some(true)) => (palette.good, "The target is met at every spot.".to_owned()),
            (_, Some(false)) => {
                (palette.error, "The target is missed. Solve finds the values for it.".to_owned())
            }
            _ => (palette.text, "The hits that you want: 4, 3 to 5, or never.".to_owned()),
        };
        let hint = match self.target {
            Some(inherited) => {
                RichText::new(short_text(inherited)).color(color.gamma_multiply(0.6))
            }
            None => RichText::new("want").small().color(palette.weak.gamma_multiply(0.4)),
        };
        let field = TextEdit::singleline(text)
            .text_color(color)
            .align(Align2::CENTER_CENTER)
            .hint_text(hint);
        ui.add_sized(vec2(ui.available_width(), HEIGHT), field)
            .accessible_name(format!("Target of {}", self.name()))
            .on_hover_text(help)
    }
}

/// As in "3–5". It reads back as the same range.
pub(super) fn short_text(range: HitRange) -> String {
    range.to_string().replace(" to ", "–")
}
