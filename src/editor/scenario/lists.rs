//! The forces and the expectations, whose rows the inspector edits.

use blastlab_core::{
    document::{Action, Crash, CrashFigure, CrashKind, Expectation, Force, ForceId},
    sections::{Assessment, Cell, Location},
    sim::Tick,
    study::{Evidence, VehicleImpact, examine},
};
use egui::{Id, Popup, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::{command::ScenarioCommand, state::Selection};
use crate::editor::{
    PanelContext, TimelineCommand,
    shell::menus,
    theme::{ROW, palette},
    widgets::{self, ListRow, Mark, heading, small_button},
    words,
};

/// What the expectations and the run's settings need under the forces, besides a row for each expectation.
const BELOW_FORCES: f32 = 150.0;
/// So many forces of one name in a row are one line, until one of them is selected.
const BURST: usize = 4;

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
        widgets::remark(ui, "Pick a force at the top of the 3D view, then click the asset.");
    }
    let (forces, selected) = (scenario.forces_in_time(), panel.view.scenario.selected_force());
    let mut lines: Vec<&[(usize, &Force)]> = Vec::new();
    for burst in forces.chunk_by(|a, b| a.1.title() == b.1.title()) {
        let is_plain =
            |&(index, force): &(usize, &Force)| Some(index) != selected && force.flaws().is_empty();
        let is_folded = burst.len() >= BURST && burst.iter().all(is_plain);
        lines.extend(burst.chunks(if is_folded { burst.len() } else { 1 }));
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let below = BELOW_FORCES + ROW * scenario.expectations.len() as f32;
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - below).max(4.5 * ROW);
    let mut list = ScrollArea::vertical().max_height(height).auto_shrink([false, true]);
    let place = lines.iter().position(|it| Some(it[0].0) == selected);
    if let (true, Some(place)) = (std::mem::take(&mut panel.view.scenario.reveal_force), place) {
        list = list.vertical_scroll_offset(((place as f32 + 2.0) * ROW - height).max(0.0));
    }
    list.show_rows(ui, ROW, lines.len(), |ui, rows| {
        lines[rows].iter().for_each(|it| force_line(ui, panel, it))
    });
}

/// For one force, or for a burst.
fn force_line(ui: &mut Ui, panel: &mut PanelContext<'_>, forces: &[(usize, &Force)]) {
    let (palette, (index, force)) = (palette(ui), forces[0]);
    let why_untried = |it: &(usize, &Force)| panel.why_untried(ForceId::at(it.0));
    let untried = forces.iter().find_map(why_untried);
    let mark = match (force.flaws().is_empty(), untried) {
        (false, _) => Mark::Icon(Icon::TriangleAlert, palette.error),
        _ if force.muted => Mark::Icon(panel.icon_of(force), palette.weak),
        (true, None) => Mark::Icon(panel.icon_of(force), palette.accent),
        (true, Some(_)) => Mark::Icon(Icon::CircleOff, palette.warning),
    };
    let fate = match untried {
        _ if force.muted => "muted, ",
        _ if panel.scenario().ends_before(force) => "after the end, ",
        Some(_) if force.action.focus().is_some() => "misses, ",
        Some(_) => "no effect, ",
        None => "",
    };
    let (title, detail) = match (forces, &force.action) {
        ([_, .., (_, last)], _) => (
            format!("{} × {}", words::of_force(force), forces.len()),
            format!("{:.2} to {:.2} s", force.time, last.time),
        ),
        (_, Action::Crash(crash)) => {
            (force.title().to_owned(), format!("{} km/h, {fate}{:.2} s", crash.speed, force.time))
        }
        _ => (words::of_force(force).to_owned(), format!("{fate}{:.2} s", force.time)),
    };
    let mut response = row(ui, panel, Selection::Force(index), mark, &title, &detail);
    if let Some(why) = untried {
        let which = if forces.len() > 1 { "One of them" } else { "It" };
        response =
            response.on_hover_text(format!("{which} {why}, so it shows nothing of the material."));
    }
    if response.double_clicked() {
        panel.send(TimelineCommand::Seek(Tick::of_event(force.time)));
    }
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
        widgets::remark(
            ui,
            "Add what should hold, such as “stands until 2 s”. Find and Compare check it.",
        );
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
        let text = words::of_expectation(expectation);
        row(ui, panel, Selection::Expectation(index), mark, &text, "")
            .on_hover_text(format!("{text}\n{verdict}{observed}"));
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
        let most =
            Assessment::of_all_damage(&vehicle.sections).most_damaged().unwrap_or(Location::Front);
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
        .chain(harmless.map(|it| (words::of_expectation(&it), it)))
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
