//! One of a material's six properties: its number, its reset button and its slider.

use blastlab_core::{
    figures::{as_typed, rounded},
    material::{Material, Property, RuleSet},
};
use egui::{Align2, FontId, Label, Response, Slider, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::{
    theme::palette,
    widgets::{form::NumberField, small_button, split_row},
    words,
};

/// The room beside a slider for the property's meaning in plain words, in points.
const MEANING_WIDTH: f32 = 100.0;

/// Returns the slider's response.
pub(super) fn show(
    ui: &mut Ui,
    material: &mut Material,
    property: Property,
    reset_value: f32,
    rules: RuleSet,
) -> Response {
    let label = property.label();
    let help = help_text(property, rules);
    let before = material.get(property);
    let mut value = as_typed(before);

    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    let fields = |ui: &mut Ui| {
        let can_reset = before.to_bits() != reset_value.to_bits();
        if small_button(ui, Icon::RotateCcw, &format!("Reset {label} to {reset_value}"), can_reset)
            .clicked()
        {
            value = as_typed(reset_value);
        }
        NumberField::of_a_material(label, value, 64.0).show(ui, &mut value).on_hover_text(&help);
    };
    split_row(ui, fields, |ui| {
        ui.add(Label::new(label).truncate().show_tooltip_when_elided(false)).on_hover_text(&help);
    });

    let meaning_place = ui.available_rect_before_wrap().right_top() + vec2(-2.0, 6.5);
    let font = FontId::proportional(10.5);
    ui.painter().text(
        meaning_place,
        Align2::RIGHT_CENTER,
        words::of_property(property),
        font,
        palette(ui).weak,
    );

    let response = slider(ui, property, &mut value);
    material.set(property, value as f32);
    response
}

fn help_text(property: Property, rules: RuleSet) -> String {
    let allowed = if property == Property::ForceDivider { "above 0" } else { "0 or more" };
    let usual = property.usual_range();
    format!(
        "{}\n\nRange: {allowed}; the slider covers {} to {}. Default: {}.",
        rules.help_for(property),
        usual.start(),
        usual.end(),
        property.default_value(),
    )
}

fn slider(ui: &mut Ui, property: Property, value: &mut f64) -> Response {
    ui.spacing_mut().slider_width = ui.available_width() - MEANING_WIDTH;
    ui.spacing_mut().interact_size.y = 12.0;
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.visuals_mut().selection.bg_fill = palette(ui).accent.gamma_multiply(0.75);

    let scale = SliderScale::of(property);
    let mut position = scale.position_of(*value);
    let slider = Slider::new(&mut position, 0.0..=1.0)
        .smart_aim(false)
        .show_value(false)
        .trailing_fill(true);
    let response = ui.add(slider).accessible_name(format!("{} slider", property.label()));
    if response.changed() {
        *value = scale.value_at(position);
    }
    response
}

/// Underlines the stretches of the slider in which a search found that the expectations hold.
pub(super) fn mark_ranges(ui: &Ui, slider: &Response, property: Property, ranges: &[[f32; 2]]) {
    // The handle's middle stops short of the ends by its radius.
    let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
    let scale = SliderScale::of(property);
    for range in ranges {
        let [from, to] =
            range.map(|value| egui::lerp(rail, scale.position_of(value.into()) as f32));
        ui.painter().hline(
            from - 1.5..=to + 1.5,
            slider.rect.bottom() + 1.5,
            (3.0, palette(ui).good),
        );
    }
}

/// A logarithmic scale from `least` to `most`, with positions from 0 to 1.
struct SliderScale {
    least: f64,
    most: f64,
    /// The value at position 0 itself. It is 0 for a property that can be 0.
    start: f64,
}

impl SliderScale {
    fn of(property: Property) -> Self {
        let (start, most) = property.usual_range().into_inner();
        let least = if start > 0.0 {
            as_typed(start)
        } else if most > 1e4 {
            0.1
        } else {
            0.01
        };
        Self { least, most: most.into(), start: as_typed(start) }
    }

    fn position_of(&self, value: f64) -> f64 {
        if value > self.least {
            (value / self.least).log(self.most / self.least).min(1.0)
        } else {
            0.0
        }
    }

    fn value_at(&self, position: f64) -> f64 {
        let value = self.least * (self.most / self.least).powf(position);
        if position > 0.0 { rounded(value, 3) } else { self.start }
    }
}
