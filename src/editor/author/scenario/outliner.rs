//! The Scene tab: the list of objects, and the form for where the active one is.

use blastlab_core::document::{
    Crash, Family, Parameter, ParameterValue, Placement, Scenario, SceneObject,
};
use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use egui::{Id, Popup, RichText, ScrollArea, Sense, TextEdit, Ui};
use lucide_icons::Icon;

use super::{
    ScenarioEditor,
    command::{ScenarioCommand, Selection},
    menus,
};
use crate::editor::{
    author::files::PathPurpose,
    shell::{PanelContext, menu},
    theme::{ROW, palette},
    widgets::{self, ListRow, RowMark, form, small_button, split_row},
};

/// The list scrolls once it has more rows than this, so that the form stays in sight.
const MOST_ROWS: f32 = 10.5;
const USUAL_CHUNKS: u32 = 400;
const SPEED: Parameter = Parameter {
    key: "velocity",
    range: 0.0..=360.0,
    help: "How fast the vehicle drives at the start. It keeps its direction as it is turned.",
    ..Crash::SPEED
};

impl ScenarioEditor {
    pub(super) fn outliner_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let scenario = panel.scenario();
        widgets::heading(ui, "Objects", |ui| {
            let has_room = scenario.objects.len() < Scenario::MOST_OBJECTS;
            Popup::menu(&small_button(ui, Icon::Plus, "Add object", has_room))
                .show(|ui| add_menu(ui, panel));
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list =
                ScrollArea::vertical().max_height(MOST_ROWS * ROW).auto_shrink([false, true]);
            list.show_rows(ui, ROW, scenario.objects.len(), |ui, rows| {
                for index in rows {
                    ui.push_id(index, |ui| self.object_row(ui, panel, index));
                }
            });
        });
        if !scenario.is_scene() {
            widgets::remark(ui, "Drop a mesh on the window to add it beside this object.");
        }

        ui.separator();
        let starts_renaming = std::mem::take(&mut self.starts_renaming);
        ui.push_id(scenario.active(), |ui| object_form(ui, panel, starts_renaming));
    }

    fn object_row(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize) {
        let scenario = panel.scenario();
        let object = &scenario.objects[index];
        let title = object.title();
        let is_hidden = self.hidden.contains(&title);
        let mut toggles_hiding = false;

        let eye = |ui: &mut Ui| {
            let (icon, verb) = if is_hidden { (Icon::EyeOff, "Show") } else { (Icon::Eye, "Hide") };
            toggles_hiding = small_button(ui, icon, &format!("{verb} {title}"), true).clicked();
        };
        split_row(ui, eye, |ui| {
            let color = if is_hidden { palette(ui).weak } else { palette(ui).accent };
            let row = ListRow {
                mark: RowMark::Icon(icon_of(object), color),
                text: &title,
                detail: RichText::new(state_of(panel, index)).small().weak(),
                selected: index == scenario.active(),
                sense: Sense::click(),
            };
            let response = row.show(ui);
            if response.clicked() || response.secondary_clicked() {
                panel.send(ScenarioCommand::Activate(index));
            }
            Popup::context_menu(&response)
                .id(Id::unique(("object menu", index)))
                .show(|ui| menu::show(ui, panel, menus::selection(scenario, Selection::Object)));
        });
        if toggles_hiding {
            panel.send(ScenarioCommand::ToggleHidden(index));
        }
    }
}

/// A row with a list of the objects, for the tabs that are about the active one.
pub(super) fn active_object_choice(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let scenario = panel.scenario();
    let help = "The form, the plots and the heatmap are about this object. A click on another in \
                the 3D view chooses that one.";
    if let Some(index) = object_choice(ui, scenario, ["Object", help], Some(scenario.active())) {
        panel.send(ScenarioCommand::Activate(index));
    }
}

/// Returns the position of the object that was picked in this frame.
pub(super) fn object_choice(
    ui: &mut Ui,
    scenario: &Scenario,
    [name, help]: [&str; 2],
    current: Option<usize>,
) -> Option<usize> {
    let shown = current.map(|index| scenario.objects[index].title()).unwrap_or_default();
    let options = || scenario.objects.iter().map(SceneObject::title).enumerate().collect();
    form::row(ui, name, help, |ui| form::choice(ui, name, shown, current, options))
}

