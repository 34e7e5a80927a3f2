//! The panel under the timeline, and the ways of moving through the run that go with it.

use egui::{Align, Layout, Ui, UiBuilder};
use lucide_icons::Icon;

use super::{context::PanelContext, view::Lower};
use crate::editor::{
    PlotCommand, TimelineCommand, debris,
    heatmap::{locations, pulse},
    plots::{self, pinned_table},
    theme::ROW,
    why, widgets,
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let tabs = [
        panel.reading.map(|_| (Lower::Locations, "Locations and impacts")),
        panel
            .reading
            .filter(|it| it.is_of_a_run && panel.scenario().family.crumples())
            .map(|_| (Lower::Pulse, "Crash test")),
        Some((Lower::Plots, "Health plots")),
        Some((Lower::Debris, "Debris")),
        Some((Lower::Why, "Why")),
        panel.studies.pinned.as_ref().map(|_| (Lower::Pinned, "Against the pinned run")),
    ];
    let tabs: Vec<(Lower, &str)> = tabs.into_iter().flatten().collect();
    let shown = Some(panel.view.lower)
        .filter(|&lower| tabs.iter().any(|it| it.0 == lower))
        .unwrap_or(Lower::Plots);
    let row = ui.available_rect_before_wrap();
    let row = row.with_min_y(row.top() - 4.0).with_max_y(row.top() + ROW);
    buttons(
        &mut ui
            .new_child(UiBuilder::new().max_rect(row).layout(Layout::right_to_left(Align::Center))),
        panel,
    );
    let mut chosen = shown;
    widgets::tabs(ui, &mut chosen, &tabs);
    if chosen != shown {
        panel.view.lower = chosen;
    }

    let is_of_a_file = shown == Lower::Locations && panel.workspace.snapshot.is_some();
    widgets::fade_unless(ui, panel.shows_the_documents() || is_of_a_file);
    panel.view.heatmap.hovered_location = None;
    match (shown, panel.reading, &panel.studies.pinned) {
        (Lower::Locations, Some(reading), _) => locations::show(ui, panel, reading),
        (Lower::Pulse, Some(reading), _) => pulse::show(ui, panel, reading),
        (Lower::Debris, ..) => debris::show(ui, panel),
        (Lower::Why, ..) => why::show(ui, panel),
        (Lower::Pinned, _, Some(run)) => pinned_table::show(ui, panel, run),
        _ => plots::show(ui, panel),
    }
    ui.take_available_space();
}

fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if panel.studies.pinned.is_some() {
        panel.tool_button(ui, Icon::PinOff, ["Unpin", ""], false, PlotCommand::Unpin);
    }
    ui.add_enabled_ui(panel.preview.current().is_some_and(|run| run.is_finished()), |ui| {
        let help =
            "Keeps it as dashed lines in the plots, with a table of what changes from here on.";
        panel.tool_button(ui, Icon::Pin, ["Pin this run", help], false, PlotCommand::Pin);
    });
    ui.add_space(10.0);
    panel.tool_button(
        ui,
        Icon::ArrowRightToLine,
        ["Go to the next hit", ""],
        false,
        TimelineCommand::Jump(true),
    );
    ui.add_enabled_ui(
        panel.preview.shown.as_ref().and_then(|run| run.first_break()).is_some(),
        |ui| {
            panel.tool_button(
                ui,
                Icon::Unlink,
                ["Go to the first break", ""],
                false,
                TimelineCommand::JumpToFirstBreak,
            );
        },
    );
    panel.tool_button(
        ui,
        Icon::ArrowLeftToLine,
        ["Go to the hit before", ""],
        false,
        TimelineCommand::Jump(false),
    );
}
