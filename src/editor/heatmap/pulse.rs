//! An impact as a crash test would report it: its figures, and the cabin's deceleration.

use blastlab_core::{
    document::CrashFigure,
    sim::Tick,
    study::{CrashFigures, VehicleImpact},
};
use egui::{Grid, RichText, Ui, UiBuilder};
use egui_plot::{HoverPosition, Line, VLine};

use super::{impacts, reading::Reading};
use crate::editor::{
    PanelContext, TimelineCommand,
    theme::{GAP, palette},
    widgets::{plot, title_text},
};

const FIGURES_WIDTH: f32 = 190.0;

/// It is that of the impact which is shown alone, or else of the hardest.
pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let room = impacts::beside(ui, panel, reading);
    let hardest = || VehicleImpact::hardest(&reading.impacts);
    let impact = reading.isolated.map(|it| &reading.impacts[it]).or_else(hardest);
    let Some((impact, figures)) = impact.and_then(|it| Some((it, it.figures.as_ref()?))) else {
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

fn table(ui: &mut Ui, impact: &VehicleImpact) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.label(title_text(ui, &format!("Impact at {:.2} s", impact.first.seconds())));
    Grid::new("figures").spacing([3.0 * GAP, GAP / 2.0]).show(ui, |ui| {
        for figure in CrashFigure::ALL {
            ui.label(RichText::new(figure.label()).weak()).on_hover_text(figure.help());
            ui.label(impact.figure_text(figure));
            ui.end_row();
        }
    });
}

fn deceleration(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    impact: &VehicleImpact,
    figures: &CrashFigures,
) {
    const NAME: &str = "The cabin's deceleration";
    ui.spacing_mut().interact_size.y = 14.0;
    ui.label(title_text(ui, NAME));
    let points =
        Vec::from_iter(figures.main_pulse().iter().map(|&[time, pull]| [1e3 * time, pull]));
    let [least, most] =
        [f64::min, f64::max].map(|end| points.iter().map(|it| it[1]).fold(0.0, end));
    let (start, end) =
        (impact.first.seconds() - Tick::SECONDS, points.last().map_or(1.0, |it| it[0]));
    let (palette, now) = (palette(ui), 1e3 * (panel.view.playback.tick().seconds() - start));
    let label = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { position, .. } => {
            Some(format!("{:.1} g at {:.0} ms", position.y, position.x))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown = plot::fixed(ui, "pulse", " ms", " g").label_formatter(label).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=1.1 * end);
        plot.set_plot_bounds_y(least - 0.04 * most..=1.12 * most.max(0.1));
        plot.line(Line::new(NAME, points).allow_band(false).color(palette.accent).width(2.0));
        plot.vline(VLine::new("Now", now).color(palette.text).allow_hover(false));
    });
    if let Some(pointer) = shown.response.interact_pointer_pos() {
        panel.send(TimelineCommand::Seek(Tick::nearest(
            start + shown.transform.value_from_position(pointer).x / 1e3,
        )));
    }
    shown.response.accessible_name("Plot of the deceleration");
}
