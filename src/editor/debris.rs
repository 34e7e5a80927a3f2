//! What the debris costs: the moving pieces over time, beside the scenario's budget for them.

use blastlab_core::{
    document::{DebrisBudget, debris_settings},
    figures::rounded,
    report::counted,
    sim::Tick,
};
use egui::{Ui, vec2};

use super::{
    PanelContext, ScenarioCommand,
    plots::over_time::{Series, over_time},
    theme::{GAP, palette},
    widgets::{self, form, title_text},
};

const FORM_WIDTH: f32 = 240.0;
const USUAL_MOST_MOVING: f64 = 50.0;
/// Seconds.
const USUAL_LIFETIME: f64 = 2.0;

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui(vec2(FORM_WIDTH, ui.available_height()), |ui| {
            ui.vertical(|ui| budget(ui, panel))
        });
        ui.add_space(3.0 * GAP);
        ui.vertical(|ui| plot(ui, panel));
    });
}

fn budget(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.label(title_text(ui, "Debris budget"));
    let DebrisBudget { most_moving, mut smallest, mut lifetime } = panel.scenario().debris;
    let mut most = most_moving.map(f64::from);
    let chunk_width = panel.preview.shown.as_ref().map_or(0.1, |it| it.asset.chunk_width());
    for (about, limit, usual) in [
        (debris_settings::MOST_MOVING, &mut most, USUAL_MOST_MOVING),
        (debris_settings::SMALLEST, &mut smallest, rounded(chunk_width, 2).max(0.001)),
        (debris_settings::LIFETIME, &mut lifetime, USUAL_LIFETIME),
    ] {
        form::optional(ui, about.label, &about, limit, usual);
    }
    let budget = DebrisBudget { most_moving: most.map(|it| it.round() as u32), smallest, lifetime };
    if budget != panel.scenario().debris {
        panel.send(ScenarioCommand::SetDebris(budget));
    }
}

fn plot(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (Some(run), Some(frame)) = (&panel.preview.shown, panel.frame()) else { return };
    let busy = run.history.iter().filter(|it| it.pieces_moving > 0).count();
    ui.horizontal(|ui| {
        ui.label(title_text(ui, "Moving pieces"));
        let (now, most) = (frame.totals.pieces_moving, counted(run.most_moving(), "piece"));
        widgets::remark(
            ui,
            &format!(
                "{now} now, and {most} at the peak. Debris is on the move for {:.1} s.",
                Tick(busy as u32).seconds()
            ),
        );
    });
    let pinned = panel.studies.pinned.iter().flat_map(|it| &it.history).map(|it| it.pieces_moving);
    let top = pinned.fold(run.most_moving(), usize::max).max(4) as f64;
    let series =
        [Series::new("Moving pieces", palette(ui).series[0], |it| it.pieces_moving as f64)];
    over_time(ui, panel, run, ("Moving pieces over time", "", top), &series);
}
