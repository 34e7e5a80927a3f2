//! The result of a search along one property: a bar of outcomes, and the ranges that hold.

use blastlab_core::{
    figures::{as_typed, compact},
    material::Material,
    report::counted,
    solver::{SearchResult, SearchSpan},
    study::Miss,
};
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::editor::{
    theme::palette,
    widgets::{self, plot},
};

const MOST_AXIS_LABELS: usize = 12;
/// An outcome is how the expectations were missed, or `None` if they hold.
const OUTCOMES: [(Option<Miss>, &str); 4] = [
    (None, "Holds"),
    (Some(Miss::TooMuchDamage), "Too much damage"),
    (Some(Miss::TooLittleDamage), "Too little damage"),
    (Some(Miss::Other), "Fails otherwise"),
];

/// `material` is the searched one, with the value that it has today.
pub(super) fn show(ui: &mut Ui, found: &SearchResult, material: &Material) {
    let property = found.span.property;
    let tried = counted(found.samples.len(), "value");
    ui.label(widgets::title_text(
        ui,
        &format!("{} of {}: {tried} tried", property.label(), material.name),
    ));
    outcome_bar(ui, found, material.get(property));

    let has_occurred = |outcome: Option<Miss>| found.samples.iter().any(|&(_, own)| own == outcome);
    let listed = OUTCOMES.into_iter().filter(|&(outcome, _)| has_occurred(outcome));
    let entries =
        Vec::from_iter(listed.map(|(outcome, label)| (color_of(ui, outcome), label.to_owned())));
    plot::legend(ui, entries);

    if found.always_holds() {
        ui.label("The expectations hold at every value, so this one can stay as it is.");
    } else if !found.ranges().is_empty() {
        let ranges = found.ranges().into_iter().map(|[from, to]| format!("from {from} to {to}"));
        ui.label(format!("Holds {}", Vec::from_iter(ranges).join(", and ")));
    }
}

/// Failures are dim, so that what holds stands out with any colour vision.
fn color_of(ui: &Ui, outcome: Option<Miss>) -> Color32 {
    let palette = palette(ui);
    match outcome {
        None => palette.good,
        Some(Miss::TooMuchDamage) => palette.panel.lerp_to_gamma(palette.accent, 0.3),
        Some(Miss::TooLittleDamage) => palette.panel.lerp_to_gamma(palette.series[0], 0.25),
        Some(Miss::Other) => palette.control_hovered,
    }
}

fn caption(ui: &Ui, place: Pos2, align: Align2, text: &str) {
    ui.painter().text(place, align, text, FontId::proportional(10.5), palette(ui).weak);
}

/// Draws the outcomes on a logarithmic axis, and marks the material's `current` value.
fn outcome_bar(ui: &mut Ui, found: &SearchResult, current: f32) {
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
        painter.rect_filled(stretch, 0.0, color_of(ui, outcome));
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
        caption(
            ui,
            pos2(x_of(value), bar.bottom() + 7.0),
            Align2::CENTER_TOP,
            &compact(as_typed(value)),
        );
    }
    if current.is_finite() {
        painter.vline(x_of(current), bar.y_range().expand(2.0), (2.0, palette.text));
        caption(ui, pos2(x_of(current), bar.top() - 3.0), Align2::CENTER_BOTTOM, "now");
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
