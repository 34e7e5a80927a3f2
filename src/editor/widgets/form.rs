//! Labelled fields in aligned rows.

use egui::{Align, Align2, Checkbox, ComboBox, Label, Layout, RichText, StrokeKind, Ui, vec2};

pub(in crate::editor) use super::number::NumberField;
use blastlab_core::document::{Flaw, Parameter, Slot, Step};

use super::problem;
use crate::editor::theme::{self, AXIS_COLORS, ROW, palette};

const LABEL_WIDTH: f32 = 92.0;
/// Three numbers need more of the row.
const VECTOR_LABEL_WIDTH: f32 = 76.0;

/// A label, and `field` in the rest of the row.
pub(in crate::editor) fn row<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    field: impl FnOnce(&mut Ui) -> R,
) -> R {
    row_with(ui, (label, LABEL_WIDTH), help, field)
}

fn row_with<R>(
    ui: &mut Ui,
    (label, width): (&str, f32),
    help: &str,
    field: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(RichText::new(label).color(palette(ui).weak)).truncate())
                .on_hover_text(help);
        });
        field(ui)
    });
    row.inner
}

/// The row for one setting. Returns whether it was changed.
pub(in crate::editor) fn parameter(ui: &mut Ui, about: &Parameter, slot: Slot<'_>) -> bool {
    let field = |ui: &mut Ui, value: &mut f64, name: &str, unit: &str, whole: bool, width: f32| {
        let range = Some(about.range.clone());
        let field = NumberField { name, unit, range, step: about.step, whole, width };
        field.show(ui, value).on_hover_text(about.help).changed()
    };
    let is_vector = matches!(slot, Slot::Point(_) | Slot::Direction(_));
    let with_unit = format!("{}, {}", about.label, about.unit);
    let label = if is_vector && !about.unit.is_empty() { &with_unit } else { about.label };
    row_with(
        ui,
        (label, if is_vector { VECTOR_LABEL_WIDTH } else { LABEL_WIDTH }),
        about.help,
        |ui| match slot {
            Slot::Number(value) => {
                field(ui, value, about.label, about.unit, false, ui.available_width())
            }
            Slot::Count(count) => {
                let mut value = f64::from(*count);
                let changed =
                    field(ui, &mut value, about.label, about.unit, true, ui.available_width());
                *count = value as u32;
                changed
            }
            Slot::Point(vector) | Slot::Direction(vector) => {
                const LETTER_WIDTH: f32 = 9.0;
                ui.spacing_mut().item_spacing.x = 1.0;
                ui.spacing_mut().button_padding.x = 1.0;
                let width = ((ui.available_width() - 5.0) / 3.0 - LETTER_WIDTH).floor();
                let mut changed = false;
                for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
                    let (mark, _) =
                        ui.allocate_exact_size(vec2(LETTER_WIDTH, ROW), egui::Sense::hover());
                    ui.painter().text(
                        mark.right_center(),
                        Align2::RIGHT_CENTER,
                        letter,
                        theme::bold(9.5),
                        AXIS_COLORS[axis],
                    );
                    changed |= field(
                        ui,
                        &mut vector[axis],
                        &format!("{} {letter}", about.label),
                        "",
                        false,
                        width,
                    );
                }
                changed
            }
        },
    )
}

/// The row for a number that is only set while it is ticked. It starts as `usual`.
pub(in crate::editor) fn optional(
    ui: &mut Ui,
    label: &str,
    about: &Parameter,
    value: &mut Option<f64>,
    usual: f64,
) {
    row(ui, label, about.help, |ui| {
        let (mut is_set, mut number) = (value.is_some(), value.unwrap_or(usual));
        ui.add(Checkbox::without_text(&mut is_set))
            .accessible_name(label)
            .on_hover_text(about.help);
        let Parameter { label: name, unit, step, .. } = *about;
        let (range, width) = (Some(about.range.clone()), ui.available_width());
        ui.add_enabled_ui(is_set, |ui| {
            NumberField { name, unit, range, step, whole: false, width }.show(ui, &mut number)
        });
        *value = is_set.then_some(number);
    });
}

/// The rows for several settings, with a frame round those that have `flaws`. Returns whether any was changed.
pub(in crate::editor) fn parameters(
    ui: &mut Ui,
    settings: Vec<(Parameter, Slot<'_>)>,
    flaws: &[Flaw],
) -> bool {
    let mut changed = false;
    for (about, slot) in settings {
        let row = ui.push_id(about.key, |ui| changed |= parameter(ui, &about, slot)).response.rect;
        if flaws.iter().any(|flaw| flaw.path.last() == Some(&Step::Key(about.key))) {
            ui.painter().rect_stroke(
                row.expand2(vec2(3.0, 1.0)),
                4.0,
                (1.5, palette(ui).error),
                StrokeKind::Inside,
            );
        }
    }
    changed
}

/// They go under all the fields, which would otherwise move away from the pointer.
pub(in crate::editor) fn flaws(ui: &mut Ui, flaws: &[Flaw]) {
    flaws.iter().for_each(|flaw| problem(ui, &flaw.message));
}

/// A drop-down list that fills the row. Returns the option that was picked.
pub(in crate::editor) fn choice<T: PartialEq, L: Into<String>>(
    ui: &mut Ui,
    name: &str,
    shown: impl Into<egui::WidgetText>,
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

/// A row with a drop-down list.
pub(in crate::editor) fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    [name, help]: [&str; 2],
    value: &mut T,
    options: &[T],
    label: impl Fn(T) -> &'static str,
) {
    let options = || options.iter().map(|&option| (option, label(option))).collect();
    let picked = row(ui, name, help, |ui| choice(ui, name, label(*value), Some(*value), options));
    *value = picked.unwrap_or(*value);
}
