//! The plot of one cell's damage over time.

use blastlab_core::{
    sections::{Cell, Channel},
    sim::Totals,
};
use egui::{RichText, Ui};
use egui_plot::{Line, VLine};

use crate::editor::{shell::PanelContext, theme::palette, widgets::plot, words};

pub(super) fn show(ui: &mut Ui, panel: &PanelContext<'_>, channel: Channel, cell: Cell) {
    let Some(run) = panel.preview.shown() else { return };
    let point_of = |totals: &Totals| Some([totals.time, totals.sections()?.get(channel, cell)]);
    let every_tick: Vec<[f64; 2]> = run.history.iter().filter_map(point_of).collect();
    let top = every_tick.last().map_or(1.0, |[_, damage]| damage.max(1.0));
    // The damage is level most of the time, and a level stretch needs only its ends.
    let points: Vec<[f64; 2]> = every_tick
        .chunk_by(|[_, earlier], [_, later]| earlier == later)
        .flat_map(|level| [level[0], level[level.len() - 1]])
        .collect();

    let palette = palette(ui);
    ui.label(RichText::new(cell.to_string()).small().weak());
    let shown = plot::fixed(ui, "cell", " s", "").show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=run.setup.last_tick.seconds() * 1.06);
        plot.set_plot_bounds_y(-0.06 * top..=1.12 * top);
        plot.line(
            Line::new(words::of_channel(channel), points)
                .allow_band(false)
                .color(palette.accent)
                .width(1.8),
        );
        plot.vline(VLine::new("Now", panel.now.seconds()).color(palette.text).allow_hover(false));
    });
    shown.response.accessible_name("The cell's damage over time");
}
