//! One cell of the table: the hits that were counted, and beside them those that are wanted.

use blastlab_core::{
    document::Weapon,
    material::Material,
    report::range_text,
    study::{HitTally, Hits},
};
use egui::{Align2, FontId, Rect, Response, RichText, Sense, TextEdit, Ui, WidgetInfo, vec2};

use crate::editor::theme::{self, GAP, ROW, palette};

pub(super) const HEIGHT: f32 = ROW + 2.0 * GAP;
const TARGET_WIDTH: f32 = 50.0;

pub(super) fn name(material: &Material, weapon: &Weapon) -> String {
    format!("{} against {}", material.name, weapon.name)
}

/// Returns whether the count was clicked. Without a `tally` there is only a blank.
pub(super) fn count_button(ui: &mut Ui, name: &str, tally: Option<&HitTally>) -> bool {
    let size = vec2(ui.available_width() - TARGET_WIDTH - 2.0, HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let Some(tally) = tally else {
        ui.painter().rect_filled(rect, 4.0, palette(ui).inset);
        return false;
    };

    paint_count(ui, rect, tally, response.hovered() || response.has_focus());
    response.widget_info(|| {
        WidgetInfo::labeled(egui::Role::Button, true, format!("{name}: {}", tally.median))
    });
    let spread = match range_text(tally) {
        Some(range) => format!("and {range} by the seed"),
        None => "on every seed".to_owned(),
    };
    response
        .on_hover_text(format!("{name}: {}, {spread}.\nClick to play it.", tally.median))
        .clicked()
}

fn paint_count(ui: &Ui, rect: Rect, tally: &HitTally, is_lit: bool) {
    let palette = palette(ui);
    // The fewer hits it takes, the more the cell glows.
    let (mut fill, ink) = match tally.median {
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

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, fill);
    let start = rect.left_center() + vec2(2.0 * GAP, 0.0);
    let count = painter.text(start, Align2::LEFT_CENTER, tally.median, theme::bold(13.0), ink);
    if let Some(range) = range_text(tally) {
        let short_range = range.replace(" to ", "–").replace("never", "∞");
        let place = count.right_center() + vec2(1.5 * GAP, 1.0);
        painter.text(
            place,
            Align2::LEFT_CENTER,
            short_range,
            FontId::proportional(10.5),
            ink.gamma_multiply(0.75),
        );
    }
}

pub(super) fn target_field(
    ui: &mut Ui,
    name: &str,
    text: &mut String,
    tally: Option<&HitTally>,
) -> Response {
    let palette = palette(ui);
    let (color, help) = match (text.parse::<Hits>(), tally) {
        (Err(cause), _) if !text.trim().is_empty() => {
            (palette.warning, format!("This {cause}, so it does not count."))
        }
        (Ok(target), Some(tally)) if target == tally.median => {
            (palette.good, "The target is met.".to_owned())
        }
        (Ok(_), Some(_)) => {
            (palette.error, "The target is missed. Solve finds the values for it.".to_owned())
        }
        _ => (palette.text, "The hits that you want, or “never”.".to_owned()),
    };
    let field = TextEdit::singleline(text)
        .text_color(color)
        .align(Align2::CENTER_CENTER)
        .hint_text(RichText::new("want").small().color(palette.weak.gamma_multiply(0.4)));
    ui.add_sized(vec2(TARGET_WIDTH, HEIGHT), field)
        .accessible_name(format!("Target of {name}"))
        .on_hover_text(help)
}
