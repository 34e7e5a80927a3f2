//! The selected run of a batch: beside the others, or against its baseline.

use blastlab_core::{
    report::{Heatmap, Outlines},
    sections::Channel,
    sim::Totals,
    study::{Comparison, Outcome},
};
use egui::{Align2, Label, RichText, ScrollArea, Ui};
use egui_plot::{HoverPosition, Line, Text};
use lucide_icons::Icon;

use super::{command::CompareCommand, entry::BatchEntry, settings::Judging};
use crate::editor::{
    preview::heatmap::{HeatmapCommand, painting},
    shell::PanelContext,
    theme::{GAP, palette},
    widgets::{self, plot, split_row},
    words,
};

/// A run's line has no more points than this.
const MOST_POINTS: usize = 300;

pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    entries: &[BatchEntry],
    selected: usize,
    judging: Judging,
    channel: Channel,
) {
    ui.take_available_space();
    let entry = &entries[selected];
    let section_change = match &entry.comparison {
        Some(comparison) if !comparison.differences.is_empty() => {
            comparison.sections.iter().find(|change| change.channel == channel)
        }
        _ => None,
    };

    ui.spacing_mut().item_spacing.x = 4.0 * GAP;
    ui.columns_const(|[left, right]| {
        left.spacing_mut().item_spacing.x = 1.5 * GAP;
        right.spacing_mut().item_spacing.x = 1.5 * GAP;
        match section_change {
            Some(change) => change_heatmap(left, panel, entry, channel, change.rises()),
            None => plot_of_all(left, entries, selected),
        }
        // Columns justify their text, and a vertical layout undoes that.
        right.vertical(|ui| findings(ui, panel, entry, selected, judging));
    });
}

fn plot_of_all(ui: &mut Ui, entries: &[BatchEntry], selected: usize) {
    ui.label(widgets::title_text(ui, "Bonds broken; point at a line for its run"));
    let palette = palette(ui);
    let mut runs: Vec<(bool, &Outcome)> = entries
        .iter()
        .enumerate()
        .filter_map(|(position, entry)| Some((position == selected, entry.ended()?)))
        .collect();
    // The selected run is drawn last, over the others.
    runs.sort_by_key(|(is_selected, _)| *is_selected);
    let longest = runs.iter().map(|(_, outcome)| outcome.end().time).fold(0.1, f64::max);
    let most_broken =
        runs.iter().map(|(_, outcome)| outcome.end().percent_broken()).fold(0.1, f64::max);

    let hover_text = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { plot_name, .. } => Some((*plot_name).to_owned()),
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown = plot::fixed(ui, "batch", " s", "%").label_formatter(hover_text).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=longest * 1.02);
        plot.set_plot_bounds_y(-0.04 * most_broken..=1.18 * most_broken);
        for (is_selected, outcome) in runs {
            let stride = outcome.history.len().div_ceil(MOST_POINTS);
            let points = plot::thinned(&outcome.history, stride, Totals::percent_broken);
            let (color, width) =
                if is_selected { (palette.accent, 2.4) } else { (palette.weak, 1.2) };
            plot.line(
                Line::new(outcome.name(), points).allow_band(false).color(color).width(width),
            );

            let end = outcome.end();
            if is_selected || end.percent_broken() == most_broken {
                let name = Text::new(
                    "",
                    [end.time, end.percent_broken()].into(),
                    RichText::new(outcome.name()).small(),
                );
                plot.text(name.color(color).anchor(Align2::RIGHT_BOTTOM).allow_hover(false));
            }
        }
    });
    shown.response.accessible_name("Bonds broken in each run");
}

/// `changes` has each cell's damage on `channel`, less the baseline's.
fn change_heatmap(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    entry: &BatchEntry,
    channel: Channel,
    changes: Vec<f64>,
) {
    let mut chosen = channel;
    let channel_buttons = |ui: &mut Ui| {
        for option in Channel::ALL {
            ui.selectable_value(&mut chosen, option, words::of_channel(option));
        }
    };
    split_row(ui, channel_buttons, |ui| {
        _ = ui.add(Label::new(widgets::title_text(ui, "Change by section")).truncate())
    });
    if chosen != channel {
        panel.send(HeatmapCommand::SetLastChannel(chosen));
    }

    // Only the vehicle in the preview has outlines, and a batch may hold others.
    let is_previewed = entry.ended().is_some_and(|outcome| {
        outcome.case.scenario.family().asset == panel.scenario().family().asset
    });
    let outlines = match panel.preview.shown().and_then(|run| run.staged().outlines.as_deref()) {
        Some(outlines) if is_previewed => outlines,
        _ => Outlines::usual(),
    };
    painting::show(ui, &Heatmap::signed(changes, outlines), ui.available_height());
}

fn findings(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    entry: &BatchEntry,
    position: usize,
    judging: Judging,
) {
    let open_button = |ui: &mut Ui| {
        let help = "Show its scenario in the preview, under the project's settings";
        if entry.outcome.is_ok() && ui.button("Open").on_hover_text(help).clicked() {
            panel.send(CompareCommand::OpenEntry(position));
        }
    };
    split_row(ui, open_button, |ui| {
        _ = ui.add(Label::new(widgets::title_text(ui, &entry.name)).truncate())
    });

    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let outcome = match &entry.outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                widgets::problem(ui, &error.to_string());
                return;
            }
        };
        if judging.is_current
            && let Some(comparison) = &entry.comparison
        {
            differences(ui, comparison, judging.tolerance);
        }
        for (expectation, finding) in &outcome.findings {
            let (icon, color) = judging.mark(ui, finding.passed());
            widgets::note(ui, icon, color, &format!("{expectation}: {}", finding.observed));
        }
        widgets::remark(
            ui,
            &format!("{}, hash {:016x}", outcome.case.conditions(), outcome.latest().hash),
        );
    });
}

fn differences(ui: &mut Ui, comparison: &Comparison, tolerance: f64) {
    for cause in &comparison.causes {
        widgets::note(ui, Icon::Pencil, palette(ui).accent, cause);
    }
    let (icon, color) = widgets::verdict_mark(ui, comparison.is_within(tolerance));
    widgets::note(ui, icon, color, &comparison.summary(tolerance));
    // The summary has the first difference.
    for difference in comparison.beyond(tolerance).skip(1) {
        widgets::note(ui, icon, color, &difference.to_string());
    }
}
