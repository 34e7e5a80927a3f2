//! The settings of the selected force, and what it did.

use blastlab_core::document::{Action, CrashKind, Force, Parameter, ParameterValue};
use egui::{
    CursorIcon, Key, Label, Popup, PopupCloseBehavior, RichText, Sense, TextEdit, Ui, vec2,
};
use lucide_icons::Icon;

use super::{ScenarioEditor, command::ScenarioCommand, inspector};
use crate::editor::{
    preview::why::{WhyCommand, WhyPanel},
    shell::{LayoutCommand, LowerTab, PanelContext},
    tune::weapons::WeaponCommand,
    widgets::{self, form, small_button, split_row},
    words,
};

const COPIES: Parameter = Parameter {
    key: "copies",
    label: "Copies",
    unit: "",
    range: 1.0..=500.0,
    step: 0.1,
    help: "How many more of this force to add.",
};
const INTERVAL: Parameter = Parameter {
    key: "interval",
    label: "Every",
    help: "The time from each to the next.",
    ..Force::TIME
};

impl ScenarioEditor {
    pub(super) fn force_form(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        why: &WhyPanel,
        position: usize,
    ) {
        let before = &panel.scenario().forces[position];
        let flaws = before.flaws();
        let is_a_shot = matches!(before.action, Action::Weapon(_));
        let starts_renaming = std::mem::take(&mut self.starts_renaming);
        let mut force = before.clone();

        let buttons = |ui: &mut Ui| {
            inspector::buttons(ui, panel, "Remove force");
            repeat_button(ui, panel, position);
        };
        split_row(ui, buttons, |ui| {
            if is_a_shot {
                ui.label(widgets::title_text(ui, "Shot"));
            } else {
                name_field(ui, &mut force, starts_renaming);
            }
        });
        if is_a_shot {
            weapon_choice(ui, panel, &mut force);
        }
        if let Action::Crash(crash) = &mut force.action {
            let help = "What the vehicle runs into.";
            form::pick(ui, ["Crash", help], &mut crash.kind, &CrashKind::ALL, CrashKind::label);
        }
        let mut settings = force.action.parameters();
        settings.insert(0, (Force::TIME, ParameterValue::Number(&mut force.time)));
        if is_a_shot {
            settings.insert(1, (Force::ROUNDS, ParameterValue::Count(&mut force.rounds)));
        }
        form::parameters(ui, settings, &flaws);

        let namesakes = panel.scenario().forces_like(position).count();
        let changes_all =
            namesakes > 1 && !is_a_shot && self.change_all_checkbox(ui, position, namesakes);
        if force != *before {
            panel.send(if changes_all {
                ScenarioCommand::SetForcesLike(position, force)
            } else {
                ScenarioCommand::SetForce(position, force)
            });
        }

        inspector::messages(ui, 56.0, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            form::flaws(ui, &flaws);
            if !panel.scenario().family().crumples()
                && let Some(caveat) = panel.rules().caveat(&before.action_with(panel.weapons()))
            {
                widgets::warning(ui, caveat);
            }
            effect(ui, panel, why);
        });
    }

    /// Returns whether edits go to all forces of the name.
    fn change_all_checkbox(&mut self, ui: &mut Ui, position: usize, namesakes: usize) -> bool {
        let mut changes_all = !self.edits_one_force && self.new_force != Some(position);
        let checkbox = ui
            .checkbox(&mut changes_all, format!("Change all {namesakes} of this name"))
            .on_hover_text("Their name, strength and size. Each keeps its time and its place.");
        if checkbox.changed() {
            self.edits_one_force = !changes_all;
            self.new_force = None;
        }
        changes_all
    }
}

/// The name counts only once the field is left, as a half-typed name could be that of other forces.
fn name_field(ui: &mut Ui, force: &mut Force, takes_keyboard: bool) {
    let typed_id = ui.make_persistent_id("name");
    let mut typed = ui.data(|data| data.get_temp(typed_id)).unwrap_or_else(|| force.name.clone());
    let field = TextEdit::singleline(&mut typed)
        .hint_text(words::of_action(&force.action))
        .margin(vec2(6.0, 3.0))
        .desired_width(ui.available_width() - 18.0);
    let field = ui.add(field).accessible_name("Name of the force");
    if takes_keyboard {
        widgets::focus_and_select(&field, &typed);
    }

    if field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
        force.name.clone_from(&typed);
    }
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(typed_id, typed));
    } else {
        ui.data_mut(|data| data.remove::<String>(typed_id));
    }
    field.on_hover_text("What it is called, such as Pistol. Expectations refer to hits by name.");
}

/// A shot names its weapon by its own name.
fn weapon_choice(ui: &mut Ui, panel: &mut PanelContext<'_>, shot: &mut Force) {
    let weapons = panel.weapons();
    let current = weapons.iter().position(|weapon| weapon.is_called(&shot.name));
    let edit_button = |ui: &mut Ui| {
        if small_button(ui, Icon::Settings2, "Edit the weapon", true).clicked() {
            panel.send(WeaponCommand::Edit(current.unwrap_or(0)));
        }
    };
    form::row(ui, "Weapon", "Its strength and size are the project's.", |ui| {
        split_row(ui, edit_button, |ui| {
            let options =
                || weapons.iter().map(|weapon| weapon.name.as_str()).enumerate().collect();
            if let Some(picked) = form::choice(ui, "Weapon", &shot.name, current, options) {
                shot.name.clone_from(&weapons[picked].name);
            }
        });
    });
}

/// A line on what the force did, which leads to the Why tab.
fn effect(ui: &mut Ui, panel: &mut PanelContext<'_>, why: &WhyPanel) {
    if panel.preview.shown().is_none() {
        return;
    }
    let text = why.hit_summary(panel).unwrap_or_else(|| "Click to read what it did.".to_owned());
    let label = Label::new(RichText::new(text).small()).wrap().sense(Sense::click());
    let label = ui.add(label).on_hover_cursor(CursorIcon::PointingHand);
    if label.on_hover_text("Click for every bond that it reached").clicked() {
        panel.send(WhyCommand::FollowSelection);
        panel.send(LayoutCommand::SetLowerTab(LowerTab::Why));
    }
}

fn repeat_button(ui: &mut Ui, panel: &mut PanelContext<'_>, force: usize) {
    let button = small_button(ui, Icon::Repeat, "Repeat force", true);
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(170.0);
        let (mut copies, mut interval) =
            ui.data(|data| data.get_temp(button.id)).unwrap_or((2_u32, 1.0));
        form::parameter(ui, &COPIES, ParameterValue::Count(&mut copies));
        form::parameter(ui, &INTERVAL, ParameterValue::Number(&mut interval));
        ui.data_mut(|data| data.insert_temp(button.id, (copies, interval)));

        if ui.add(widgets::main_button(ui, "Add them")).clicked() {
            panel.send(ScenarioCommand::Repeat { force, copies, interval });
            ui.close();
        }
    });
}
