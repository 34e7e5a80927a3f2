//! Many runs side by side: of the project's scenarios, or of variations on the open one.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{cards, details, settings};
use crate::editor::{PanelContext, widgets};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    settings::show(ui, panel);
    ui.separator();
    let batch = &panel.studies.batch;
    if batch.entries.is_empty() {
        ui.weak(if batch.job.is_some() {
            "Running…"
        } else {
            "Choose what the runs are to differ in, and press Run."
        });
        return;
    }
    let out_of_date = batch.why_out_of_date(panel.preview.case.as_ref());
    match out_of_date {
        Some(why) => settings::no_verdict(ui, why),
        None => settings::baseline(ui, panel),
    }
    let is_current = out_of_date.is_none();
    widgets::fade_unless(ui, is_current || batch.is_filling());
    panel.view.entry = panel.view.entry.min(batch.entries.len() - 1);
    let lower = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
    let lower = Panel::bottom("run of the batch")
        .frame(lower)
        .resizable(true)
        .default_size(200.0)
        .size_range(140.0..=420.0);
    lower.show(ui, |ui| details::show(ui, panel, is_current));
    CentralPanel::no_frame().show(ui, |ui| cards::show(ui, panel, is_current));
}
