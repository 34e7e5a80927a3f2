//! The forces and the expectations, whose rows the inspector edits.

use egui::{Id, Popup, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::{command::ScenarioCommand, state::Selection};
use crate::{
    editor::{
        PanelContext, TimelineCommand,
        shell::menus,
        theme::{ROW, palette},
        widgets::{self, ListRow, Mark, heading, small_button},
    },
    project::{Action, Crash, CrashFigure, CrashKind, Expectation, Force, ForceId},
    sections::{Assessment, Cell, Location},
    sim::Tick,
    study::{Evidence, VehicleImpact, examine},
};

/// More would push the expectations out of sight.
const FORCES_IN_VIEW: f32 = 5.5;

pub(crate) fn forces(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let scenario = panel.scenario();
    heading(ui, "Forces", |ui| {
        if scenario.family.front.is_some() {
            Popup::menu(&small_button(ui, Icon::Plus, "Add crash", true)).show(|ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for kind in CrashKind::ALL {
                    panel.menu_item(
                        ui,
                        kind.label(),
                        true,
                        ScenarioCommand::Strike(Force::new(
                            0.0,
                            Action::Crash(Crash::of_kind(kind)),
                        )),
                    );
                }
                ui.separator();
                for (name, crash) in Crash::PRESETS {
                    let force =
                        Force { name: name.to_owned(), ..Force::new(0.0, Action::Crash(crash)) };
                    panel.menu_item(ui, name, true, ScenarioCommand::Strike(force));
                }
            });
        }
    });
    if scenario.forces.is_empty() {
        ui.weak("Pick a force above the 3D view, then click the asset.");
    }
    let forces = scenario.forces_in_time();

    ui.spacing_mut().item_spacing.y = 0.0;
    let mut list =
        ScrollArea::vertical().max_height(FORCES_IN_VIEW * ROW).auto_shrink([false, true]);
    let selected =
        forces.iter().position(|it| panel.view.scenario.selection == Some(Selection::Force(it.0)));
    if let (true, Some(place)) = (std::mem::take(&mut panel.view.scenario.reveal_force), selected) {
        list = list.vertical_scroll_offset((place as f32 + 2.0 - FORCES_IN_VIEW).max(0.0) * ROW);
    }
    list.show_rows(ui, ROW, forces.len(), |ui, rows| {
        for &(index, force) in &forces[rows] {
            let palette = palette(ui);
            let untried = panel.why_untried(ForceId::at(index));
            let mark = match (force.flaws().is_empty(), untried) {
                (true, None) => Mark::Icon(panel.icon_of(force), palette.accent),
                (true, Some(_)) => Mark::Icon(Icon::CircleOff, palette.warning),
                (false, _) => Mark::Icon(Icon::TriangleAlert, palette.error),
            };
            let late = match untried {
                _ if force.time > scenario.duration => "after the end, ",
                Some(_) if force.action.focus().is_some() => "misses, ",
                Some(_) => "no effect, ",
                None => "",
            };
            let speed = match &force.action {
                Action::Crash(crash) => format!("{} km/h, ", crash.speed),
                _ => String::new(),
            };
            let detail = format!("{speed}{late}{:.2} s", force.time);
            let mut response =
                row(ui, panel, Selection::Force(index), mark, force.title(), &detail);
            if let Some(why) = untried {
                response = response
                    .on_hover_text(format!("It {why}, so it shows nothing of the material."));
            }
            if response.double_clicked() {
                panel.send(TimelineCommand::Seek(Tick::of_event(force.time)));
            }
        }
    });
}

pub(crate) fn expectations(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let bands = panel.workspace.configuration.content.severity_bands;
    heading(ui, "Expectations", |ui| {
        let button = small_button(ui, Icon::Plus, "Add expectation", true);
        Popup::menu(&button).show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (label, expectation) in suggestions(panel) {
                panel.menu_item(ui, &label, true, ScenarioCommand::AddExpectation(expectation));
            }
        });
    });
    if panel.scenario().expectations.is_empty() {
        widgets::remark(ui, "Say with + what must hold. The search and the batch go by it.");
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, expectation) in panel.scenario().expectations.iter().enumerate() {
        let finding = panel
            .preview
            .current()
            .and_then(|run| examine(expectation, &Evidence::of(run, panel.scenario(), bands)));
        let (mark, verdict) = match &finding {
            Some(finding) if finding.passed() => {
                (Mark::Icon(Icon::CircleCheck, palette(ui).good), "Holds")
            }
            Some(_) => (Mark::Icon(Icon::CircleX, palette(ui).error), "Fails"),
            None => (Mark::Icon(Icon::CircleDashed, palette(ui).weak), "Not known yet"),
        };
        let observed = finding.map(|finding| format!(": {}", finding.observed)).unwrap_or_default();
        row(ui, panel, Selection::Expectation(index), mark, &expectation.to_string(), "")
            .on_hover_text(format!("{expectation}\n{verdict}{observed}"));
    }
}

