//! The form of the selected material.

use blastlab_core::{
    document::{Parameter, Part},
    material::{Color, LibraryProblem, Material, MaterialField, Property},
    project::variants::{HandSet, parent_of},
};
use blastlab_geometry::Pattern;
use egui::{Checkbox, RichText, ScrollArea, StrokeKind, TextEdit, Ui, vec2};

use super::{LibraryEditor, command::LibraryCommand, interior, property_field, response_curve};
use crate::editor::{
    author::scenario::ScenarioCommand,
    shell::PanelContext,
    theme::{GAP, ROW, palette},
    tune::{
        fit::Fitter,
        solve::{GoalSolver, SolverTask},
    },
    widgets::{
        self,
        form::{self, NumberField},
        split_row,
    },
};

impl LibraryEditor {
    pub fn properties_ui(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        fit: &Fitter,
        solver: &GoalSolver,
    ) {
        let position = self.selected;
        let Some(original) = panel.workspace.material(position) else {
            widgets::heading(ui, "Properties", |_| ());
            ui.weak("Add a material to edit it here.");
            return;
        };
        widgets::heading(ui, "Properties", |ui| assign_button(ui, panel));

        let mut material = original.clone();
        let problems = panel.workspace.problems_of(position);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            // Each field has a scope of its own, so that it keeps the keyboard as messages come and go.
            ui.push_id((position, "name"), |ui| {
                name_and_color(ui, &mut material, std::mem::take(&mut self.starts_renaming));
                show_problems(ui, problems, |field| {
                    matches!(field, MaterialField::Name | MaterialField::Id)
                });
                lineage(ui, panel, fit, original);
            });
            for &property in Property::ALL {
                ui.push_id((position, property), |ui| {
                    property_row(ui, panel, solver, &mut material, property)
                });
            }
            // The problems come under all of the sliders, so that none moves while it is dragged.
            ui.push_id((position, "problems"), |ui| {
                show_problems(ui, problems, |field| matches!(field, MaterialField::Property(_)));
            });

            ui.add_space(GAP);
            response_curve::show(ui, &material, panel.weapons());
            ui.push_id((position, "density and pattern"), |ui| {
                density(ui, &mut material);
                pattern(ui, &mut material);
            });
            ui.push_id((position, "interior"), |ui| interior::show(ui, panel, &mut material));
        });
        if material != *original {
            panel.send(LibraryCommand::Set(position, material));
        }
    }
}

/// Shown while no part is made of the selected material.
fn assign_button(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let is_made_of_it =
        |part: &Part| part.material.position_in(panel.library()) == Some(panel.selected_material);
    if panel.scenario().parts().any(is_made_of_it) {
        return;
    }
    let button = ui.button(RichText::new("Put on the asset").color(palette(ui).accent));
    if button.on_hover_text("Make the asset, or one of its parts, of this material").clicked() {
        panel.send(ScenarioCommand::AssignSelected);
    }
}

fn show_problems(
    ui: &mut Ui,
    problems: &[LibraryProblem],
    is_wanted: impl Fn(MaterialField) -> bool,
) {
    for problem in problems {
        if is_wanted(problem.fault.field()) {
            widgets::problem(ui, &problem.fault.to_string());
        }
    }
}

fn name_and_color(ui: &mut Ui, material: &mut Material, takes_keyboard: bool) {
    let Color(mut rgb) = material.preview_color();
    let color_button = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.x = 1.5 * ROW;
        let button = ui.color_edit_button_srgb(&mut rgb).accessible_name("Preview colour");
        if button.on_hover_text("Its colour in the preview. It has no effect on damage.").changed()
        {
            material.color = Some(Color(rgb));
        }
    };
    split_row(ui, color_button, |ui| {
        let field =
            TextEdit::singleline(&mut material.name).margin(vec2(6.0, 3.0)).hint_text("Name");
        let response = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Material name");
        if takes_keyboard {
            widgets::focus_and_select(&response, &material.name);
        }
        response.on_hover_text("What people pick it by. Renaming keeps its assignments.");
    });
}

/// Says what the selected material was fitted from and to, if it is a variant.
fn lineage(ui: &mut Ui, panel: &mut PanelContext<'_>, fit: &Fitter, material: &Material) {
    let Some(variant) = &material.variant else { return };
    let parent =
        parent_of(material, panel.library()).map_or("a deleted material", |parent| &parent.name);
    let rules = variant.rules.key();
    widgets::remark(
        ui,
        &format!("A variant of {parent}, fitted to {} for the {rules} rules.", variant.scenario),
    );

    if let Some(cause) = fit.why_outdated(panel.selected_material, panel.workspace) {
        widgets::warning(ui, &format!("Out of date: {cause}."));
        if ui.button("Refit all variants").clicked() {
            panel.send(SolverTask::Refit(HandSet::Keep));
        }
    }
}

fn property_row(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    solver: &GoalSolver,
    material: &mut Material,
    property: Property,
) {
    // Reset goes back to the saved value, or to a new variant's parent's, or else to the default.
    let saved = panel.workspace.library.saved().and_then(|library| library.by_id(material.id));
    let origin = saved.or_else(|| parent_of(material, panel.library()));
    let reset_value = origin.map_or(property.default_value(), |origin| origin.get(property));

    let slider = property_field::show(ui, material, property, reset_value, panel.rules());
    property_field::mark_ranges(
        ui,
        &slider,
        property,
        &solver.ranges_for(panel.preview, panel.selected_material, property),
    );
    slider.context_menu(|ui| {
        let can_search = panel.preview.case().is_some_and(|case| {
            let is_in_use =
                case.scenario.materials_in(&case.library).contains(&panel.selected_material);
            is_in_use && !case.scenario.expectations.is_empty()
        });
        panel.menu_item_if(ui, can_search, "Find the value…", SolverTask::FindValue(property));
        if !can_search {
            widgets::remark(ui, "This needs an asset of the material, and an expectation.");
        }
    });

    let problems = panel.workspace.problems_of(panel.selected_material);
    if problems.iter().any(|problem| problem.fault.field() == MaterialField::Property(property)) {
        let outline = ui.min_rect().expand2(vec2(3.0, 1.0));
        ui.painter().rect_stroke(outline, 4.0, (1.0, palette(ui).error), StrokeKind::Inside);
    }
}

fn density(ui: &mut Ui, material: &mut Material) {
    let help =
        "What a part takes when this material is put on it. It is not written to engines' files.";
    form::row(ui, "Density", help, |ui| {
        let mut has_density = material.density.is_some();
        ui.add(Checkbox::without_text(&mut has_density)).accessible_name("It brings a density");

        let Parameter { unit, range, step, .. } = Part::DENSITY;
        let field = NumberField {
            name: "Density of the material",
            unit,
            range: Some(range),
            step,
            whole: false,
            width: ui.available_width(),
        };
        let mut density = material.density.map_or(Part::ENGINE_DENSITY, f64::from);
        ui.add_enabled_ui(has_density, |ui| field.show(ui, &mut density));
        material.density = if has_density { density.try_into().ok() } else { None };
    });
}

fn pattern(ui: &mut Ui, material: &mut Material) {
    let help = "How an asset is cut when it is made of this material throughout, \
                unless you have chosen its pattern yourself.";
    let mut patterns = vec![None];
    patterns.extend(Pattern::ALL.map(Some));
    let label = |pattern: Option<Pattern>| pattern.map_or("The asset does", Pattern::label);
    form::pick(ui, ["Breaks as", help], &mut material.pattern, &patterns, label);
}
