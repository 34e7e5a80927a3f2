//! Says when the 3D view does not show what the documents say.

use std::time::Duration;

use egui::{Align, Color32, Frame, Layout, Margin, ProgressBar, Rect, Stroke, Ui, UiBuilder, vec2};

use super::command::SceneCommand;
use crate::editor::{PanelContext, theme::palette};

struct Notice {
    text: String,
    color: Color32,
    progress: Option<f32>,
    button: Option<(&'static str, SceneCommand)>,
}

/// Where what is on show is an older run.
pub(super) fn dim_if_outdated(ui: &Ui, panel: &PanelContext<'_>, view: Rect) {
    if panel.preview.obstacle.is_some() {
        ui.painter().rect_filled(view, 0.0, palette(ui).well.gamma_multiply(0.6));
    }
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: Rect) {
    let palette = palette(ui);
    if panel.preview.progress().is_some() {
        ui.ctx().request_repaint_after(Duration::from_millis(150));
    }
    let Some(Notice { text, color, progress, button }) = notice(ui, panel) else { return };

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
        if let Some(share) = progress {
            ui.add(ProgressBar::new(share).desired_height(4.0).fill(palette.accent))
                .accessible_name("Progress of the fracturing");
        }
        if let Some((label, command)) = button
            && ui.button(label).clicked()
        {
            panel.send(command);
        }
    });
}

fn notice(ui: &Ui, panel: &PanelContext<'_>) -> Option<Notice> {
    let (preview, palette) = (panel.preview, palette(ui));
    let plain = |text: String, color: Color32| Notice { text, color, progress: None, button: None };
    let cancel = Some(("Cancel", SceneCommand::CancelWork));
    let stand_in = panel
        .workspace
        .material(panel.view.library.material)
        .filter(|_| !preview.missing.is_empty());
    Some(if let Some(name) = &panel.awaited {
        Notice { button: cancel, ..plain(format!("Reading {name}…"), palette.line) }
    } else if preview.obstacle.is_some() && panel.scenario().family.unclear_parts().is_some() {
        Notice {
            button: Some(("Say which is which…", SceneCommand::MatchParts)),
            ..plain("The mesh has other part names than before.".to_owned(), palette.warning)
        }
    } else if let Some(cause) = &preview.obstacle {
        plain(format!("The preview cannot run. {cause}."), palette.error)
    } else if let Some(cause) = &preview.failure {
        Notice {
            button: Some(("Try again", SceneCommand::RunAgain)),
            ..plain(cause.clone(), palette.error)
        }
    } else if let progress @ Some(_) = preview.fracturing() {
        Notice {
            progress,
            button: cancel,
            ..plain("Fracturing the asset…".to_owned(), palette.line)
        }
    } else if let Some(material) = stand_in {
        let missing = preview.missing.join(" or ");
        plain(
            format!("This library has no {missing}, so the selected {} stands in.", material.name),
            palette.warning,
        )
    } else if let Err(cause) = panel.graphics {
        plain(cause.clone(), palette.error)
    } else if preview.shown.is_none() {
        plain("Preparing the asset…".to_owned(), palette.line)
    } else {
        return None;
    })
}
