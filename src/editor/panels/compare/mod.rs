//! Many runs side by side: of the project's scenarios, or of variations on the open one.

mod cards;
mod details;
mod settings;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::Desk;
use crate::editor::widgets;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    settings::show(ui, desk);
    ui.separator();
    let batch = &desk.studies.batch;
    if batch.entries.is_empty() {
        ui.weak(if batch.job.is_some() {
            "Running…"
        } else {
            "Choose what the runs are to differ in, and press Run."
        });
        return;
    }
    if batch.job.is_some() {
        ui.weak("Running. These are still the former results.");
    } else if desk.preview.case.as_ref().is_some_and(|now| batch.is_older_than(now)) {
        widgets::warning(ui, "The documents have changed since these runs.");
    }
    settings::baseline(ui, desk);
    desk.view.entry = desk.view.entry.min(batch.entries.len() - 1);
    let lower = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
    let lower = Panel::bottom("run of the batch")
        .frame(lower)
        .resizable(true)
        .default_size(200.0)
        .size_range(140.0..=420.0);
    lower.show(ui, |ui| details::show(ui, desk));
    CentralPanel::no_frame().show(ui, |ui| cards::show(ui, desk));
}
