//! The form of the selected material.

use blastlab_core::{
    document::{Parameter, Part, RuleSet},
    figures::{as_typed, rounded},
    material::{Color, Field, Material, Property},
    project::variants::parent_of,
};
use blastlab_geometry::Pattern;
use egui::{Checkbox, Label, Response, RichText, ScrollArea, Slider, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::{command::LibraryCommand, interior, response_curve};
use crate::editor::{
    FindCommand, FitCommand, PanelContext, ScenarioCommand,
    theme::{GAP, ROW, palette},
    widgets::{
        self,
        form::{self, NumberField},
        small_button, split_row,
    },
    words,
};

/// The room beside a slider for its property in plain words.
const MEANING_WIDTH: f32 = 100.0;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let index = panel.view.library.material;
    let Some(original) = panel.workspace.material(index) else {
        widgets::heading(ui, "Properties", |_| ());
        ui.weak("Add a material to edit it here.");
        return;
    };
    widgets::heading(ui, "Properties", |ui| {
        let library = &panel.workspace.library.content;
        let parts = &panel.scenario().family.parts;
        if parts.iter().all(|part| part.material.position_in(library) != Some(index)) {
            let button = ui.button(RichText::new("Put on the asset").color(palette(ui).accent));
            if button
                .on_hover_text("Make the asset, or one of its parts, of this material")
                .clicked()
            {
                panel.send(ScenarioCommand::AssignSelected);
            }
        }
    });

    let (mut material, rules) = (original.clone(), panel.rules());
    let parent = parent_of(original, &panel.workspace.library.content);
    let former = panel.workspace.library.saved().and_then(|it| it.by_id(original.id)).or(parent);
    let problems = &panel.workspace.problems;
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
            name_and_color(
                ui,
                &mut material,
                std::mem::take(&mut panel.view.library.start_renaming),
            );
            problems_at(ui, &[Field::Name, Field::Id]);
            lineage(ui, panel, index, parent);
        });
        for &property in Property::ALL {
            ui.push_id((index, property), |ui| {
                let former = former.map_or(property.default_value(), |it| it.get(property));
                let slider = property_field(ui, &mut material, property, former, rules);
                mark_ranges(
                    ui,
                    &slider,
                    property,
                    &panel.studies.finder.ranges_for(index, property),
                );
                slider.context_menu(|ui| {
                    panel.menu_item(ui, "Find the value…", true, FindCommand::Prepare(property))
                });
                let mut faults = panel.workspace.problems_of(index).iter();
                if faults.any(|it| it.fault.field() == Field::Property(property)) {
                    let row = ui.min_rect().expand2(vec2(3.0, 1.0));
                    ui.painter().rect_stroke(
                        row,
                        4.0,
                        (1.0, palette(ui).error),
                        egui::StrokeKind::Inside,
                    );
                }
            });
        }
        // Under them all, so that no slider moves while it is dragged.
        ui.push_id((index, "problems"), |ui| {
            problems_at(ui, &Vec::from_iter(Property::ALL.iter().map(|&it| Field::Property(it))));
        });
        ui.add_space(GAP);
        response_curve::show(ui, &material);
        ui.push_id((index, "brought"), |ui| what_it_brings(ui, &mut material));
        ui.push_id((index, "interior"), |ui| interior::show(ui, panel, &mut material));
    });
    if material != *original {
        panel.send(LibraryCommand::Set(index, material));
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

/// What the material at `index` was fitted from and to, if it is a variant.
fn lineage(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize, parent: Option<&Material>) {
    let Some(variant) = panel.workspace.material(index).and_then(|it| it.variant.as_ref()) else {
        return;
    };
    let parent = parent.map_or("a deleted material", |it| &it.name);
    let rules = variant.rules.key();
    widgets::remark(
        ui,
        &format!("A variant of {parent}, fitted to {} for the {rules} rules.", variant.scenario),
    );
    if let Some(cause) = panel.studies.fit_offer.outdated(index, panel.workspace) {
        widgets::warning(ui, &format!("Out of date: {cause}."));
        if ui.button("Refit all variants").clicked() {
            panel.send(FitCommand::RefitAll);
        }
    }
}

/// What an asset takes from it, besides the six properties.
fn what_it_brings(ui: &mut Ui, material: &mut Material) {
    let help =
        "What a part takes when this material is put on it. It is not written to engines' files.";
    form::row(ui, "Density", help, |ui| {
        let Parameter { unit, range, step, .. } = Part::DENSITY;
        let mut density = material.density.map_or(Part::ENGINE_DENSITY, f64::from);
        let mut has_one = material.density.is_some();
        ui.add(Checkbox::without_text(&mut has_one)).accessible_name("It brings a density");
        let (name, width) = ("Density of the material", ui.available_width());
        let field = NumberField { name, unit, range: Some(range), step, whole: false, width };
        ui.add_enabled_ui(has_one, |ui| field.show(ui, &mut density));
        material.density = density.try_into().ok().filter(|_| has_one);
    });
    let help = "How an asset is cut when it is made of this material throughout, unless you have chosen its pattern yourself.";
    let patterns: Vec<Option<Pattern>> =
        std::iter::once(None).chain(Pattern::ALL.map(Some)).collect();
    form::pick(ui, ["Breaks as", help], &mut material.pattern, &patterns, |it| {
        it.map_or("The asset does", Pattern::label)
    });
}

/// Its arrow goes back to `former`.
fn property_field(
    ui: &mut Ui,
    material: &mut Material,
    property: Property,
    former: f32,
    rules: RuleSet,
) -> Response {
    let (label, default, usual) =
        (property.label(), property.default_value(), property.usual_range());
    let least = if property == Property::ForceDivider { "above 0" } else { "0 or more" };
    let help = format!(
        "{}\n\nRange: {least}; the slider covers {} to {}. Default: {default}.",
        rules.help_for(property),
        usual.start(),
        usual.end(),
    );
    let before = material.get(property);
    let mut value = as_typed(before);

    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    let fields = |ui: &mut Ui| {
        if small_button(
            ui,
            Icon::RotateCcw,
            &format!("Reset {label} to {former}"),
            before.to_bits() != former.to_bits(),
        )
        .clicked()
        {
            value = as_typed(former);
        }
        let field = NumberField::of_a_material(label, value, 64.0);
        field.show(ui, &mut value).on_hover_text(&help);
    };
    split_row(ui, fields, |ui| {
        let text = Label::new(label);
        ui.add(text.truncate().show_tooltip_when_elided(false)).on_hover_text(&help);
    });

    let meaning = ui.available_rect_before_wrap().right_top() + vec2(-2.0, 6.5);
    let font = egui::FontId::proportional(10.5);
    ui.painter().text(
        meaning,
        egui::Align2::RIGHT_CENTER,
        words::of_property(property),
        font,
        palette(ui).weak,
    );
    ui.spacing_mut().slider_width = ui.available_width() - MEANING_WIDTH;
    ui.spacing_mut().interact_size.y = 12.0;
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.visuals_mut().selection.bg_fill = palette(ui).accent.gamma_multiply(0.75);
    let scale = Scale::of(property);
    let mut position = scale.position_of(value);
    let slider = Slider::new(&mut position, 0.0..=1.0)
        .smart_aim(false)
        .show_value(false)
        .trailing_fill(true);
    let slider = ui.add(slider).accessible_name(format!("{label} slider"));
    if slider.changed() {
        value = scale.value_at(position);
    }
    material.set(property, value as f32);
    slider
}

/// Where a search found that the expectations hold.
fn mark_ranges(ui: &Ui, slider: &Response, property: Property, ranges: &[[f32; 2]]) {
    // The handle's middle stops short of the ends by its radius.
    let (rail, scale) =
        (slider.rect.x_range().shrink(slider.rect.height() / 2.5), Scale::of(property));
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

/// A slider's steps are factors, with 0 at the very start for a property that can be 0.
struct Scale {
    least: f64,
    most: f64,
    start: f64,
}

impl Scale {
    fn of(property: Property) -> Self {
        let (start, most) = property.usual_range().into_inner();
        Self {
            least: if start > 0.0 {
                as_typed(start)
            } else if most > 1e4 {
                0.1
            } else {
                0.01
            },
            most: most.into(),
            start: as_typed(start),
        }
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
