//! The selected run of a batch: beside the others, or against its baseline.

use blastlab_core::{
    report::{Heatmap, Outlines},
    sections::Channel,
    sim::Totals,
    study::Comparison,
};
use egui::{Align2, RichText, ScrollArea, Ui};
use egui_plot::{HoverPosition, Line, Text};
use lucide_icons::Icon;

use super::{batch::Entry, command::CompareCommand};
use crate::editor::{
    PanelContext,
    heatmap::painting,
    theme::{GAP, palette},
    widgets::{self, plot, split_row},
    words,
};

const MOST_POINTS: usize = 300;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, is_current: bool) {
    ui.take_available_space();
    let entry = &panel.studies.batch.entries[panel.view.entry];
    ui.spacing_mut().item_spacing.x = 4.0 * GAP;
    ui.columns_const(|[left, right]| {
        left.spacing_mut().item_spacing.x = 1.5 * GAP;
        right.spacing_mut().item_spacing.x = 1.5 * GAP;
        let changed = entry.comparison.as_ref().filter(|it| !it.differences.is_empty());
        let mut sections = changed.into_iter().flat_map(|it| &it.sections);
        match sections.find(|it| it.channel == panel.view.heatmap.channel) {
            Some(change) => difference_heatmap(left, panel, change.rises()),
            None => plot_of_all(left, panel),
        }
        // Columns justify their text.
        right.vertical(|ui| findings(ui, panel, entry, is_current));
    });
}

fn plot_of_all(ui: &mut Ui, panel: &PanelContext<'_>) {
    ui.label(widgets::title_text(ui, "Bonds broken; point at a line for its run"));
    let palette = palette(ui);
    let mut runs: Vec<_> = panel
        .studies
        .batch
        .entries
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index == panel.view.entry, it.outcome.as_ref().ok()?)))
        .collect();
    runs.sort_by_key(|(is_selected, _)| *is_selected);
    let longest = runs.iter().map(|(_, it)| it.end().time).fold(0.1, f64::max);
    let most = runs.iter().map(|(_, it)| it.end().percent_broken()).fold(0.1, f64::max);
    let label = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { plot_name, .. } => Some((*plot_name).to_owned()),
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown = plot::fixed(ui, "batch", " s", "%").label_formatter(label).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=longest * 1.02);
        plot.set_plot_bounds_y(-0.04 * most..=1.18 * most);
        for (is_selected, outcome) in runs {
            let stride = outcome.history.len().div_ceil(MOST_POINTS);
            let points = plot::thinned(&outcome.history, stride, Totals::percent_broken);
            let (color, width) =
                if is_selected { (palette.accent, 2.4) } else { (palette.weak, 1.2) };
            plot.line(
                Line::new(outcome.name(), points).allow_band(false).color(color).width(width),
            );
            let end = outcome.end();
            if is_selected || end.percent_broken() == most {
                let (place, name) =
                    ([end.time, end.percent_broken()], RichText::new(outcome.name()).small());
                plot.text(
                    Text::new("", place.into(), name)
                        .color(color)
                        .anchor(Align2::RIGHT_BOTTOM)
                        .allow_hover(false),
                );
            }
        }
    });
    shown.response.accessible_name("Bonds broken in each run");
}

fn difference_heatmap(ui: &mut Ui, panel: &mut PanelContext<'_>, changes: Vec<f64>) {
    let channels = |ui: &mut Ui| {
        for channel in Channel::ALL {
            ui.selectable_value(
                &mut panel.view.heatmap.channel,
                channel,
                words::of_channel(channel),
            );
        }
    };
    split_row(ui, channels, |ui| {
        let title = egui::Label::new(widgets::title_text(ui, "Change by section")).truncate();
        ui.add(title);
    });
    // A batch may hold other vehicles than the one in the preview.
    let outcome = panel.studies.batch.entries[panel.view.entry].outcome.as_ref().ok();
    let is_open =
        outcome.is_some_and(|it| it.case.scenario.family.asset == panel.scenario().family.asset);
    let own = panel
        .preview
        .shown
        .as_ref()
        .filter(|_| is_open)
        .and_then(|it| it.stage.outlines.as_deref());
    painting::show(
        ui,
        &Heatmap::signed(changes, own.unwrap_or_else(|| Outlines::usual())),
        ui.available_height(),
    );
}

fn findings(ui: &mut Ui, panel: &mut PanelContext<'_>, entry: &Entry, is_current: bool) {
    let (index, tolerance) = (panel.view.entry, panel.view.batch.tolerance);
    let open = |ui: &mut Ui| {
        if entry.outcome.is_ok()
            && ui
                .button("Open")
                .on_hover_text("Show its scenario in the preview, under the project's settings")
                .clicked()
        {
            panel.send(CompareCommand::OpenEntry(index));
        }
    };
    split_row(ui, open, |ui| {
        drop(ui.add(egui::Label::new(widgets::title_text(ui, &entry.name)).truncate()))
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let outcome = match &entry.outcome {
            Ok(outcome) => outcome,
            Err(cause) => return widgets::problem(ui, cause),
        };
        entry
            .comparison
            .iter()
            .filter(|_| is_current)
            .for_each(|it| differences(ui, it, tolerance));
        for (expectation, finding) in &outcome.findings {
            let (icon, color) = widgets::verdict_mark(ui, is_current.then(|| finding.passed()));
            widgets::note(ui, icon, color, &format!("{expectation}: {}", finding.observed));
        }
        let (conditions, hash) = (outcome.case.conditions(), outcome.latest().hash);
        widgets::remark(ui, &format!("{conditions}, hash {hash:016x}"));
    });
}

fn differences(ui: &mut Ui, comparison: &Comparison, tolerance: f64) {
    for cause in &comparison.causes {
        widgets::note(ui, Icon::Pencil, palette(ui).accent, cause);
    }
    let (icon, color) = widgets::verdict_mark(ui, comparison.is_within(tolerance));
    widgets::note(ui, icon, color, &comparison.summary(tolerance));
    for difference in comparison.beyond(tolerance).skip(1) {
        widgets::note(ui, icon, color, &difference.to_string());
    }
}
