//! The plot of the bonds' health over time.

use egui::Ui;

use super::{
    Plots, legend,
    over_time::{Series, TimePlot},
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
        let mean = Series::new("Mean", mean_color, |totals| 100.0 * totals.mean_health);
        let weakest = Series::new("Weakest", weakest_color, |totals| 100.0 * totals.weakest_health);
        let intact =
            Series::new("Bonds intact", intact_color, |totals| 100.0 - totals.percent_broken());

        let now = &run.frame(panel.now).totals;
        let in_percent = |series: &Series<'_>| {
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
