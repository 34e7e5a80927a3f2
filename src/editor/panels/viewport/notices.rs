//! Says when the 3D view does not show what the documents say.

use egui::{Align, Frame, Layout, Margin, Rect, Stroke, Ui, UiBuilder, vec2};

use super::Desk;
use crate::editor::theme::palette;

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, view: Rect) {
    let (preview, palette) = (desk.preview, palette(ui));
    let stand_in =
        desk.workspace.material(desk.view.material).filter(|_| !preview.missing.is_empty());
    let (text, color) = if let Some(cause) = &preview.obstacle {
        // What is on show is an older run.
        ui.painter().rect_filled(view, 0.0, palette.well.gamma_multiply(0.6));
        (format!("The preview cannot run. {cause}."), palette.error)
    } else if let Some(cause) = &preview.failure {
        (cause.clone(), palette.error)
    } else if let Some(material) = stand_in {
        let missing = preview.missing.join(" or ");
        (
            format!("This library has no {missing}, so the selected {} stands in.", material.name),
            palette.warning,
        )
    } else if let Err(cause) = desk.graphics {
        (cause.clone(), palette.error)
    } else if preview.shown.is_none() {
        ("Fracturing the asset…".to_owned(), palette.line)
    } else {
        return;
    };

    // In the corner, where it hides nothing but sky.
    let width = (view.width() * 0.45).min(280.0);
    let place = Rect::from_min_size(view.right_top() + vec2(-width - 8.0, 8.0), vec2(width, 100.0));
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::top_down(Align::Min)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    let card = Frame::new().fill(palette.panel).stroke(Stroke::new(1.0, color)).corner_radius(6);
    card.inner_margin(Margin::same(6)).show(&mut ui, |ui| {
        ui.take_available_width();
        ui.label(text);
    });
}
