//! The settings of the selected force or expectation.

use blastlab_core::{
    document::{Action, CrashFigure, CrashKind, Expectation, Force, Parameter, Slot},
    sections::{Channel, Location, Severity},
    study::{Evidence, Subject, examine, gist},
};
use egui::{Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::{command::ScenarioCommand, state::Selection};
use crate::editor::{
    Lower, PanelContext, WeaponCommand, why,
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

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, selection: Selection) {
    ui.push_id(selection, |ui| match selection {
        Selection::Force(index) => force(ui, panel, index),
        Selection::Expectation(index) => expectation(ui, panel, index),
    });
}

fn force(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize) {
    let before = &panel.scenario().forces[index];
    let mut force = before.clone();
    let start_renaming = std::mem::take(&mut panel.view.scenario.start_renaming_force);
    let buttons = |ui: &mut Ui| {
        buttons(ui, panel, "Remove force");
        repeat(ui, panel, index);
    };
    let is_a_shot = matches!(before.action, Action::Weapon(_));
    split_row(ui, buttons, |ui| {
        if is_a_shot {
            return drop(ui.label(widgets::title_text(ui, "Shot")));
        }
        // It counts only once it is whole, or a half-typed name would join other forces.
        let id = ui.make_persistent_id("name");
        let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| before.name.clone());
        let name = TextEdit::singleline(&mut typed)
            .hint_text(words::of_kind(before.action.label()))
            .margin(vec2(6.0, 3.0));
        let name = ui
            .add(name.desired_width(ui.available_width() - 18.0))
            .accessible_name("Name of the force");
        if start_renaming {
            widgets::focus_and_select(&name, &typed);
        }
        if name.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            force.name.clone_from(&typed);
        }
        match name.has_focus() {
            true => ui.data_mut(|data| _ = data.insert_temp(id, typed)),
            false => ui.data_mut(|data| data.remove::<String>(id)),
        }
        name.on_hover_text(
            "What it is called, such as Pistol. Expectations refer to hits by name.",
        );
    });
    if is_a_shot {
        weapon(ui, panel, &mut force);
    }
    if let Action::Crash(crash) = &mut force.action {
        form::pick(
            ui,
            ["Crash", "What the vehicle runs into."],
            &mut crash.kind,
            &CrashKind::ALL,
            CrashKind::label,
        );
    }
    let mut settings = force.action.parameters();
    settings.insert(0, (Force::TIME, Slot::Number(&mut force.time)));
    form::parameters(ui, settings, &before.flaws());
    let alike = panel.scenario().forces_like(index).count();
    let is_for_all = alike > 1 && !is_a_shot && {
        let view = &mut panel.view.scenario;
        let mut is_for_all = !view.edits_one_force && view.new_force != Some(index);
        let choice = ui
            .checkbox(&mut is_for_all, format!("Change all {alike} of this name"))
            .on_hover_text("Their name, strength and size. Each keeps its time and its place.");
        if choice.changed() {
            (view.edits_one_force, view.new_force) = (!is_for_all, None);
        }
        is_for_all
    };
    if force != *before {
        panel.send(if is_for_all {
            ScenarioCommand::SetForcesLike(index, force)
        } else {
            ScenarioCommand::SetForce(index, force)
        });
    }
    steady(ui, 56.0, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        form::flaws(ui, &before.flaws());
        panel
            .rules()
            .caveat(&before.action_with(panel.weapons()))
            .filter(|_| !panel.scenario().family.crumples())
            .into_iter()
            .for_each(|caveat| widgets::warning(ui, caveat));
        result(ui, panel);
    });
}

/// Which weapon a shot is of, and the way to its settings.
fn weapon(ui: &mut Ui, panel: &mut PanelContext<'_>, shot: &mut Force) {
    let weapons = panel.weapons();
    let current = weapons.iter().position(|it| it.is_called(&shot.name));
    let edit = |ui: &mut Ui| {
        if small_button(ui, Icon::Settings2, "Edit the weapon", true).clicked() {
            panel.send(WeaponCommand::Edit(current.unwrap_or(0)));
        }
    };
    form::row(ui, "Weapon", "Its strength and size are the project's.", |ui| {
        split_row(ui, edit, |ui| {
            let options = || weapons.iter().map(|it| it.name.as_str()).enumerate().collect();
            if let Some(index) = form::choice(ui, "Weapon", &shot.name, current, options) {
                shot.name.clone_from(&weapons[index].name);
            }
        });
    });
}

