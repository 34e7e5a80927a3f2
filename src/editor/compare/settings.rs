//! What a batch runs, and what it is compared with.

use blastlab_core::{
    document::{Crash, CrashKind},
    report::counted,
    study::Search,
};
use egui::{Popup, PopupCloseBehavior, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::{
    command::{CompareCommand, Output},
    set::{BatchSettings, Set},
};
use crate::editor::{
    PanelContext, PathPurpose,
    theme::{ROW, palette},
    widgets::{
        self,
        form::{self, NumberField},
        small_button, split_row,
    },
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (mut settings, is_vehicle) =
        (panel.view.batch.clone(), panel.scenario().family.front.is_some());
    if settings.set == Set::Crashes && !is_vehicle {
        settings.set = Set::Project;
    }
    let progress = panel.studies.batch.job.as_ref().map(|job| job.progress.share());
    let (can_run, mut wanted) = (panel.preview.case.is_some(), None);
    split_row(
        ui,
        |ui| wanted = widgets::work_button(ui, "Run", can_run, progress),
        |ui| {
            let sets = || {
                Set::ALL
                    .into_iter()
                    .filter(|&it| is_vehicle || it != Set::Crashes)
                    .map(|it| (it, it.label()))
                    .collect()
            };
            let picked = ui.allocate_ui(vec2(160.0, ROW), |ui| {
                form::choice(ui, "What to run", settings.set.label(), Some(settings.set), sets)
            });
            settings.set = picked.inner.unwrap_or(settings.set);
            options(ui, panel, &mut settings);
        },
    );
    panel.preview.obstacle.iter().for_each(|cause| widgets::problem(ui, cause));
    panel.view.batch = settings;
    wanted.into_iter().for_each(|start| {
        panel.send(if start { CompareCommand::RunBatch } else { CompareCommand::Cancel })
    });
}

fn options(ui: &mut Ui, panel: &PanelContext<'_>, settings: &mut BatchSettings) {
    let (materials, scenario) =
        (&panel.workspace.library.content.materials, &panel.workspace.scenario.name);
    match settings.set {
        Set::Project => {
            let name = materials.get(panel.view.library.material).map_or("", |it| &it.name);
            ui.weak("on");
            seeds_field(
                ui,
                "Seeds that expectations must hold on",
                1,
                &mut settings.required_seeds,
            );
            ui.checkbox(&mut settings.only_users, format!("Only those with {name}"));
        }
        Set::Materials => {
            let label = if settings.materials.is_empty() {
                "Choose materials…".to_owned()
            } else {
                counted(settings.materials.len(), "other material")
            };
            checklist(ui, &label, &mut settings.materials, materials.len(), |index| {
                (materials[index].id, &materials[index].name)
            });
        }
        Set::Seeds => seeds_field(ui, "Number of seeds", 2, &mut settings.seeds),
        Set::Crashes => {
            checklist(
                ui,
                &counted(settings.crashes.kinds.len(), "kind"),
                &mut settings.crashes.kinds,
                CrashKind::ALL.len(),
                |index| (CrashKind::ALL[index], CrashKind::ALL[index].label()),
            );
            for (number, speed) in (1..).zip(&mut settings.crashes.speeds) {
                let field = NumberField {
                    name: &format!("Speed {number}"),
                    unit: "km/h",
                    range: Some(Crash::SPEED.range),
                    step: 0.2,
                    whole: false,
                    width: 70.0,
                };
                field.show(ui, speed).on_hover_text("0 leaves it out");
            }
        }
        Set::Rules | Set::Iterations => drop(ui.weak(format!("on {scenario}"))),
    }
}

fn seeds_field(ui: &mut Ui, name: &str, fewest: u32, seeds: &mut u32) {
    let (mut count, range) = (f64::from(*seeds), Some(fewest.into()..=Search::MOST_SEEDS.into()));
    let unit = if *seeds == 1 { "seed" } else { "seeds" };
    let field = NumberField { name, unit, range, step: 0.05, whole: true, width: 80.0 };
    field.show(ui, &mut count).on_hover_text(name);
    *seeds = count as u32;
}

/// A button that opens a list of `count` things to tick.
fn checklist<'a, T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Vec<T>,
    count: usize,
    item: impl Fn(usize) -> (T, &'a str),
) {
    let popup =
        Popup::menu(&ui.button(label)).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        ui.set_width(200.0);
        ScrollArea::vertical().max_height(14.5 * ROW).show_rows(ui, ROW, count, |ui, rows| {
            for (value, name) in rows.map(&item) {
                let mut is_ticked = chosen.contains(&value);
                if ui.checkbox(&mut is_ticked, name).changed() {
                    chosen.retain(|it| *it != value);
                    chosen.extend(is_ticked.then_some(value));
                }
            }
        });
    });
}

