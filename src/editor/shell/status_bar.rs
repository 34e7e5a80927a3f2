//! The bar at the bottom: the library's problems, the latest message, and how the run fares.

use blastlab_core::{report::counted, sim::SolverReport};
use egui::{Align, Button, Label, Layout, Popup, ProgressBar, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::{context::PanelContext, status::StatusLine};
use crate::editor::{
    author::{configuration::ConfigurationCommand, library::LibraryCommand},
    preview::run::PreviewRun,
    theme::palette,
    widgets,
};

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, status: &mut StatusLine) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        library_problems(ui, panel);
        message(ui, status);
        if let Some(progress) = panel.preview.progress() {
            ui.separator();
            ui.weak("Simulating");
            let bar = ProgressBar::new(progress).desired_width(100.0).desired_height(4.0);
            ui.add(bar.fill(palette(ui).accent)).accessible_name("Progress of the run");
        }
        if let Some(run) = panel.preview.shown() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| run_summary(ui, panel, run));
        }
    });
}

fn library_problems(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let palette = palette(ui);
    if panel.workspace.library_error.is_some() {
        ui.colored_label(palette.error, "The project's library is not open");
        return;
    }
    let problems = &panel.workspace.problems;
    let Some(first) = problems.first() else {
        ui.label(widgets::icon(Icon::CircleCheck).size(12.0).color(palette.good));
        ui.weak("No problems in the library");
        return;
    };

    ui.label(widgets::icon(Icon::TriangleAlert).size(12.0).color(palette.error));
    let text =
        RichText::new(format!("Problems in the library: {}", problems.len())).color(palette.error);
    if ui.add(Button::new(text).frame(false)).on_hover_text("Go to the next one").clicked() {
        let next = problems.iter().find(|problem| problem.index > panel.selected_material);
        panel.send(LibraryCommand::Reveal(next.unwrap_or(first).index));
    }
}

/// A message covers the alert while it lasts. A click on either clears the alert.
fn message(ui: &mut Ui, status: &mut StatusLine) {
    let text = if let Some(message) = status.message(ui.ctx()) {
        RichText::new(message).weak()
    } else if let Some(alert) = status.alert() {
        RichText::new(alert).color(palette(ui).warning)
    } else {
        return;
    };
    ui.separator();
    let room = vec2((ui.available_width() - 420.0).max(120.0), 18.0);
    let label = Label::new(text).truncate().sense(Sense::CLICK);
    if ui.allocate_ui(room, |ui| ui.add(label)).inner.clicked() {
        status.clear_alert();
    }
}

fn run_summary(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &PreviewRun) {
    let chunks = run.asset.support_chunks().len();
    let totals = &run.frame(panel.now).totals;
    let counts = format!("Chunks {chunks}  ·  Bonds {}  ·  Pieces {}", totals.bonds, totals.pieces);
    let counts = ui.add(Button::new(RichText::new(counts).weak()).frame(false));
    let counts = counts.on_hover_text("Click for the details of the run");
    Popup::menu(&counts).show(|ui| run_details(ui, panel, run));

    if let Some(warning) = solver_warning(run, panel.configuration().stress_solver_iterations) {
        ui.separator();
        let button = Button::new(RichText::new(warning).color(palette(ui).warning)).frame(false);
        if ui.add(button).on_hover_text("Click to give the solver more iterations").clicked() {
            panel.send(ConfigurationCommand::Show);
        }
    }
}

fn solver_warning(run: &PreviewRun, most_iterations: u32) -> Option<&'static str> {
    let SolverReport { ticks_cut_short, bonds, .. } = run.latest().totals.solver;
    // Only the engine's solver counts its bonds, and that solver always does what it can.
    if run.setup.crumples() || bonds > 0 {
        None
    } else if most_iterations == 0 {
        Some("Impacts do no damage")
    } else if ticks_cut_short > 0 {
        Some("Some impacts are worked out only roughly")
    } else {
        None
    }
}

fn run_details(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &PreviewRun) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.label(solver_text(run, panel.configuration().stress_solver_iterations));
    if run.is_finished() {
        ui.label(format!("Hash, as `blastlab run` gives it: {:016x}", run.latest().hash));
    }
    panel.menu_item(ui, "Blast Configuration", ConfigurationCommand::Show);
}

fn solver_text(run: &PreviewRun, most_iterations: u32) -> String {
    let latest = run.latest();
    let SolverReport { iterations, residual, ticks_cut_short, bonds } = latest.totals.solver;
    let effort =
        format!("at worst {iterations} of {most_iterations} iterations, residual {residual:.1e}");
    if let Some(dents) = &latest.dents {
        format!("Crumpling, with {}", counted(dents.displacements.len(), "node"))
    } else if bonds > 0 {
        let sweeps = counted(iterations as usize, "sweep");
        format!("Stress solver: {most_iterations} iterations give {sweeps} a tick")
    } else if most_iterations == 0 {
        "Stress damage is off: 0 iterations".to_owned()
    } else if ticks_cut_short > 0 {
        format!("Stress solver cut short in {ticks_cut_short} of the ticks: {effort}")
    } else if iterations == 0 {
        "Stress solver: no impacts".to_owned()
    } else {
        format!("Stress solver: {effort}")
    }
}