/// What the selected hit did, and what it came to at the bond that it reached hardest.
fn result(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let Some(run) = &panel.preview.shown else { return };
    let is_shown = matches!(panel.studies.why.subject(), Some(Subject::Hit(_)));
    let hardest = panel.studies.why.entries.first().map(|(_, it)| {
        format!(" Where it hit hardest: {}.", gist(it, why::material_of(run, it.bond)))
    });
    let text = if is_shown {
        why::tally_text(panel) + &hardest.unwrap_or_default()
    } else {
        "Click to read what it did.".to_owned()
    };
    let label =
        egui::Label::new(egui::RichText::new(text).small()).wrap().sense(egui::Sense::click());
    if ui
        .add(label)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text("Click for every bond that it reached")
        .clicked()
    {
        panel.view.inspect(None);
        panel.view.lower = Lower::Why;
    }
}

fn repeat(ui: &mut Ui, panel: &mut PanelContext<'_>, force: usize) {
    let button = small_button(ui, Icon::Repeat, "Repeat force", true);
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(170.0);
        let (mut copies, mut interval) =
            ui.data(|data| data.get_temp(button.id)).unwrap_or((2_u32, 1.0));
        form::parameter(ui, &COPIES, Slot::Count(&mut copies));
        form::parameter(ui, &INTERVAL, Slot::Number(&mut interval));
        ui.data_mut(|data| data.insert_temp(button.id, (copies, interval)));
        if ui.add(widgets::main_button(ui, "Add them")).clicked() {
            panel.send(ScenarioCommand::Repeat { force, copies, interval });
            ui.close();
        }
    });
}

fn expectation(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize) {
    let (scenario, bands) =
        (panel.scenario(), panel.workspace.configuration.content.severity_bands);
    let before = &scenario.expectations[index];
    let mut expectation = before.clone();
    widgets::heading(ui, &words::of_expectation(before), |ui| {
        buttons(ui, panel, "Remove expectation")
    });
    match &mut expectation {
        Expectation::Severity { is, .. } => form::pick(
            ui,
            ["Severity", "The band that the overall damage must be in."],
            is,
            &Severity::ALL,
            Severity::name,
        ),
        Expectation::MostDamaged { is, .. } => form::pick(
            ui,
            ["Location", "The location that must rank first."],
            is,
            &Location::ALL,
            Location::name,
        ),
        Expectation::Section { channel, .. } => form::pick(
            ui,
            ["Damage", "Which of a section's two figures."],
            channel,
            &Channel::ALL,
            words::of_channel,
        ),
        Expectation::Impact { figure, .. } => {
            form::pick(ui, ["Figure", figure.help()], figure, &CrashFigure::ALL, CrashFigure::label)
        }
        Expectation::NoDamage { hit } => {
            form::row(ui, "Hit", "Every force of this name counts.", |ui| {
                let titles = || {
                    std::collections::BTreeSet::from_iter(scenario.forces.iter().map(Force::title))
                        .into_iter()
                        .map(|it| (it, words::of_kind(it)))
                        .collect()
                };
                *hit = form::choice(ui, "Hit", words::of_kind(hit), Some(hit.as_str()), titles)
                    .unwrap_or(hit)
                    .to_owned();
            })
        }
        _ => {}
    }
    form::parameters(ui, expectation.parameters(), &before.flaws());
    if expectation != *before {
        panel.send(ScenarioCommand::SetExpectation(index, expectation));
    }
    let finding = panel
        .preview
        .current()
        .and_then(|run| examine(before, &Evidence::of(run, scenario, bands)));
    steady(ui, 32.0, |ui| match (before.flaws(), finding) {
        (flaws, _) if !flaws.is_empty() => form::flaws(ui, &flaws),
        (_, Some(finding)) => {
            let (icon, color) = widgets::verdict_mark(ui, finding.passed());
            let verdict = if finding.passed() { "Holds" } else { "Fails" };
            widgets::note(ui, icon, color, &format!("{verdict}: {}", finding.observed));
        }
        (_, None) => {
            widgets::note(ui, Icon::CircleDashed, ui.visuals().weak_text_color(), "Not known yet")
        }
    });
}

/// Of a fixed height, so that the fields above stay under the pointer as messages come and go.
fn steady(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false)
        .show(ui, contents);
}

fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>, remove: &str) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if small_button(ui, Icon::X, "Close the inspector", true).clicked() {
        panel.send(ScenarioCommand::Select(None));
    }
    if small_button(ui, Icon::Trash2, remove, true).clicked() {
        panel.send(ScenarioCommand::RemoveSelected);
    }
}
