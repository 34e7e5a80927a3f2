//! The plot of how much cover the asset still gives.

use blastlab_core::sim::Totals;
use egui::Ui;

use super::{
    Plots, legend,
    over_time::{PlotSeries, TimePlot},
};
use crate::editor::{preview::run::PreviewRun, shell::PanelContext, theme::palette, widgets};

impl Plots {
    pub(super) fn cover_plot(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        run: &PreviewRun,
    ) {
        let [cover_color, loose_color, _] = palette(ui).series;
        let series = [
            PlotSeries::new("Cover left", cover_color, Totals::percent_cover_left),
            PlotSeries::new("Loose", loose_color, |totals| 100.0 * totals.mass_loose),
        ];

        let now = &run.frame(panel.now).totals;
        let in_percent = |series: &PlotSeries<'_>| {
            (series.color, format!("{} {:.0}%", series.name, (series.value)(now)))
        };
        ui.label(widgets::title_text(ui, "Cover")).on_hover_text(
            "The share of the asset's broad side that still blocks a line of sight. \
             Rubble counts where it lies.",
        );
        legend::show(ui, series.iter().map(in_percent));

        let plot = TimePlot {
            name: "Cover over time",
            unit: "%",
            top: 100.0,
            series: &series,
            pinned: self.pinned.as_ref(),
        };
        plot.show(ui, panel, run, &mut self.zoomed_span);
    }
}
