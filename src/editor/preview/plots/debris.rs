//! The Debris tab: the moving pieces over time, beside the scenario's budget for them.

use blastlab_core::{
    document::{Parameter, debris_settings},
    figures::rounded,
    report::counted,
};
use blastlab_runtime::Tick;
use egui::{Ui, vec2};

use super::{
    Plots,
    over_time::{PlotSeries, TimePlot},
};
use crate::editor::{
    author::scenario::ScenarioCommand,
    shell::PanelContext,
    theme::{GAP, palette},
    widgets::{self, form},
};

const FORM_WIDTH: f32 = 240.0;
/// What the limit on moving pieces starts at when it is ticked.
const USUAL_MOST_MOVING: f64 = 50.0;
/// What the limit on a piece's life starts at when it is ticked, in seconds.
const USUAL_LIFETIME: f64 = 2.0;

impl Plots {
    pub fn debris_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(FORM_WIDTH, ui.available_height()), |ui| {
                ui.vertical(|ui| budget_form(ui, panel))
            });
            ui.add_space(3.0 * GAP);
            ui.vertical(|ui| self.moving_pieces_plot(ui, panel));
        });
    }

    fn moving_pieces_plot(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(run) = panel.preview.shown() else { return };
        let moving_now = run.frame(panel.now).totals.pieces_moving;
        let moving_ticks = run.history.iter().filter(|totals| totals.pieces_moving > 0).count();
        let summary = format!(
            "{moving_now} now, and {} at the peak. Debris is on the move for {:.1} s.",
            counted(run.most_moving(), "piece"),
            Tick(moving_ticks as u32).seconds()
        );
        ui.horizontal(|ui| {
            ui.label(widgets::title_text(ui, "Moving pieces"));
            widgets::remark(ui, &summary);
        });

        let pinned_history = self.pinned.iter().flat_map(|pinned| &pinned.history);
        let peak =
            pinned_history.map(|totals| totals.pieces_moving).fold(run.most_moving(), usize::max);
        let plot = TimePlot {
            name: "Moving pieces over time",
            unit: "",
            top: peak.max(4) as f64,
            series: &[PlotSeries::new("Moving pieces", palette(ui).series[0], |totals| {
                totals.pieces_moving as f64
            })],
            pinned: self.pinned.as_ref(),
        };
        plot.show(ui, panel, run, &mut self.zoomed_span);
    }
}

fn budget_form(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.label(widgets::title_text(ui, "Debris budget"));
    let before = panel.scenario().debris;
    let mut budget = before;
    let mut most_moving = budget.most_moving.map(f64::from);
    let chunk_width = panel.preview.shown().map_or(0.1, |run| run.asset.chunk_width());

    let mut limit = |parameter: Parameter, value: &mut Option<f64>, usual: f64| {
        form::optional(ui, parameter.label, &parameter, value, usual);
    };
    limit(debris_settings::MOST_MOVING, &mut most_moving, USUAL_MOST_MOVING);
    limit(debris_settings::SMALLEST, &mut budget.smallest, rounded(chunk_width, 2).max(0.001));
    limit(debris_settings::LIFETIME, &mut budget.lifetime, USUAL_LIFETIME);

    budget.most_moving = most_moving.map(|count| count.round() as u32);
    if budget != before {
        panel.send(ScenarioCommand::SetDebris(budget));
    }
}
