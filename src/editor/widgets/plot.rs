//! The common look of all plots.

use blastlab_core::{figures::compact, sim::Totals};
use egui::{Color32, FontId, RichText, Ui, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Plot};

use super::swatch;
use crate::editor::theme::{GAP, palette};

/// A plot that fills the room left in `ui` and always shows all of its data: it has no pan or zoom.
pub(in crate::editor) fn fixed<'a>(
    ui: &Ui,
    id: &str,
    x_unit: &'a str,
    y_unit: &'a str,
) -> Plot<'a> {
    let palette = palette(ui);
    let label_with = |unit: &'a str| move |value: f64| format!("{}{unit}", compact(value));
    Plot::new(id)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_crosshair(false)
        .min_size(vec2(40.0, 40.0))
        .grid_color(palette.line)
        .grid_fade(0.0)
        .x_grid_spacer(|input| round_marks(&input, 4.5))
        .y_grid_spacer(|input| round_marks(&input, 3.0))
        .custom_x_axes(vec![axis(ui, AxisHints::new_x(), label_with(x_unit))])
        .custom_y_axes(vec![axis(ui, AxisHints::new_y(), label_with(y_unit)).min_thickness(32.0)])
}

/// Gives an axis the common style, with `label` for the text at each mark.
pub(in crate::editor) fn axis<'a>(
    ui: &Ui,
    hints: AxisHints<'a>,
    label: impl Fn(f64) -> String + 'a,
) -> AxisHints<'a> {
    hints
        .formatter(move |mark, _| label(mark.value))
        .tick_label_font(FontId::proportional(10.0))
        .tick_label_color(palette(ui).weak)
        .label_spacing(8.0..=10.0)
}

/// Grid marks at a step of 1, 2 or 5 times a power of ten. The step is at least `min_spacing` times the
/// finest one that egui would draw.
fn round_marks(input: &GridInput, min_spacing: f64) -> Vec<GridMark> {
    const MAX_MARKS: u8 = 100;
    let min_step = input.base_step_size * min_spacing;
    let power = 10_f64.powf(min_step.log10().floor());
    let round_steps = [power, 2.0 * power, 5.0 * power];
    let step_size = round_steps.into_iter().find(|&step| step >= min_step).unwrap_or(10.0 * power);

    let (low, high) = input.bounds;
    let first = (low / step_size).ceil();
    let last = (high / step_size).floor();
    let multiples = (0..MAX_MARKS)
        .map(|count| first + f64::from(count))
        .take_while(|&multiple| multiple <= last);
    // Adding 0 turns -0 into 0, which is labelled without a sign.
    multiples.map(|multiple| GridMark { value: multiple * step_size + 0.0, step_size }).collect()
}

/// The names and colours of a plot's series, wrapped over as many lines as they need.
pub(in crate::editor) fn legend(ui: &mut Ui, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 0.0);
        ui.set_row_height(14.0);
        for (color, text) in entries {
            let text =
                ui.painter().layout_no_wrap(text, FontId::proportional(11.0), palette(ui).weak);
            // A swatch and its label stay on one line.
            if ui.available_size_before_wrap().x < text.size().x + 4.0 * GAP {
                ui.end_row();
            }
            swatch(ui, color);
            ui.label(RichText::new(text.text()).small().color(palette(ui).weak));
            ui.add_space(GAP);
        }
    });
}

/// The points of a curve of `value` over time: one for every `stride`-th tick, and one for the last.
pub(in crate::editor) fn thinned(
    history: &[Totals],
    stride: usize,
    value: impl Fn(&Totals) -> f64,
) -> Vec<[f64; 2]> {
    let samples = history.iter().step_by(stride).chain(history.last());
    samples.map(|totals| [totals.time, value(totals)]).collect()
}
