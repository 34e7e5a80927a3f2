//! Says when the 3D view does not show what the documents say.

use std::time::Duration;

use egui::{Align, Color32, Frame, Layout, Margin, ProgressBar, Rect, Stroke, Ui, UiBuilder, vec2};

use super::ViewportInputs;
use crate::editor::{
    author::{files::FileCommand, scenario::ScenarioCommand},
    preview::run::{PreviewCommand, RunFailure},
    shell::{Command, PanelContext},
    theme::palette,
};

struct Notice {
    text: String,
    /// The colour of the card's edge.
    color: Color32,
    progress: Option<f32>,
    button: Option<(&'static str, Command)>,
}

impl Notice {
    fn new(text: impl ToString, color: Color32) -> Self {
        Self { text: text.to_string(), color, progress: None, button: None }
    }

    fn with_button(self, label: &'static str, command: impl Into<Command>) -> Self {
        Self { button: Some((label, command.into())), ..self }
    }
}

pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    inputs: &ViewportInputs<'_>,
    view: Rect,
) {
    // Fracturing does not wake the window, so its progress is polled.
    if panel.preview.progress().is_some() {
        ui.ctx().request_repaint_after(Duration::from_millis(150));
    }
    let Some(Notice { text, color, progress, button }) = most_pressing(ui, panel, inputs) else {
        return;
    };

    // The card goes in the corner, where it hides nothing but sky.
    let width = (view.width() * 0.45).min(280.0);
    let place = Rect::from_min_size(view.right_top() + vec2(-width - 8.0, 8.0), vec2(width, 100.0));
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::top_down(Align::Min)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);

    let palette = palette(&ui);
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

fn most_pressing(ui: &Ui, panel: &PanelContext<'_>, inputs: &ViewportInputs<'_>) -> Option<Notice> {
    let preview = panel.preview;
    let palette = palette(ui);

    if let Some(name) = &inputs.awaited_file {
        let notice = Notice::new(format!("Reading {name}…"), palette.line);
        return Some(notice.with_button("Cancel", FileCommand::CancelReading));
    }
    if let Some(obstacle) = preview.obstacle() {
        if panel.scenario().family().unclear_parts().is_some() {
            let notice = Notice::new("The mesh has other part names than before.", palette.warning);
            return Some(notice.with_button("Say which is which…", ScenarioCommand::MatchParts));
        }
        return Some(Notice::new(format!("The preview cannot run. {obstacle}."), palette.error));
    }
    if let Some(failure @ RunFailure::Placement(_)) = preview.failure() {
        return Some(Notice::new(failure, palette.warning));
    }
    if let Some(failure) = preview.failure() {
        return Some(
            Notice::new(failure, palette.error).with_button("Try again", PreviewCommand::RunAgain),
        );
    }
    if let Some(share) = preview.fracture_progress() {
        let notice = Notice {
            progress: Some(share),
            ..Notice::new("Fracturing the asset…", palette.line)
        };
        return Some(notice.with_button("Cancel", PreviewCommand::Cancel));
    }
    if !preview.missing_materials().is_empty()
        && let Some(stand_in) = panel.workspace.material(panel.selected_material)
    {
        let missing = preview.missing_materials().join(" or ");
        let text =
            format!("This library has no {missing}, so the selected {} stands in.", stand_in.name);
        return Some(Notice::new(text, palette.warning));
    }
    if let Some(error) = inputs.graphics.error() {
        return Some(Notice::new(error, palette.error));
    }
    if preview.shown().is_none() {
        return Some(Notice::new("Preparing the asset…", palette.line));
    }
    None
}
