//! Problems, progress, and how the solver fared.

use egui::{Align, Button, Layout, ProgressBar, RichText, Ui};
use lucide_icons::Icon;

use super::context::PanelContext;
use crate::{
    editor::{ConfigurationCommand, LibraryCommand, Run, theme::palette, widgets::icon},
    report::counted,
    sim::SolverReport,
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        problems(ui, panel);
        if let Some(status) = &panel.view.status {
            ui.separator();
            let room = egui::vec2((ui.available_width() - 640.0).max(120.0), 18.0);
            ui.allocate_ui(room, |ui| {
                ui.add(egui::Label::new(RichText::new(status).weak()).truncate())
            });
        }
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
            match frame.dents.as_ref().map(|it| it.moves.len()) {
                Some(nodes) => drop(ui.weak(format!("Crumpling, with {}", counted(nodes, "node")))),
                None => solver(ui, panel, run),
            }
            ui.separator();
            let (chunks, totals) = (run.asset.support_chunks().len(), &frame.totals);
            let counts = ui.weak(format!(
                "Chunks {chunks}  ·  Bonds {}  ·  Pieces {}",
                totals.bonds, totals.pieces
            ));
            if run.is_finished() {
                let hash = run.latest().hash;
                counts.on_hover_text(format!(
                    "The run's hash, as `blastlab run` gives it: {hash:016x}"
                ));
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

fn solver(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &Run) {
    let cap = panel.workspace.configuration.content.stress_solver_iterations;
    let SolverReport { iterations, residual, ticks_cut_short, bonds } =
        run.frame(run.setup.last_tick).totals.solver;
    let effort = format!("{iterations} of {cap} iterations, residual {residual:.1e}");
    let (text, color) = match (cap, ticks_cut_short) {
        // Only the engine's solver counts its bonds.
        _ if bonds > 0 => (
            format!(
                "Stress solver: {cap} iterations give {} a tick",
                counted(iterations as usize, "sweep")
            ),
            palette(ui).weak,
        ),
        (0, _) => ("Stress damage is off: 0 iterations".to_owned(), palette(ui).warning),
        (_, 0) if iterations == 0 => ("Stress solver: no impacts".to_owned(), palette(ui).weak),
        (_, 0) => (format!("Stress solver: {effort}"), palette(ui).weak),
        (_, ticks) => (
            format!("Stress solver cut short in {ticks} of the ticks: {effort}"),
            palette(ui).warning,
        ),
    };
    let button = ui.add(Button::new(RichText::new(text).color(color)).frame(false));
    if button.on_hover_text("The worst tick of the run. Click to change the iterations.").clicked()
    {
        panel.send(ConfigurationCommand::Show);
    }
}
