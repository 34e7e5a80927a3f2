//! The tab that reports an impact as a crash test would: its figures, and the cabin's deceleration.

use blastlab_core::{
    document::CrashFigure,
    study::{CrashFigures, VehicleImpact},
};
use blastlab_runtime::Tick;
use egui::{RichText, Ui, UiBuilder};
use egui_plot::{HoverPosition, Line, VLine};

use super::{HeatmapPanel, impacts};
use crate::editor::{
    preview::timeline::TimelineCommand,
    shell::PanelContext,
    theme::{GAP, palette},
    widgets::{self, plot},
};

const FIGURES_WIDTH: f32 = 190.0;
const PLOT_NAME: &str = "The cabin's deceleration";

impl HeatmapPanel {
    /// Reports the impact that is shown alone, or else the hardest.
    pub fn crash_test_ui(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(reading) = self.reading() else { return };
        let room = impacts::show_at_the_right(ui, panel, reading, self.detailed_cell());

        let impact = match reading.isolated {
            Some(index) => Some(&reading.impacts[index]),
            None => VehicleImpact::hardest(&reading.impacts),
        };
        let Some(impact) = impact else { return };
        let Some(figures) = impact.crash_figures() else {
            let ui = &mut ui.new_child(UiBuilder::new().id_salt("figures").max_rect(room));
            ui.weak("This impact has hardly dented or moved the body, so it has no crash figures.");
            return;
        };

        let (left, right) = room.split_left_right_at_x(room.left() + FIGURES_WIDTH);
        table(&mut ui.new_child(UiBuilder::new().id_salt("figures").max_rect(left)), impact);
        deceleration(
            &mut ui.new_child(UiBuilder::new().id_salt("pulse").max_rect(right)),
            panel,
            impact,
            figures,
        );
    }
}

fn table(ui: &mut Ui, impact: &VehicleImpact) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.label(widgets::title_text(ui, &format!("Impact at {:.2} s", impact.first.seconds())));
    egui::Grid::new("figures").spacing([3.0 * GAP, GAP / 2.0]).show(ui, |ui| {
        for figure in CrashFigure::ALL {
            ui.label(RichText::new(figure.label()).weak()).on_hover_text(figure.help());
            ui.label(impact.figure_text(figure));
            ui.end_row();
        }
    });
}

/// Plots g over the milliseconds since the impact began. A click or a drag moves the time cursor.
fn deceleration(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    impact: &VehicleImpact,
    figures: &CrashFigures,
) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.label(widgets::title_text(ui, PLOT_NAME));

    let points: Vec<[f64; 2]> =
        figures.main_pulse().iter().map(|&[seconds, pull]| [1e3 * seconds, pull]).collect();
    let least = points.iter().map(|&[_, pull]| pull).fold(0.0, f64::min);
    let most = points.iter().map(|&[_, pull]| pull).fold(0.0, f64::max);
    let end = points.last().map_or(1.0, |&[milliseconds, _]| milliseconds);
    let start_seconds = impact.first.seconds() - Tick::SECONDS;
    let now = 1e3 * (panel.now.seconds() - start_seconds);

    let palette = palette(ui);
    let hover_text = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { position, .. } => {
            Some(format!("{:.1} g at {:.0} ms", position.y, position.x))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown =
        plot::fixed(ui, "pulse", " ms", " g").label_formatter(hover_text).show(ui, |plot| {
            plot.set_plot_bounds_x(0.0..=1.1 * end);
            plot.set_plot_bounds_y(least - 0.04 * most..=1.12 * most.max(0.1));
            plot.line(
                Line::new(PLOT_NAME, points).allow_band(false).color(palette.accent).width(2.0),
            );
            plot.vline(VLine::new("Now", now).color(palette.text).allow_hover(false));
        });

    if let Some(pointer) = shown.response.interact_pointer_pos() {
        let milliseconds = shown.transform.value_from_position(pointer).x;
        panel.send(TimelineCommand::Seek(Tick::nearest(start_seconds + milliseconds / 1e3)));
    }
    shown.response.accessible_name("Plot of the deceleration");
}
