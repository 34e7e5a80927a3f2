//! The selected run of a batch: beside the others, or against its baseline.

use egui::{Align2, FontId, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use egui_plot::Line;

use super::{batch::Entry, command::CompareCommand};
use crate::{
    editor::{
        PanelContext,
        theme::{self, GAP, palette},
        widgets::{self, cells, color_scale_of, plot, split_row},
    },
    figures::{brief, compact},
    material::Color,
    sections::{Cell, Channel},
    study::Comparison,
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
        match changed.and_then(|it| {
            it.sections.iter().find(|(channel, _)| *channel == panel.view.heatmap.channel)
        }) {
            Some((_, changes)) => difference_heatmap(left, panel, changes),
            None => plot_of_all(left, panel),
        }
        // Columns justify their text.
        right.vertical(|ui| findings(ui, panel, entry, is_current));
    });
}

fn plot_of_all(ui: &mut Ui, panel: &PanelContext<'_>) {
    ui.label(widgets::title_text(ui, "Bonds intact, with the selected run in colour"));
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
    let shown = plot::fixed(ui, "batch", " s", "%").show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=longest * 1.02);
        plot.set_plot_bounds_y(-4.0..=108.0);
        for (is_selected, outcome) in runs {
            let stride = outcome.history.len().div_ceil(MOST_POINTS);
            let points = plot::thinned(&outcome.history, stride, |it| 100.0 - it.percent_broken());
            let (color, width) =
                if is_selected { (palette.accent, 2.4) } else { (palette.weak, 1.2) };
            plot.line(
                Line::new(outcome.name(), points).allow_band(false).color(color).width(width),
            );
        }
    });
    shown.response.accessible_name("Bonds intact in each run");
}

fn difference_heatmap(ui: &mut Ui, panel: &mut PanelContext<'_>, changes: &[f64; Cell::COUNT]) {
    let channels = |ui: &mut Ui| {
        for channel in Channel::ALL {
            ui.selectable_value(&mut panel.view.heatmap.channel, channel, channel.name());
        }
    };
    split_row(ui, channels, |ui| {
        drop(ui.label(widgets::title_text(ui, "Change by section, from above, front up")))
    });
    let top = changes.iter().map(|it| it.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let (rect, whole) =
        ui.allocate_exact_size(ui.available_size() - vec2(0.0, 28.0), Sense::hover());
    let size = vec2((rect.width() - 4.0 * GAP) / 9.0, (rect.height() - 14.0) / 3.0);
    let corner = |layer: usize| rect.min + vec2(layer as f32 * (3.0 * size.x + 2.0 * GAP), 14.0);
    for (layer, name) in ["Bottom", "Middle", "Top"].into_iter().enumerate() {
        ui.painter().text(
            corner(layer) + vec2(1.5 * size.x, -1.0),
            Align2::CENTER_BOTTOM,
            name,
            FontId::proportional(10.0),
            palette(ui).weak,
        );
    }
    for cell in Cell::all() {
        let ([across, along, layer], change) = (cell.coordinates(), changes[cell.index()]);
        let square = Rect::from_min_size(
            corner(layer) + size * vec2((2 - across) as f32, along as f32),
            size,
        )
        .shrink(0.5);
        let fill = Color::diverging(change / top);
        ui.painter().rect_filled(
            square,
            2.0,
            if change == 0.0 { palette(ui).control } else { theme::color(fill) },
        );
        let sign = if change < 0.0 { "−" } else { "+" };
        if change != 0.0 {
            ui.painter().text(
                square.center(),
                Align2::CENTER_CENTER,
                format!("{sign}{}", brief(change.abs())),
                theme::bold(9.5),
                theme::ink_on(fill),
            );
        }
        ui.interact(square, whole.id.with(cell), Sense::hover())
            .on_hover_text(format!("{cell}: {sign}{}", compact(change.abs())));
    }
    let color = |share: f32| Color::diverging(f64::from(2.0 * share - 1.0));
    color_scale_of(
        ui,
        &color,
        rect.width(),
        [&format!("−{}", compact(top)), "0", &format!("+{}", compact(top))],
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
        let (scenario, configuration) = (&outcome.case.scenario, &outcome.case.configuration);
        widgets::remark(
            ui,
            &format!(
                "{} rules, {} iterations, seed {}, hash {:016x}",
                configuration.rules.key(),
                configuration.stress_solver_iterations,
                scenario.seed,
                outcome.latest().hash
            ),
        );
    });
}

fn differences(ui: &mut Ui, comparison: &Comparison, tolerance: f64) {
    let (icon, color) = widgets::verdict_mark(ui, comparison.is_within(tolerance));
    widgets::note(ui, icon, color, &comparison.summary(tolerance));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = -GAP;
        for difference in comparison.differences.iter().filter(|it| it.change > tolerance) {
            let texts = [
                format!("{:.0} %", difference.change),
                difference.what.clone(),
                format!("{} → {}", difference.old, difference.new),
            ];
            cells(ui, [40.0, 0.0, 110.0], |ui, column| {
                drop(ui.label(RichText::new(&texts[column]).small()))
            });
        }
    });
}
