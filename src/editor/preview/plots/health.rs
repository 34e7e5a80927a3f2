//! The plot of the bonds' health over time.

use egui::Ui;

use super::{
    Plots, legend,
    over_time::{PlotSeries, TimePlot},
};
use crate::editor::{preview::run::PreviewRun, shell::PanelContext, theme::palette, widgets};

impl Plots {
    pub(super) fn health_plot(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        run: &PreviewRun,
    ) {
        let [mean_color, weakest_color, intact_color] = palette(ui).series;
        let mean = PlotSeries::new("Mean", mean_color, |totals| 100.0 * totals.mean_health);
        let weakest =
            PlotSeries::new("Weakest", weakest_color, |totals| 100.0 * totals.weakest_health);
        let intact =
            PlotSeries::new("Bonds intact", intact_color, |totals| 100.0 - totals.percent_broken());

        let now = &run.frame(panel.now).totals;
        let in_percent = |series: &PlotSeries<'_>| {
            (series.color, format!("{} {:.0}%", series.name, (series.value)(now)))
        };
        let intact_count =
            (intact_color, format!("Intact {} of {}", now.bonds_intact(), now.bonds));
        ui.label(widgets::title_text(ui, "Bond health"));
        legend::show(ui, [in_percent(&mean), in_percent(&weakest), intact_count]);

        let plot = TimePlot {
            name: "Bond health over time",
            unit: "%",
            top: 100.0,
            series: &[mean, weakest, intact],
            pinned: self.pinned.as_ref(),
        };
        plot.show(ui, panel, run, &mut self.zoomed_span);
    }
}
