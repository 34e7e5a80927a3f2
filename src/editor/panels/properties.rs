//! The form of the selected material.

use egui::{Label, RichText, ScrollArea, Slider, SliderClamping, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::{Desk, response_curve};
use crate::{
    editor::{
        command::{LibraryCommand, ScenarioCommand},
        theme::{GAP, ROW, palette},
        widgets::{self, form::NumberField, small_button, split_row},
    },
    material::{Color, Field, Material, Property},
    project::RuleSet,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let index = desk.view.material;
    let Some(original) = desk.workspace.material(index) else {
        widgets::heading(ui, "Properties", |_| ());
        ui.weak("Add a material to edit it here.");
        return;
    };
    widgets::heading(ui, "Properties", |ui| {
        let library = &desk.workspace.library.content;
        let parts = &desk.scenario().family.parts;
        if parts.iter().all(|part| part.material.position_in(library) != Some(index)) {
            let button = ui.button(RichText::new("Put on the asset").color(palette(ui).accent));
            if button
                .on_hover_text("Make every part of the previewed asset of this material")
                .clicked()
            {
                desk.send(ScenarioCommand::AssignSelected);
            }
        }
    });

    let (mut material, rules) = (original.clone(), desk.rules());
    let problems = &desk.workspace.problems;
    let problems_at = |ui: &mut Ui, fields: &[Field]| {
        let faults =
            problems.iter().filter(|problem| problem.index == index).map(|problem| problem.fault);
        faults
            .filter(|fault| fields.contains(&fault.field()))
            .for_each(|it| widgets::problem(ui, &it.to_string()));
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        // Each field has a scope of its own, so that it keeps the keyboard as messages come and go.
        ui.push_id((index, "name"), |ui| {
            name_and_color(ui, &mut material, std::mem::take(&mut desk.view.start_renaming));
            problems_at(ui, &[Field::Name, Field::Id]);
        });
        for &property in Property::ALL {
            ui.push_id((index, property), |ui| {
                property_field(ui, &mut material, property, rules);
                problems_at(ui, &[Field::Property(property)]);
            });
        }
        ui.add_space(GAP);
        response_curve::show(ui, &material);
    });
    if material != *original {
        desk.send(LibraryCommand::Set(index, material));
    }
}

fn name_and_color(ui: &mut Ui, material: &mut Material, take_keyboard: bool) {
    let mut rgb = material.preview_color().0;
    let color = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.x = 1.5 * ROW;
        let button = ui.color_edit_button_srgb(&mut rgb).accessible_name("Preview colour");
        if button.on_hover_text("Its colour in the preview. It has no effect on damage.").changed()
        {
            material.color = Some(Color(rgb));
        }
    };
    split_row(ui, color, |ui| {
        let field =
            TextEdit::singleline(&mut material.name).margin(vec2(6.0, 3.0)).hint_text("Name");
        let response = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Material name");
        if take_keyboard {
            widgets::focus_and_select(&response, &material.name);
        }
        response.on_hover_text("What people pick it by. Renaming keeps its assignments.");
    });
}

fn property_field(ui: &mut Ui, material: &mut Material, property: Property, rules: RuleSet) {
    let (label, default, usual) =
        (property.label(), property.default_value(), property.usual_range());
    let least = if property == Property::ForceDivider { "above 0" } else { "0 or more" };
    let help = format!(
        "{}\n\nRange: {least}; the slider covers {} to {}. Default: {default}.",
        rules.help_for(property),
        usual.start(),
        usual.end(),
    );
    // Through text, so that the f32 0.1 is edited as 0.1.
    let before = material.get(property);
    let mut value: f64 = before.to_string().parse().unwrap_or_default();

    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    let fields = |ui: &mut Ui| {
        if small_button(
            ui,
            Icon::RotateCcw,
            &format!("Reset {label} to {default}"),
            before != default,
        )
        .clicked()
        {
            value = default.into();
        }
        let step = if value.is_normal() { (value.abs() / 200.0).max(0.005) } else { 0.01 };
        let field =
            NumberField { name: label, unit: "", range: None, step, whole: false, width: 68.0 };
        field.show(ui, &mut value).on_hover_text(&help);
    };
    split_row(ui, fields, |ui| {
        let text = Label::new(RichText::new(label).color(palette(ui).weak));
        ui.add(text.truncate().show_tooltip_when_elided(false)).on_hover_text(&help);
    });

    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 12.0;
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.visuals_mut().selection.bg_fill = palette(ui).accent.gamma_multiply(0.75);
    let (low, high) = (f64::from(*usual.start()), f64::from(*usual.end()));
    let mut position = if value.is_nan() { low } else { value.clamp(low, high) };
    let slider = Slider::new(&mut position, low..=high)
        .logarithmic(true)
        .smallest_positive(if high > 1e3 { 0.1 } else { 0.01 })
        .clamping(SliderClamping::Never)
        .show_value(false)
        .trailing_fill(true);
    if ui.add(slider).accessible_name(format!("{label} slider")).changed() {
        value = format!("{position:.2e}").parse().unwrap_or(position);
    }
    material.set(property, value as f32);
}