fn icon_of(object: &SceneObject) -> Icon {
    if object.is_fixed {
        Icon::Mountain
    } else if object.is_vehicle() {
        Icon::Car
    } else {
        Icon::Box
    }
}

/// What has become of an object by the time cursor, in a word or two.
fn state_of(panel: &PanelContext<'_>, index: usize) -> String {
    if panel.scenario().objects[index].is_fixed {
        return "fixed".to_owned();
    }
    let Some(run) = panel.preview.current().and_then(|run| run.scene.objects.get(index)) else {
        return String::new();
    };
    let totals = &run.frame(panel.now).totals;
    if let Some(vehicle) = &totals.vehicle {
        let bands = panel.configuration().severity_bands;
        bands.severity_of(vehicle.overall_damage()).name().to_owned()
    } else if totals.bonds_broken == 0 {
        "whole".to_owned()
    } else {
        format!("{:.0} % loose", 100.0 * totals.mass_loose)
    }
}

fn add_menu(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    panel.menu_item(ui, "A mesh or asset file…", PathPurpose::AddObject);
    // An asset that has been set up in a scenario of its own comes with its cut and its materials.
    ui.menu_button("From another scenario", |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for entry in panel.workspace.scenarios().into_iter().filter(|entry| !entry.is_open) {
            panel.menu_item(ui, &entry.name, ScenarioCommand::AddObjectsOf(entry.opening));
        }
    });
    ui.separator();
    for shape in Shape::ALL {
        if ui.button(shape.label()).clicked() {
            let built_in = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, USUAL_CHUNKS));
            let family = Family::of_shape(built_in, panel.library());
            panel.send(ScenarioCommand::AddObject(Box::new(SceneObject::of(family))));
        }
    }
}

fn object_form(ui: &mut Ui, panel: &mut PanelContext<'_>, starts_renaming: bool) {
    let before = panel.scenario().object();
    let flaws = before.placement_flaws();
    let mut object = before.clone();

    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if small_button(ui, Icon::Trash2, "Remove object", panel.scenario().is_scene()).clicked() {
            panel.send(ScenarioCommand::Select(Some(Selection::Object)));
            panel.send(ScenarioCommand::RemoveSelected);
        }
        if small_button(ui, Icon::Copy, "Duplicate object", true).clicked() {
            panel.send(ScenarioCommand::AddObject(Box::new(before.clone())));
        }
    };
    split_row(ui, buttons, |ui| name_field(ui, &mut object, starts_renaming));

    let Placement { mut position, mut turn, mut velocity } = before.placement;
    let mut speed = (before.speed() * 10.0).round() / 10.0;
    let shown_speed = speed;
    let mut settings = vec![
        (Placement::POSITION, ParameterValue::Point(&mut position)),
        (Placement::TURN, ParameterValue::Number(&mut turn)),
    ];
    if before.is_vehicle() {
        settings.push((SPEED, ParameterValue::Number(&mut speed)));
    } else if !before.is_fixed {
        settings.push((Placement::VELOCITY, ParameterValue::Point(&mut velocity)));
    }
    form::parameters(ui, settings, &flaws);
    object.placement = Placement { position, velocity, ..before.placement }.turned_to(turn);
    if speed != shown_speed {
        object.set_speed(speed);
    }

    let help = "Scenery neither moves nor breaks, and stops whatever runs into it.";
    form::row(ui, "Scenery", help, |ui| ui.checkbox(&mut object.is_fixed, "Fixed"));
    if object.is_fixed && !before.is_fixed {
        object.placement.velocity = glam::DVec3::ZERO;
    }

    form::flaws(ui, &flaws);
    if object != *before {
        panel.send(ScenarioCommand::SetObject(Box::new(object)));
    }
}

/// The name counts only once the field is left, as a half-typed name could be that of another object.
fn name_field(ui: &mut Ui, object: &mut SceneObject, takes_keyboard: bool) {
    let id = ui.scope_id().with("name");
    let title = object.title();
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| title.clone());
    let field = TextEdit::singleline(&mut text).desired_width(f32::INFINITY);
    let response = ui.add(field).accessible_name("Name of the object");
    if takes_keyboard {
        response.request_focus();
    }

    if response.lost_focus() && text.trim() != title {
        text.trim().clone_into(&mut object.name);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
}