/// One of each kind, set to what the run shows at the time cursor.
fn suggestions(panel: &PanelContext<'_>) -> Vec<(String, Expectation)> {
    let now = panel.frame().map(|frame| frame.totals).unwrap_or_default();
    let (time, percent, pieces) =
        ((now.time * 100.0).round() / 100.0, now.percent_broken().round(), now.pieces as u32);
    let round = |percent: f64| ((percent - 10.0).max(0.0), (percent + 10.0).min(100.0));
    let ((min_percent, max_percent), loose) =
        (round(percent), round((100.0 * now.mass_loose).round()));
    let mut all = vec![
        ("Stands until now", Expectation::StandsUntil { time }),
        (
            "Mass loose by now",
            Expectation::MassLoose { time, min_percent: loose.0, max_percent: loose.1 },
        ),
        ("Bonds broken by now", Expectation::BondsBroken { time, min_percent, max_percent }),
        (
            "Pieces by now",
            Expectation::Pieces { time, min: pieces.div_ceil(2), max: pieces + pieces / 2 },
        ),
    ];
    if let Some(vehicle) = now.vehicle {
        let severity = panel
            .workspace
            .configuration
            .content
            .severity_bands
            .severity_of(vehicle.overall_damage());
        let most = Assessment::of_all_collisions(&vehicle.sections)
            .most_damaged()
            .unwrap_or(Location::Front);
        let channel = panel.view.heatmap.channel;
        let damage = |cell: &Cell| vehicle.sections.get(channel, *cell);
        let cell = panel
            .view
            .heatmap
            .selected
            .or_else(|| Cell::all().max_by(|a, b| damage(a).total_cmp(&damage(b))));
        let (cell, damage) = cell.map_or((0, 0.0), |cell| (cell.index() as u32, damage(&cell)));
        all.extend([
            ("Severity by now", Expectation::Severity { time, is: severity }),
            ("Most damaged location by now", Expectation::MostDamaged { time, is: most }),
            (
                "A section's damage by now",
                Expectation::Section {
                    time,
                    cell,
                    channel,
                    min: (0.8 * damage).floor(),
                    max: (1.2 * damage).ceil(),
                },
            ),
        ]);
    }
    let impacts =
        panel.reading.iter().flat_map(|it| &it.impacts).filter(|it| it.first.seconds() <= time);
    let crush = |it: &VehicleImpact| it.figures.as_ref()?.get(CrashFigure::Crush);
    if let Some(crush) = impacts.filter_map(crush).reduce(f64::max) {
        let (min, max) = ((85.0 * crush).floor() / 100.0, (115.0 * crush).ceil() / 100.0);
        all.push((
            "Crush, or another crash figure",
            Expectation::Impact { time, since: 0.0, figure: CrashFigure::Crush, min, max },
        ));
    }
    let titles: std::collections::BTreeSet<&str> =
        panel.scenario().forces.iter().map(Force::title).collect();
    let harmless =
        titles.into_iter().take(12).map(|hit| Expectation::NoDamage { hit: hit.to_owned() });
    all.into_iter()
        .map(|(label, it)| (label.to_owned(), it))
        .chain(harmless.map(|it| (it.to_string(), it)))
        .collect()
}

/// A row that the inspector shows when it is clicked.
fn row(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    this: Selection,
    mark: Mark,
    text: &str,
    detail: &str,
) -> egui::Response {
    let selected = panel.view.scenario.selection == Some(this);
    let detail = RichText::new(detail).small().weak();
    let response = ListRow { mark, text, detail, selected, sense: Sense::click() }.show(ui);
    if response.clicked() || response.secondary_clicked() {
        panel.send(ScenarioCommand::Select(Some(this)));
    }
    // By an id of its own, as the row's changes when the inspector opens.
    Popup::context_menu(&response)
        .id(Id::unique(("row menu", this)))
        .show(|ui| menus::show(ui, panel, menus::selection(panel, this)));
    response
}
