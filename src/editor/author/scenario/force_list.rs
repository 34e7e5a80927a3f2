//! The list of forces, in the order of their times.

use blastlab_core::document::{Action, Crash, CrashKind, Force, Scenario};
use blastlab_runtime::{ForceId, Tick};
use egui::{Popup, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{
    command::{ScenarioCommand, Selection},
    selectable_row,
};
use crate::editor::{
    preview::timeline::TimelineCommand,
    shell::PanelContext,
    theme::{ROW, palette},
    widgets::{self, RowMark, small_button},
    words,
};

/// The height that the expectations and the run's settings need under the forces, in points. Each
/// expectation takes a row on top of that.
const HEIGHT_BELOW: f32 = 150.0;
/// This many forces of one name in a row are folded into one line, until one of them is selected.
const SHORTEST_BURST: usize = 4;

/// A force with its position in the scenario.
type ListedForce<'a> = (usize, &'a Force);

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, scrolls_to_selected: bool) {
    let scenario = panel.scenario();
    widgets::heading(ui, "Forces", |ui| {
        if scenario.object().is_vehicle() {
            Popup::menu(&small_button(ui, Icon::Plus, "Add crash", true))
                .show(|ui| crash_menu(ui, panel));
        }
    });
    if scenario.forces.is_empty() {
        widgets::remark(ui, "Pick a force at the top of the 3D view, then click the asset.");
    }

    let forces = scenario.forces_by_time();
    let selected = panel.selected_force();
    let lines = fold_bursts(&forces, selected);

    ui.spacing_mut().item_spacing.y = 0.0;
    let below = HEIGHT_BELOW + ROW * scenario.expectations.len() as f32;
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - below).max(4.5 * ROW);
    let mut list = ScrollArea::vertical().max_height(height).auto_shrink([false, true]);
    if scrolls_to_selected
        && let Some(row) = lines
            .iter()
            .position(|line| matches!(line, [(position, _)] if Some(*position) == selected))
    {
        list = list.vertical_scroll_offset(((row as f32 + 2.0) * ROW - height).max(0.0));
    }
    list.show_rows(ui, ROW, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            show_line(ui, panel, line);
        }
    });
}

fn crash_menu(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for kind in CrashKind::ALL {
        let force = Force::new(0.0, Action::Crash(Crash::of_kind(kind)));
        panel.menu_item(ui, kind.label(), ScenarioCommand::Strike(force));
    }
    ui.separator();
    for (name, crash) in Crash::PRESETS {
        let force = Force { name: name.to_owned(), ..Force::new(0.0, Action::Crash(crash)) };
        panel.menu_item(ui, name, ScenarioCommand::Strike(force));
    }
}

/// The forces of each line. A burst is not folded if one of its forces is selected or flawed.
fn fold_bursts<'a, 'b>(
    forces: &'a [ListedForce<'b>],
    selected: Option<usize>,
) -> Vec<&'a [ListedForce<'b>]> {
    let may_hide = |&(position, force): &ListedForce<'_>| {
        Some(position) != selected && force.flaws().is_empty()
    };
    let mut lines = Vec::new();
    for burst in forces.chunk_by(|(_, earlier), (_, later)| earlier.title() == later.title()) {
        if burst.len() >= SHORTEST_BURST && burst.iter().all(may_hide) {
            lines.push(burst);
        } else {
            lines.extend(burst.chunks(1));
        }
    }
    lines
}

/// Shows one force, or a folded burst.
fn show_line(ui: &mut Ui, panel: &mut PanelContext<'_>, forces: &[ListedForce<'_>]) {
    let palette = palette(ui);
    let (position, first) = forces[0];
    let why_untried =
        forces.iter().find_map(|&(position, _)| panel.why_untried(ForceId::at(position)));

    let mark = if !first.flaws().is_empty() {
        RowMark::Icon(Icon::TriangleAlert, palette.error)
    } else if first.muted {
        RowMark::Icon(panel.icon_of(first), palette.weak)
    } else if why_untried.is_some() {
        RowMark::Icon(Icon::CircleOff, palette.warning)
    } else {
        RowMark::Icon(panel.icon_of(first), palette.accent)
    };
    let name = words::of_force(first);
    let (title, detail) = if let [_, .., (_, last)] = forces {
        (format!("{name} × {}", forces.len()), format!("{:.2} to {:.2} s", first.time, last.time))
    } else {
        let title = if first.rounds > 1 {
            format!("{name}, {} rounds", first.rounds)
        } else {
            name.to_owned()
        };
        (title, detail_of(first, panel.scenario(), why_untried.is_some()))
    };

    let mut response =
        selectable_row::show(ui, panel, Selection::Force(position), mark, &title, &detail);
    if let Some(why) = why_untried {
        let which = if forces.len() > 1 { "One of them" } else { "It" };
        response =
            response.on_hover_text(format!("{which} {why}, so it shows nothing of the material."));
    }
    if response.double_clicked() {
        panel.send(TimelineCommand::Seek(Tick::of_event(first.time)));
    }
}

fn detail_of(force: &Force, scenario: &Scenario, is_untried: bool) -> String {
    let fate = if force.muted {
        "muted, "
    } else if scenario.ends_before(force) {
        "after the end, "
    } else if !is_untried {
        ""
    } else if force.action.focus().is_some() {
        "misses, "
    } else {
        "no effect, "
    };
    match &force.action {
        Action::Crash(crash) => format!("{} km/h, {fate}{:.2} s", crash.speed, force.time),
        _ => format!("{fate}{:.2} s", force.time),
    }
}
