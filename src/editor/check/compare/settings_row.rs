//! The row at the top of a tab of batches, which says what the next batch runs.

use blastlab_core::{
    document::{Crash, CrashKind},
    report::counted,
    study::{Experiment, StandardBatch},
};
use egui::{Checkbox, Popup, PopupCloseBehavior, ScrollArea, Ui, vec2};

use super::{
    command::{BatchKind, CompareCommand},
    settings::BatchSettings,
};
use crate::editor::{
    shell::PanelContext,
    theme::ROW,
    widgets::{
        self,
        form::{self, NumberField},
        split_row,
    },
};

/// `progress` is that of the batch that is running, if one is.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    settings: &mut BatchSettings,
    progress: Option<f32>,
) {
    let can_run = panel.preview.case().is_some();
    let mut pressed = None;
    split_row(
        ui,
        |ui| pressed = widgets::work_button(ui, "Run", can_run, progress),
        |ui| {
            if BatchKind::VARIATIONS.contains(&settings.kind) {
                kind_choice(ui, &mut settings.kind);
            }
            options(ui, panel, settings);
        },
    );
    match pressed {
        Some(true) => panel.send(CompareCommand::RunBatch),
        Some(false) => panel.send(CompareCommand::Cancel),
        None => {}
    }

    if let Some(obstacle) = panel.preview.obstacle() {
        widgets::problem(ui, &obstacle.to_string());
    }
}

fn kind_choice(ui: &mut Ui, kind: &mut BatchKind) {
    let options = || BatchKind::VARIATIONS.map(|kind| (kind, kind.label())).into();
    let list = |ui: &mut Ui| form::choice(ui, "What to vary", kind.label(), Some(*kind), options);
    if let Some(picked) = ui.allocate_ui(vec2(160.0, ROW), list).inner {
        *kind = picked;
    }
}

fn options(ui: &mut Ui, panel: &PanelContext<'_>, settings: &mut BatchSettings) {
    let materials = &panel.library().materials;
    match settings.kind {
        BatchKind::Project => {
            ui.weak("Expectations must hold on");
            seeds_field(
                ui,
                "Seeds that expectations must hold on",
                1,
                &mut settings.required_seeds,
            );
            let name = materials.get(panel.selected_material).map_or("", |material| &material.name);
            ui.checkbox(&mut settings.only_users, format!("Only those with {name}"));
        }
        BatchKind::Materials => {
            let label = match settings.materials.len() {
                0 => "Choose materials…".to_owned(),
                count => counted(count, "other material"),
            };
            checklist(ui, &label, &mut settings.materials, materials, |material| {
                (material.id, &material.name)
            });
        }
        BatchKind::Seeds => seeds_field(ui, "Number of seeds", 2, &mut settings.seeds),
        BatchKind::Vehicles => {
            batch_options(ui, &mut settings.standard);
            vehicle_choice(ui, panel, &mut settings.every_vehicle);
        }
        BatchKind::Rules | BatchKind::Iterations => {
            ui.weak(format!("on {}", panel.workspace.scenario.name));
        }
    }
}

fn batch_options(ui: &mut Ui, batch: &mut StandardBatch) {
    let label = format!("{} of crash", counted(batch.kinds.len(), "kind"));
    checklist(ui, &label, &mut batch.kinds, &CrashKind::ALL, |&kind| (kind, kind.label()));
    for (number, speed) in (1..).zip(&mut batch.speeds) {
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
    ui.checkbox(&mut batch.has_weapons, "Shots and a blast")
        .on_hover_text("Ten pistol shots, ten rifle shots and a grenade, each at the left side");
}

fn vehicle_choice(ui: &mut Ui, panel: &PanelContext<'_>, every_vehicle: &mut bool) {
    const LABEL: &str = "Every vehicle";
    if panel.scenario().family().front.is_some() {
        ui.checkbox(every_vehicle, LABEL).on_hover_text(
            "Each different vehicle of the project's scenarios, and not only the open one",
        );
    } else {
        ui.add_enabled(false, Checkbox::new(&mut true, LABEL))
            .on_disabled_hover_text("The open scenario has no vehicle");
    }
}

fn seeds_field(ui: &mut Ui, name: &str, fewest: u32, seeds: &mut u32) {
    let field = NumberField {
        name,
        unit: if *seeds == 1 { "seed" } else { "seeds" },
        range: Some(fewest.into()..=Experiment::MOST_SEEDS.into()),
        step: 0.05,
        whole: true,
        width: 80.0,
    };
    let mut count = f64::from(*seeds);
    field.show(ui, &mut count).on_hover_text(name);
    *seeds = count as u32;
}

/// A button that opens a list of `options` to tick. `describe` gives an option's value and its label.
fn checklist<'a, Choice, Value: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Vec<Value>,
    options: &'a [Choice],
    describe: impl Fn(&'a Choice) -> (Value, &'a str),
) {
    Popup::menu(&ui.button(label)).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            ui.set_width(200.0);
            ScrollArea::vertical().max_height(14.5 * ROW).show_rows(
                ui,
                ROW,
                options.len(),
                |ui, rows| {
                    for (value, name) in options[rows].iter().map(&describe) {
                        let mut is_ticked = chosen.contains(&value);
                        if !ui.checkbox(&mut is_ticked, name).changed() {
                            continue;
                        }
                        if is_ticked {
                            chosen.push(value);
                        } else {
                            chosen.retain(|other| *other != value);
                        }
                    }
                },
            );
        },
    );
}
