//! The scenario: its asset, parts, forces and expectations.

use egui::{CollapsingHeader, Popup, RichText, ScrollArea, Sense, TextEdit, Ui};
use lucide_icons::Icon;

use super::Desk;
use crate::{
    asset::{BuiltIn, Pattern, Shape},
    editor::{
        command::{ScenarioCommand, ViewCommand},
        theme::{GAP, ROW, palette},
        tools::Tool,
        view::Selection,
        widgets::{
            self, ListRow, Mark,
            form::{self, NumberField},
            heading, small_button, split_row,
        },
    },
    project::{
        Action, AssetSource, Crash, CrashKind, Expectation, Family, Front, MaterialRef, Part,
        Scenario, Slot,
    },
    sections::{Assessment, Channel, Location, Snapshot},
    sim::Tick,
    study::examine,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    header(ui, desk);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let sections: [fn(&mut Ui, &mut Desk<'_>); _] = [asset, parts, forces, expectations, run];
        for (number, section) in sections.into_iter().enumerate() {
            ui.separator();
            ui.push_id(number, |ui| section(ui, desk));
        }
    });
}

fn header(ui: &mut Ui, desk: &mut Desk<'_>) {
    let workspace = desk.workspace;
    let marker = |ui: &mut Ui| {
        if workspace.scenario.has_edits() {
            widgets::unsaved_marker(ui, "scenario");
        }
    };
    split_row(ui, marker, |ui| {
        ui.label(widgets::title_text(ui, "Scenario"));
        ui.add_space(5.0 * GAP);
        let options = || {
            let entries = workspace.scenarios().into_iter();
            entries.map(|entry| ((!entry.is_open).then_some(entry.opening), entry.name)).collect()
        };
        if let Some(Some(opening)) =
            form::choice(ui, "Open scenario", &workspace.scenario.name, Some(None), options)
        {
            desk.send(opening);
        }
    });
}

fn asset(ui: &mut Ui, desk: &mut Desk<'_>) {
    let scenario = desk.scenario();
    let AssetSource::BuiltIn(original) = &scenario.family.asset;
    let mut recipe = original.clone();

    form::row(ui, "Asset", "A built-in shape, and how it is cut into chunks.", |ui| {
        ui.columns(2, |halves| {
            let shapes = || Shape::ALL.map(|it| (it, it.label())).to_vec();
            let shape = form::choice(
                &mut halves[0],
                "Shape",
                recipe.shape.label(),
                Some(recipe.shape),
                shapes,
            );
            if let Some(shape) = shape.filter(|&shape| shape != recipe.shape) {
                recipe = BuiltIn { shape, size: shape.usual_size(), ..recipe };
            }
            let patterns = || Pattern::ALL.map(|it| (it, it.label())).to_vec();
            let pattern = form::choice(
                &mut halves[1],
                "Pattern",
                recipe.pattern.label(),
                Some(recipe.pattern),
                patterns,
            );
            recipe.pattern = pattern.unwrap_or(recipe.pattern);
        });
    });
    form::parameter(ui, &AssetSource::SIZE, Slot::Point(&mut recipe.size));
    form::parameter(ui, &AssetSource::CHUNKS, Slot::Count(&mut recipe.chunks));
    if recipe != *original {
        let mut family = scenario.family.clone();
        family.set_shape(recipe, &desk.workspace.library.content);
        desk.send(ScenarioCommand::SetFamily(family));
    }

    form::row(ui, "Seed", "Each seed gives another fracture of the same shape.", |ui| {
        let mut seed = scenario.seed as f64;
        let (range, width) =
            (Some(0.0..=f64::from(u32::MAX)), ui.available_width() - ROW - 1.5 * GAP);
        let field = NumberField { name: "Seed", unit: "", range, step: 0.1, whole: true, width };
        if field.show(ui, &mut seed).changed() {
            desk.send(ScenarioCommand::SetSeed(seed as u64));
        }
        if small_button(ui, Icon::Dices, "Next seed", true).clicked() {
            desk.send(ScenarioCommand::SetSeed(scenario.seed.wrapping_add(1)));
        }
    });

    let label = |front: Option<Front>| {
        front.map_or("No".to_owned(), |it| format!("Front is {}", it.label()))
    };
    let options =
        || std::iter::once(None).chain(Front::ALL.map(Some)).map(|it| (it, label(it))).collect();
    let current = scenario.family.front;
    let help = "A vehicle stands free, can be crashed, and has its damage counted in 27 sections. Choosing No removes the crashes.";
    if let Some(front) = form::row(ui, "Vehicle", help, |ui| {
        form::choice(ui, "Vehicle", label(current), Some(current), options)
    }) {
        desk.send(ScenarioCommand::SetFamily(Family { front, ..scenario.family.clone() }));
    }
}