/// In place of the tally, while the results are out of date.
pub(crate) fn no_verdict(ui: &mut Ui, why: &str) {
    let save = |ui: &mut Ui| {
        ui.add_enabled(false, egui::Button::new("Save results"))
            .on_disabled_hover_text("Run it again first");
    };
    split_row(ui, save, |ui| {
        ui.label(widgets::icon(Icon::CircleDashed).color(palette(ui).warning));
        ui.colored_label(palette(ui).warning, format!("No verdict: {why}"));
    });
}

/// The tally, the baseline and the exports.
pub(crate) fn baseline(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (batch, tolerance) = (&panel.studies.batch, panel.view.batch.tolerance);
    let failed = batch.entries.iter().filter(|entry| !entry.passes(tolerance)).count();
    let buttons = |ui: &mut Ui| {
        Popup::menu(&ui.button("Save results")).show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            Output::OF_A_BATCH.into_iter().for_each(|it| {
                panel.menu_item(ui, it.description().0, true, PathPurpose::Output(it))
            });
        });
        let Some((name, _)) = &batch.baseline else {
            if ui.button("Compare with a baseline…").clicked() {
                panel.send(PathPurpose::LoadBaseline);
            }
            return;
        };
        if small_button(ui, Icon::X, "Close the baseline", true).clicked() {
            panel.send(CompareCommand::CloseBaseline);
        }
        let field = NumberField {
            name: "Tolerance",
            unit: "%",
            range: Some(0.0..=100.0),
            step: 0.1,
            whole: false,
            width: 56.0,
        };
        field
            .show(ui, &mut panel.view.batch.tolerance)
            .on_hover_text("How far a figure may be from the baseline's");
        ui.weak(format!("Against {name}, within"));
    };
    let (vanished, not_run) = batch.missing_runs();
    split_row(ui, buttons, |ui| {
        let (icon, color) = widgets::verdict_mark(ui, failed == 0 && vanished.is_empty());
        if !batch.entries.iter().any(|entry| entry.is_judged()) {
            ui.weak(format!(
                "{}, with no expectations to check",
                counted(batch.entries.len(), "run")
            ));
            return;
        }
        ui.label(widgets::icon(icon).color(color));
        ui.label(format!(
            "{} of {} pass",
            batch.entries.len() - failed,
            counted(batch.entries.len() + vanished.len(), "run")
        ));
    });
    let first_of = |names: &[String]| match names {
        [] => None,
        [only] => Some(only.clone()),
        [first, others @ ..] => Some(format!("{first} and {} more", others.len())),
    };
    if let Some(names) = first_of(&vanished) {
        widgets::problem(ui, &format!("In the baseline, but gone from the project: {names}"));
    }
    if let Some(names) = first_of(&not_run) {
        widgets::warning(ui, &format!("In the baseline, but not run: {names}"));
    }
    if batch.baseline.as_ref().is_some_and(|(_, it)| it.wants_renewing()) {
        let text = "This baseline records no spread and no inputs. Save the results as a baseline to renew it.";
        widgets::warning(ui, text);
    }
}
