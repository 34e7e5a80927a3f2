//! The panel under the timeline: its tabs, and the buttons that pin the run or jump through it.

use egui::{Align, Layout, Ui, UiBuilder};
use lucide_icons::Icon;
use strum::VariantArray;

use super::{
    context::PanelContext,
    editor::Screen,
    layout::{LayoutCommand, LowerTab, Page},
    tool_button::ToolButton,
};
use crate::editor::{
    preview::{plots::PlotCommand, timeline::TimelineCommand},
    theme::ROW,
    widgets,
};

pub(super) fn show(ui: &mut Ui, screen: &mut Screen<'_>) {
    let available = LowerTab::VARIANTS.iter().filter(|&&tab| is_available(tab, screen));
    let tabs: Vec<(LowerTab, &str)> = available.map(|&tab| (tab, tab.label())).collect();
    let wanted = screen.layout.lower_tab();
    let shown = if is_available(wanted, screen) { wanted } else { LowerTab::Plots };

    let features = &mut *screen.features;
    let panel = &mut screen.panel;
    let room = ui.available_rect_before_wrap();
    let tab_row = room.with_min_y(room.top() - 4.0).with_max_y(room.top() + ROW);
    let from_the_right =
        UiBuilder::new().max_rect(tab_row).layout(Layout::right_to_left(Align::Center));
    buttons(&mut ui.new_child(from_the_right), panel, features.plots.has_pinned_run());

    let mut chosen = shown;
    widgets::tabs(ui, &mut chosen, &tabs);
    if chosen != shown {
        panel.send(LayoutCommand::SetLowerTab(chosen));
    }

    let is_from_a_file = shown == LowerTab::Locations && panel.workspace.snapshot.is_some();
    let is_of_the_run = shown != LowerTab::Hits && !is_from_a_file;
    widgets::fade_unless(ui, !(is_of_the_run && panel.preview.shows_an_earlier_run()));
    match shown {
        LowerTab::Hits => features.balance.ui(ui, panel, features.library.filter()),
        LowerTab::Locations => features.heatmap.locations_ui(ui, panel),
        LowerTab::CrashTest => features.heatmap.crash_test_ui(ui, panel),
        LowerTab::Plots => features.plots.ui(ui, panel),
        LowerTab::Debris => features.plots.debris_ui(ui, panel),
        LowerTab::Why => features.why.ui(ui, panel),
        LowerTab::Pinned => features.plots.pinned_ui(ui, panel),
    }
    ui.take_available_space();
}

fn is_available(tab: LowerTab, screen: &Screen<'_>) -> bool {
    let reading = screen.features.heatmap.reading();
    match tab {
        LowerTab::Hits => screen.layout.page() == Page::Tune,
        LowerTab::Locations => reading.is_some(),
        LowerTab::CrashTest => {
            reading.is_some_and(|reading| reading.is_of_a_run)
                && screen.panel.scenario().family().crumples()
        }
        LowerTab::Pinned => screen.features.plots.has_pinned_run(),
        LowerTab::Plots | LowerTab::Debris | LowerTab::Why => true,
    }
}

/// The buttons are added from right to left.
fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>, has_pinned_run: bool) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if has_pinned_run {
        ToolButton::new(Icon::PinOff, "Unpin", PlotCommand::Unpin).show(ui, panel);
    }
    ui.add_enabled_ui(panel.preview.finished().is_some(), |ui| {
        ToolButton::new(Icon::Pin, "Pin this run", PlotCommand::Pin)
            .help(
                "Keeps it as dashed lines in the plots, with a table of what changes from here on.",
            )
            .show(ui, panel);
    });
    ui.add_space(10.0);

    ToolButton::new(Icon::ArrowRightToLine, "Go to the next hit", TimelineCommand::JumpForward)
        .show(ui, panel);
    ui.add_enabled_ui(panel.preview.first_break().is_some(), |ui| {
        ToolButton::new(Icon::Unlink, "Go to the first break", TimelineCommand::JumpToFirstBreak)
            .show(ui, panel);
    });
    ToolButton::new(Icon::ArrowLeftToLine, "Go to the hit before", TimelineCommand::JumpBack)
        .show(ui, panel);
}
