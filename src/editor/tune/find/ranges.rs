//! The result of a search along one property: a bar of outcomes, and the ranges that hold.

use blastlab_core::{
    figures::{as_typed, compact},
    report::counted,
    study::{Miss, SearchResult, SearchSpan},
};
use egui::{Align2, Button, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::outcomes;
use crate::editor::{
    author::library::LibraryCommand,
    shell::PanelContext,
    theme::{GAP, palette},
    widgets::{self, split_row},
};

const MOST_AXIS_LABELS: usize = 12;

/// `material` is the position of the searched material.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    found: &SearchResult,
    material: usize,
) {
    let property = found.span.property;
    let current = panel.workspace.material(material).map(|material| material.get(property));
    let title = format!("{}: {} tried", property.label(), counted(found.samples.len(), "value"));
    ui.label(widgets::title_text(ui, &title));
    outcome_bar(ui, found, current);
    let occurred: Vec<Option<Miss>> = found.samples.iter().map(|&(_, outcome)| outcome).collect();
    outcomes::legend(ui, &occurred);
    ui.add_space(2.0 * GAP);

    if found.ranges().is_empty() {
        widgets::warning(
            ui,
            "The expectations hold at none of these values. Try another property, or two together.",
        );
    }
    if found.always_holds() {
        ui.label("The expectations hold at every value, so this one can stay as it is.");
        return;
    }
    ScrollArea::vertical().show(ui, |ui| {
        for ([from, to], choice) in found.ranges().into_iter().zip(found.suggested_values()) {
            let use_button = |ui: &mut Ui| {
                if ui
                    .add_enabled(current != Some(choice), Button::new(format!("Use {choice}")))
                    .clicked()
                {
                    panel.send(LibraryCommand::set_value(material, property, choice));
                }
            };
            let caveat = if to == found.span.high { ", where the search ends" } else { "" };
            split_row(ui, use_button, |ui| {
                ui.label(widgets::icon(Icon::CircleCheck).color(palette(ui).good));
                ui.label(format!("Holds from {from} to {to}{caveat}"));
            });
        }
    });
}

/// Draws the outcomes on a logarithmic axis, and marks the material's `current` value.
fn outcome_bar(ui: &mut Ui, found: &SearchResult, current: Option<f32>) {
    let palette = palette(ui);
    let span = found.span;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 78.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "Outcome by value"));
    let bar =
        Rect::from_x_y_ranges(rect.x_range().shrink(14.0), rect.top() + 18.0..=rect.top() + 54.0);
    let x_of = |value: f32| {
        egui::lerp(bar.x_range(), (value / span.low).log(span.high / span.low).clamp(0.0, 1.0))
    };
    let painter = ui.painter();

    // Each value's colour reaches halfway to its neighbours.
    for (index, &(value, outcome)) in found.samples.iter().enumerate() {
        let edge_towards = |neighbour: usize| match found.samples.get(neighbour) {
            Some(&(other_value, _)) => x_of(other_value).midpoint(x_of(value)),
            None => x_of(value),
        };
        let stretch =
            bar.with_min_x(edge_towards(index.wrapping_sub(1))).with_max_x(edge_towards(index + 1));
        painter.rect_filled(stretch, 0.0, outcomes::color(ui, outcome));
        painter.vline(x_of(value), bar.bottom()..=bar.bottom() + 4.0, (1.0, palette.weak));
    }
    // The ranges that hold are drawn again and wider, so that a thin one does not vanish.
    for [from, to] in found.ranges() {
        painter.rect_filled(
            bar.with_min_x(x_of(from) - 1.0).with_max_x(x_of(to) + 1.0),
            0.0,
            palette.good,
        );
    }

    for value in axis_labels(span) {
        outcomes::caption(
            ui,
            pos2(x_of(value), bar.bottom() + 7.0),
            Align2::CENTER_TOP,
            &compact(as_typed(value)),
        );
    }
    if let Some(current) = current
        && current.is_finite()
    {
        painter.vline(x_of(current), bar.y_range().expand(2.0), (2.0, palette.text));
        outcomes::caption(ui, pos2(x_of(current), bar.top() - 3.0), Align2::CENTER_BOTTOM, "now");
    }
}

/// The powers of ten in the span, or its ends if it has fewer than two.
fn axis_labels(span: SearchSpan) -> Vec<f32> {
    let exponents = span.low.log10().ceil() as i32..=span.high.log10().floor() as i32;
    let powers: Vec<f32> = exponents.map(|exponent| 10_f32.powi(exponent)).collect();
    if powers.len() < 2 {
        return vec![span.low, span.high];
    }
    powers.iter().copied().step_by(powers.len().div_ceil(MOST_AXIS_LABELS)).collect()
}
