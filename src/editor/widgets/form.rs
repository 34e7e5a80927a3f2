//! Labelled fields in aligned rows.

use blastlab_core::document::{Flaw, Parameter, ParameterValue, PathStep};
use egui::{
    Align, Align2, Checkbox, ComboBox, Label, Layout, RichText, Sense, StrokeKind, Ui, WidgetText,
    vec2,
};
use glam::DVec3;

pub(in crate::editor) use super::number::NumberField;
use super::problem;
use crate::editor::theme::{self, AXIS_COLORS, ROW, palette};

const LABEL_WIDTH: f32 = 92.0;
/// A vector's label is narrower, as its three numbers need more of the row.
const VECTOR_LABEL_WIDTH: f32 = 76.0;

/// A label with `help` as its tooltip, and `field` in the rest of the row.
pub(in crate::editor) fn row<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    field: impl FnOnce(&mut Ui) -> R,
) -> R {
    row_with_label_width(ui, label, LABEL_WIDTH, help, field)
}

fn row_with_label_width<R>(
    ui: &mut Ui,
    label: &str,
    width: f32,
    help: &str,
    field: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(width);
            let text = RichText::new(label).color(palette(ui).weak);
            ui.add(Label::new(text).truncate()).on_hover_text(help);
        });
        field(ui)
    });
    row.inner
}

/// A field for `parameter` that fills the rest of the row.
fn field_for<'a>(ui: &Ui, parameter: &'a Parameter) -> NumberField<'a> {
    NumberField {
        name: parameter.label,
        unit: parameter.unit,
        range: Some(parameter.range.clone()),
        step: parameter.step,
        whole: false,
        width: ui.available_width(),
    }
}

/// The row for one parameter, which edits the value in `slot`. Returns whether the value changed.
pub(in crate::editor) fn parameter(
    ui: &mut Ui,
    parameter: &Parameter,
    slot: ParameterValue<'_>,
) -> bool {
    let Parameter { label, unit, help, .. } = *parameter;
    match slot {
        ParameterValue::Number(value) => row(ui, label, help, |ui| {
            field_for(ui, parameter).show(ui, value).on_hover_text(help).changed()
        }),
        ParameterValue::Count(count) => row(ui, label, help, |ui| {
            let mut value = f64::from(*count);
            let field = NumberField { whole: true, ..field_for(ui, parameter) };
            let response = field.show(ui, &mut value).on_hover_text(help);
            *count = value as u32;
            response.changed()
        }),
        ParameterValue::Point(vector) | ParameterValue::Direction(vector) => {
            // The three fields have no room for the unit, so it goes into the label.
            let label = if unit.is_empty() { label.to_owned() } else { format!("{label}, {unit}") };
            row_with_label_width(ui, &label, VECTOR_LABEL_WIDTH, help, |ui| {
                vector_fields(ui, parameter, vector)
            })
        }
    }
}

/// A field for each of X, Y and Z, after its coloured letter. Returns whether any of them changed.
fn vector_fields(ui: &mut Ui, parameter: &Parameter, vector: &mut DVec3) -> bool {
    const LETTER_WIDTH: f32 = 9.0;
    const SPACING: f32 = 1.0;
    ui.spacing_mut().item_spacing.x = SPACING;
    ui.spacing_mut().button_padding.x = 1.0;
    let width = ((ui.available_width() - 5.0 * SPACING) / 3.0 - LETTER_WIDTH).floor();

    let mut changed = false;
    for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
        let (rect, _) = ui.allocate_exact_size(vec2(LETTER_WIDTH, ROW), Sense::hover());
        ui.painter().text(
            rect.right_center(),
            Align2::RIGHT_CENTER,
            letter,
            theme::bold(9.5),
            AXIS_COLORS[axis],
        );

        let name = format!("{} {letter}", parameter.label);
        let field = NumberField { name: &name, unit: "", width, ..field_for(ui, parameter) };
        changed |= field.show(ui, &mut vector[axis]).on_hover_text(parameter.help).changed();
    }
    changed
}

/// The row for a number that is set only while its checkbox is ticked. Ticking sets it to `default`.
pub(in crate::editor) fn optional(
    ui: &mut Ui,
    label: &str,
    parameter: &Parameter,
    value: &mut Option<f64>,
    default: f64,
) {
    row(ui, label, parameter.help, |ui| {
        let mut is_set = value.is_some();
        ui.add(Checkbox::without_text(&mut is_set))
            .accessible_name(label)
            .on_hover_text(parameter.help);

        let mut number = value.unwrap_or(default);
        let field = field_for(ui, parameter);
        ui.add_enabled_ui(is_set, |ui| field.show(ui, &mut number));
        *value = if is_set { Some(number) } else { None };
    });
}

/// A row for each setting, with a red frame round those that have `flaws`. Returns whether any changed.
pub(in crate::editor) fn parameters(
    ui: &mut Ui,
    settings: Vec<(Parameter, ParameterValue<'_>)>,
    flaws: &[Flaw],
) -> bool {
    let mut changed = false;
    for (setting, slot) in settings {
        let row = ui.push_id(setting.key, |ui| parameter(ui, &setting, slot));
        changed |= row.inner;
        if flaws.iter().any(|flaw| flaw.path.last() == Some(&PathStep::Key(setting.key))) {
            let frame = row.response.rect.expand2(vec2(3.0, 1.0));
            ui.painter().rect_stroke(frame, 4.0, (1.5, palette(ui).error), StrokeKind::Inside);
        }
    }
    changed
}

/// Shows the messages of `flaws`. Put them below all the fields, or a message that appears during a
/// drag would move its field away from the pointer.
pub(in crate::editor) fn flaws(ui: &mut Ui, flaws: &[Flaw]) {
    for flaw in flaws {
        problem(ui, &flaw.message);
    }
}

/// A drop-down list that fills the rest of the row. Returns the option that was clicked in this frame.
///
/// `name` is the list's id and accessible name, and `shown` its text while closed. `options` gives each
/// value with its label, and is called only while the list is open.
pub(in crate::editor) fn choice<T: PartialEq, L: Into<String>>(
    ui: &mut Ui,
    name: &str,
    shown: impl Into<WidgetText>,
    current: Option<T>,
    options: impl FnOnce() -> Vec<(T, L)>,
) -> Option<T> {
    let mut picked = None;
    let list =
        ComboBox::from_id_salt(name).selected_text(shown).width(ui.available_width()).truncate();
    let list = list.show_ui(ui, |ui| {
        for (option, label) in options() {
            if ui.selectable_label(current.as_ref() == Some(&option), label.into()).clicked() {
                picked = Some(option);
            }
        }
    });
    list.response.accessible_name(name);
    picked
}

/// A labelled row with a drop-down list that sets `value` to one of `options`.
pub(in crate::editor) fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    [name, help]: [&str; 2],
    value: &mut T,
    options: &[T],
    label_of: impl Fn(T) -> &'static str,
) {
    let labelled = || options.iter().map(|&option| (option, label_of(option))).collect();
    if let Some(picked) =
        row(ui, name, help, |ui| choice(ui, name, label_of(*value), Some(*value), labelled))
    {
        *value = picked;
    }
}
