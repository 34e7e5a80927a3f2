//! Problems, progress, and how the solver fared.

use blastlab_core::{report::counted, sim::SolverReport};
use egui::{Align, Button, Layout, Popup, ProgressBar, RichText, Ui};
use lucide_icons::Icon;

use super::context::PanelContext;
use crate::editor::{ConfigurationCommand, LibraryCommand, Run, theme::palette, widgets::icon};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        problems(ui, panel);
        message(ui, panel);
        if let Some(progress) = panel.preview.progress() {
            ui.separator();
            ui.weak("Simulating");
            ui.add(
                ProgressBar::new(progress)
                    .desired_width(100.0)
                    .desired_height(4.0)
                    .fill(palette(ui).accent),
            )
            .accessible_name("Progress of the run");
        }
        let (Some(run), Some(frame)) = (&panel.preview.shown, panel.frame()) else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (chunks, totals) = (run.asset.support_chunks().len(), &frame.totals);
            let counts =
                format!("Chunks {chunks}  ·  Bonds {}  ·  Pieces {}", totals.bonds, totals.pieces);
            let counts = ui.add(Button::new(RichText::new(counts).weak()).frame(false));
            let counts = counts.on_hover_text("Click for the details of the run");
            Popup::menu(&counts).show(|ui| details(ui, panel, run));
            if let Some(warning) = solver_warning(panel, run) {
                ui.separator();
                let button = Button::new(RichText::new(warning).color(palette(ui).warning));
                if ui
                    .add(button.frame(false))
                    .on_hover_text("Click to give the solver more iterations")
                    .clicked()
                {
                    panel.send(ConfigurationCommand::Show);
                }
            }
        });
    });
}

fn problems(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (problems, palette) = (&panel.workspace.problems, palette(ui));
    if panel.workspace.library_error.is_some() {
        ui.colored_label(palette.error, "The project's library is not open");
        return;
    }
    let Some(first) = problems.first() else {
        ui.label(icon(Icon::CircleCheck).size(12.0).color(palette.good));
        ui.weak("No problems in the library");
        return;
    };
    ui.label(icon(Icon::TriangleAlert).size(12.0).color(palette.error));
    let text =
        RichText::new(format!("Problems in the library: {}", problems.len())).color(palette.error);
    if ui.add(Button::new(text).frame(false)).on_hover_text("Go to the next one").clicked() {
        let next = problems
            .iter()
            .find(|problem| problem.index > panel.view.library.material)
            .unwrap_or(first);
        panel.view.library.filter.clear();
        panel.view.library.reveal_material = true;
        panel.send(LibraryCommand::Select(next.index));
    }
}

fn message(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let status = &mut panel.view.status;
    let alert = status.alert.as_ref().map(|it| RichText::new(it).color(palette(ui).warning));
    let is_alert = alert.is_some();
    let Some(text) = status.current(ui.ctx()).map(|it| RichText::new(it).weak()).or(alert) else {
        return;
    };
    ui.separator();
    let room = egui::vec2((ui.available_width() - 420.0).max(120.0), 18.0);
    let label = egui::Label::new(text).truncate().sense(egui::Sense::CLICK);
    if ui.allocate_ui(room, |ui| ui.add(label)).inner.clicked() && is_alert {
        status.alert = None;
    }
}

fn solver_warning(panel: &PanelContext<'_>, run: &Run) -> Option<&'static str> {
    let SolverReport { ticks_cut_short, bonds, .. } = run.latest().totals.solver;
    match panel.workspace.configuration.content.stress_solver_iterations {
        // Only the engine's solver counts its bonds, and it always does what it can.
        _ if run.setup.crumples() || bonds > 0 => None,
        0 => Some("Impacts do no damage"),
        _ => (ticks_cut_short > 0).then_some("Some impacts are worked out only roughly"),
    }
}

fn details(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &Run) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let (cap, latest) =
        (panel.workspace.configuration.content.stress_solver_iterations, run.latest());
    let SolverReport { iterations, residual, ticks_cut_short, bonds } = latest.totals.solver;
    let effort = format!("at worst {iterations} of {cap} iterations, residual {residual:.1e}");
    ui.label(match (&latest.dents, ticks_cut_short) {
        (Some(dents), _) => format!("Crumpling, with {}", counted(dents.moves.len(), "node")),
        _ if bonds > 0 => format!(
            "Stress solver: {cap} iterations give {} a tick",
            counted(iterations as usize, "sweep")
        ),
        _ if cap == 0 => "Stress damage is off: 0 iterations".to_owned(),
        (_, 0) if iterations == 0 => "Stress solver: no impacts".to_owned(),
        (_, 0) => format!("Stress solver: {effort}"),
        (_, ticks) => format!("Stress solver cut short in {ticks} of the ticks: {effort}"),
    });
    if run.is_finished() {
        ui.label(format!("Hash, as `blastlab run` gives it: {:016x}", latest.hash));
    }
    panel.menu_item(ui, "Blast Configuration", true, ConfigurationCommand::Show);
}