fn parts(ui: &mut Ui, desk: &mut Desk<'_>) {
    let family = &desk.scenario().family;
    if family.parts.len() <= 2 {
        return part_rows(ui, desk);
    }
    // So many would push the forces out of sight.
    let mass = desk.preview.shown.as_ref().map_or(0.0, |run| family.mass_of(&run.stage.asset));
    let title = widgets::title_text(ui, &format!("{} parts, {mass:.0} kg", family.parts.len()));
    CollapsingHeader::new(title).id_salt("parts").show_unindented(ui, |ui| part_rows(ui, desk));
}

fn part_rows(ui: &mut Ui, desk: &mut Desk<'_>) {
    let library = &desk.workspace.library.content;
    let mut family = desk.scenario().family.clone();
    for part in &mut family.parts {
        let current = part.material.position_in(library);
        let shown = match current {
            Some(index) => RichText::new(&library.materials[index].name),
            None => {
                RichText::new(format!("{} (missing)", part.material.name)).color(palette(ui).error)
            }
        };
        let name = format!("Material of {}", part.name);
        let options = || {
            library.materials.iter().map(|material| material.name.as_str()).enumerate().collect()
        };
        let help = "The material of this part.";
        if let Some(index) =
            form::row(ui, &part.name, help, |ui| form::choice(ui, &name, shown, current, options))
        {
            part.material = MaterialRef::to(&library.materials[index]);
            desk.view.material = index;
        }
        form::parameter(ui, &Part::DENSITY, Slot::Number(&mut part.density));
    }
    if family != desk.scenario().family {
        desk.send(ScenarioCommand::SetFamily(family));
    }
}

fn forces(ui: &mut Ui, desk: &mut Desk<'_>) {
    let scenario = desk.scenario();
    heading(ui, "Forces", |ui| {
        if scenario.family.front.is_some() {
            Popup::menu(&small_button(ui, Icon::Plus, "Add crash", true)).show(|ui| {
                for kind in CrashKind::ALL {
                    desk.menu_item(
                        ui,
                        kind.label(),
                        true,
                        ScenarioCommand::Strike(Action::Crash(Crash::of_kind(kind))),
                    );
                }
            });
        }
    });
    if scenario.forces.is_empty() {
        ui.weak("Pick a force above the 3D view, then click the asset.");
    }
    let mut forces: Vec<_> = scenario.forces.iter().enumerate().collect();
    forces.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));

    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, force) in forces {
        let palette = palette(ui);
        let mark = match force.flaws().is_empty() {
            true => Mark::Icon(Tool::icon_of(&force.action), palette.accent),
            false => Mark::Icon(Icon::TriangleAlert, palette.error),
        };
        let late = if force.time > scenario.duration { "after the end, " } else { "" };
        let speed = match &force.action {
            Action::Crash(crash) => format!("{} km/h, ", crash.speed),
            _ => String::new(),
        };
        let detail = format!("{speed}{late}{:.2} s", force.time);
        if row(ui, desk, Selection::Force(index), mark, force.action.label(), &detail)
            .double_clicked()
        {
            desk.send(ViewCommand::Seek(Tick::of_event(force.time)));
        }
    }
}

