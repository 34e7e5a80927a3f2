//! The row over a batch's cards: how many runs pass, what has changed, the baseline, and the ways to save the results.

use blastlab_core::report::{counted, score_text};
use egui::{Button, Label, Popup, RichText, Ui};
use lucide_icons::Icon;

use super::{
    batch::{Batch, LoadedBaseline, MissingRuns},
    command::{CompareCommand, RunOutput},
};
use crate::editor::{
    author::files::PathPurpose,
    shell::PanelContext,
    theme::{self, palette},
    widgets::{self, form::NumberField, small_button, split_row},
};

const UNCHECKED_HELP: &str = "A run passes or fails by its expectations, or against a baseline";

/// Stands in for the row while the results are out of date.
pub(super) fn show_none(ui: &mut Ui, why: &str) {
    let save_button = |ui: &mut Ui| {
        ui.add_enabled(false, Button::new("Save results"))
            .on_disabled_hover_text("Run it again first");
    };
    split_row(ui, save_button, |ui| {
        ui.label(widgets::icon(Icon::CircleDashed).color(palette(ui).warning));
        ui.colored_label(palette(ui).warning, format!("No verdict: {why}"));
    });
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, batch: &Batch, tolerance: &mut f64) {
    let MissingRuns { vanished, not_run } = batch.missing_runs();
    let entries = batch.entries();
    let judged = || entries.iter().filter(|entry| entry.is_judged());
    let passed = judged().filter(|entry| entry.passes(*tolerance)).count();
    let unchecked = entries.len() - judged().count();
    // A run that has vanished counts as one that fails.
    let total = judged().count() + vanished.len();

    split_row(
        ui,
        |ui| buttons(ui, panel, batch.baseline(), tolerance),
        |ui| {
            if total > 0 {
                let (icon, color) = widgets::verdict_mark(ui, passed == total);
                ui.label(widgets::icon(icon).color(color));
                let verb = if total == 1 { "passes" } else { "pass" };
                ui.label(format!("{passed} of {} {verb}", counted(total, "run")));
                if unchecked > 0 {
                    ui.weak(format!("{unchecked} more with nothing to check"))
                        .on_hover_text(UNCHECKED_HELP);
                }
            } else {
                ui.weak(format!("{} with nothing to check", counted(unchecked, "run")))
                    .on_hover_text(UNCHECKED_HELP);
            }
        },
    );

    if let Some(summary) = batch.summary(*tolerance) {
        ui.add(Label::new(RichText::new(summary).font(theme::bold(14.0))).wrap());
    }
    if let Some(score) = score_text(batch.targets()) {
        let (icon, color) = widgets::verdict_mark(ui, batch.targets().passed());
        widgets::note(ui, icon, color, &format!("{score}. The Tune page has the table."));
    }
    if let Some(names) = first_and_count(&vanished) {
        widgets::problem(ui, &format!("In the baseline, but gone from the project: {names}"));
    }
    if let Some(names) = first_and_count(&not_run) {
        widgets::warning(ui, &format!("In the baseline, but not run: {names}"));
    }
    if batch.baseline().is_some_and(|loaded| loaded.baseline.lacks_repeats_and_inputs()) {
        let text = "This baseline records no spread and no inputs. Save the results as a baseline to renew it.";
        widgets::warning(ui, text);
    }
}

/// The buttons are added from right to left.
fn buttons(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    baseline: Option<&LoadedBaseline>,
    tolerance: &mut f64,
) {
    Popup::menu(&ui.button("Save results")).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for output in RunOutput::OF_A_BATCH {
            panel.menu_item(ui, output.label(), PathPurpose::RunOutput(output));
        }
    });
    let Some(baseline) = baseline else {
        if ui.button("Compare with a baseline…").clicked() {
            panel.send(PathPurpose::LoadBaseline);
        }
        return;
    };

    if small_button(ui, Icon::X, "Close the baseline", true).clicked() {
        panel.send(CompareCommand::CloseBaseline);
    }
    let field = NumberField {
        name: "Tolerance",
        unit: "%",
        range: Some(0.0..=100.0),
        step: 0.1,
        whole: false,
        width: 56.0,
    };
    field.show(ui, tolerance).on_hover_text("How far a figure may be from the baseline's");
    ui.weak(format!("Against {}, within", baseline.file_name));
}

fn first_and_count(names: &[String]) -> Option<String> {
    match names {
        [] => None,
        [only] => Some(only.clone()),
        [first, others @ ..] => Some(format!("{first} and {} more", others.len())),
    }
}
