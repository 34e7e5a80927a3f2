//! One cell's damage over time.

use blastlab_core::sections::Cell;
use egui::{RichText, Ui};
use egui_plot::{Line, VLine};

use super::reading::Reading;
use crate::editor::{PanelContext, theme::palette, widgets::plot};

pub(super) fn show(ui: &mut Ui, panel: &PanelContext<'_>, reading: &Reading, cell: Cell) {
    let Some(run) = &panel.preview.shown else { return };
    let channel = reading.assessment.channel();
    let mut points: Vec<[f64; 2]> = run
        .history
        .iter()
        .filter_map(|totals| Some([totals.time, totals.sections()?.get(channel, cell)]))
        .collect();
    let top = points.last().map_or(1.0, |[_, value]| value.max(1.0));
    points = points
        .chunk_by(|a, b| a[1] == b[1])
        .flat_map(|level| [level[0], level[level.len() - 1]])
        .collect();
    let (palette, now) = (palette(ui), panel.view.playback.tick().seconds());
    ui.label(RichText::new(cell.to_string()).small().weak());
    let shown = plot::fixed(ui, "cell", " s", "").show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=run.setup.last_tick.seconds() * 1.06);
        plot.set_plot_bounds_y(-0.06 * top..=1.12 * top);
        plot.line(
            Line::new(crate::editor::words::of_channel(channel), points)
                .allow_band(false)
                .color(palette.accent)
                .width(1.8),
        );
        plot.vline(VLine::new("Now", now).color(palette.text).allow_hover(false));
    });
    shown.response.accessible_name("The cell's damage over time");
}