fn expectations(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bands = &desk.workspace.configuration.content.severity_bands;
    heading(ui, "Expectations", |ui| {
        let button = small_button(ui, Icon::Plus, "Add expectation", true);
        Popup::menu(&button).show(|ui| {
            let now = desk.frame().map(|frame| frame.totals).unwrap_or_default();
            let time = (now.time * 100.0).round() / 100.0;
            let (percent, pieces) = (now.percent_broken().round(), now.pieces as u32);
            let (min_percent, max_percent) =
                ((percent - 10.0).max(0.0), (percent + 10.0).min(100.0));
            for (label, expectation) in [
                ("Stands until now", Expectation::StandsUntil { time }),
                (
                    "Bonds broken by now",
                    Expectation::BondsBroken { time, min_percent, max_percent },
                ),
                (
                    "Pieces by now",
                    Expectation::Pieces { time, min: pieces.div_ceil(2), max: pieces + pieces / 2 },
                ),
            ] {
                desk.menu_item(ui, label, true, ScenarioCommand::AddExpectation(expectation));
            }
            if let Some(vehicle) = now.vehicle {
                let severity =
                    Expectation::Severity { time, is: bands.severity_of(vehicle.overall_damage()) };
                desk.menu_item(
                    ui,
                    "Severity by now",
                    true,
                    ScenarioCommand::AddExpectation(severity),
                );
                let most = Assessment::between(
                    &Snapshot::default(),
                    &vehicle.sections,
                    Channel::Collision,
                )
                .most_damaged();
                let most = Expectation::MostDamaged { time, is: most.unwrap_or(Location::Front) };
                desk.menu_item(
                    ui,
                    "Most damaged location by now",
                    true,
                    ScenarioCommand::AddExpectation(most),
                );
            }
        });
    });

    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, expectation) in desk.scenario().expectations.iter().enumerate() {
        let finding = desk
            .preview
            .current()
            .and_then(|run| examine(expectation, &run.history, run.last_tick, bands));
        let (mark, verdict) = match &finding {
            Some(finding) if finding.passed => {
                (Mark::Icon(Icon::CircleCheck, palette(ui).good), "Holds")
            }
            Some(_) => (Mark::Icon(Icon::CircleX, palette(ui).error), "Fails"),
            None => (Mark::Icon(Icon::CircleDashed, palette(ui).weak), "Not known yet"),
        };
        let observed = finding.map(|finding| format!(": {}", finding.observed)).unwrap_or_default();
        row(ui, desk, Selection::Expectation(index), mark, &expectation.to_string(), "")
            .on_hover_text(format!("{expectation}\n{verdict}{observed}"));
    }
}

/// A row that the inspector shows when it is clicked.
fn row(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    this: Selection,
    mark: Mark,
    text: &str,
    detail: &str,
) -> egui::Response {
    let selected = desk.view.selection == Some(this);
    let detail = RichText::new(detail).small().weak();
    let response = ListRow { mark, text, detail, selected, sense: Sense::click() }.show(ui);
    if response.clicked() || response.secondary_clicked() {
        desk.send(ScenarioCommand::Select(Some(this)));
    }
    response.context_menu(|ui| desk.menu_item(ui, "Remove", true, ScenarioCommand::RemoveSelected));
    response
}

fn run(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Scenario { mut duration, mut self_weight, .. } = *desk.scenario();
    if form::parameter(ui, &Scenario::DURATION, Slot::Number(&mut duration)) {
        desk.send(ScenarioCommand::SetDuration(duration));
    }
    let help = "Whether the asset's weight wears its bonds. Loose pieces fall either way.";
    if form::row(ui, "Gravity", help, |ui| ui.checkbox(&mut self_weight, "Self-weight")).changed() {
        desk.send(ScenarioCommand::SetSelfWeight(self_weight));
    }
    let mut description = desk.scenario().description.clone();
    let field =
        TextEdit::multiline(&mut description).hint_text("What this scenario shows").desired_rows(2);
    let field = field.text_color(palette(ui).weak).desired_width(f32::INFINITY);
    if ui.add(field).accessible_name("Description").changed() {
        desk.send(ScenarioCommand::SetDescription(description));
    }
}
