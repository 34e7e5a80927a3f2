//! Where each feature's panel goes.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{
    context::PanelContext,
    lower, menu_bar,
    panels::{Region, has_two_sides},
    status_bar,
    view::Page,
};
use crate::editor::{
    Tab, balance, compare, find, heatmap,
    library::{self, properties, table},
    logs,
    scenario::{self, inspector},
    theme::palette,
    timeline, viewport,
    widgets::{self, fade_unless},
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let palette = palette(ui);
    let bar = Frame::new().fill(palette.bar).inner_margin(Margin::symmetric(8, 2));
    let padded = Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(10, 6));
    let strip = padded.inner_margin(Margin::symmetric(8, 4));

    Panel::top("menu").frame(bar).show(ui, |ui| menu_bar::show(ui, panel));
    Panel::bottom("status").frame(bar).show(ui, |ui| status_bar::show(ui, panel));

    // Logs have nothing to do with the documents.
    if panel.view.page == Page::Logs {
        return drop(CentralPanel::default().frame(padded).show(ui, |ui| logs::show(ui, panel)));
    }
    sides(ui, panel, padded);

    let page: fn(&mut Ui, &mut PanelContext<'_>) = match panel.view.page {
        Page::Preview => return preview(ui, panel, [padded, strip]),
        Page::Compare => compare::show,
        Page::Find => find::show,
        Page::Table => table::show,
        Page::Balance => balance::show,
        Page::Logs => logs::show,
    };
    CentralPanel::default().frame(padded).show(ui, |ui| page(ui, panel));
}

fn sides(ui: &mut Ui, panel: &mut PanelContext<'_>, padded: Frame) {
    let (page, panels) = (panel.view.page, &panel.view.panels);
    let has_materials = panels.shows(Region::Materials);
    // The tables need the room, and have nothing to do with the scenario's forces.
    let has_scenario =
        panels.shows(Region::Scenario) && !matches!(page, Page::Table | Page::Balance);
    let side = |panel: Panel| {
        panel.frame(padded.inner_margin(0)).default_size(288.0).size_range(270.0..=440.0)
    };
    let on_top = || {
        Panel::top("tabs")
            .frame(padded.inner_margin(Margin { bottom: 0, ..padded.inner_margin }))
            .show_separator_line(false)
    };

    let shares =
        has_materials && has_scenario && !has_two_sides(ui.ctx(), panel.preferences.two_sides);
    if has_materials {
        side(Panel::left("materials")).show(ui, |ui| {
            if shares {
                on_top().show(ui, |ui| tabs(ui, panel, true));
            }
            match shares && panel.view.panels.scenario_in_front {
                true => scenario_panel(ui, panel, padded),
                false => materials(ui, panel, padded),
            }
        });
    }
    if has_scenario && !shares {
        side(Panel::right("scenario")).show(ui, |ui| {
            ui.push_id("scenario", |ui| on_top().show(ui, |ui| tabs(ui, panel, false)));
            scenario_panel(ui, panel, padded);
        });
    }
}

fn tabs(ui: &mut Ui, panel: &mut PanelContext<'_>, with_materials: bool) {
    let view = &mut *panel.view;
    let all = [
        (None, "Materials"),
        (Some(Tab::Asset), "Asset"),
        (Some(Tab::Forces), "Forces and checks"),
    ];
    let shown =
        Some(view.scenario.tab).filter(|_| view.panels.scenario_in_front || !with_materials);
    let mut chosen = shown;
    widgets::tabs(ui, &mut chosen, &all[usize::from(!with_materials)..]);
    if chosen != shown {
        (view.panels.scenario_in_front, view.scenario.tab) =
            (chosen.is_some(), chosen.unwrap_or(view.scenario.tab));
    }
}

fn materials(ui: &mut Ui, panel: &mut PanelContext<'_>, padded: Frame) {
    /// What the six properties take, with the name over them and their plot under them.
    const PROPERTIES: f32 = 432.0;
    let most = (ui.available_height() - PROPERTIES).max(150.0);
    let list = Panel::top("library").frame(padded).resizable(true);
    list.default_size(300.0).size_range(120.0..=most).show(ui, |ui| library::show(ui, panel));
    CentralPanel::default().frame(padded).show(ui, |ui| properties::show(ui, panel));
}

fn scenario_panel(ui: &mut Ui, panel: &mut PanelContext<'_>, padded: Frame) {
    let view = &panel.view.scenario;
    if let Some(selection) = view.selection.filter(|_| view.tab == Tab::Forces) {
        Panel::bottom("inspector")
            .frame(padded)
            .show(ui, |ui| inspector::show(ui, panel, selection));
    }
    CentralPanel::default().frame(padded).show(ui, |ui| scenario::show(ui, panel));
}

fn preview(ui: &mut Ui, panel: &mut PanelContext<'_>, [padded, strip]: [Frame; 2]) {
    let height = ui.available_height();
    if panel.view.panels.shows(Region::Lower) {
        let usual = (0.28 * height / 20.0).floor().clamp(9.0, 14.0) * 20.0 + 6.0;
        let lower = Panel::bottom(for_size("plots", usual)).frame(padded).resizable(true);
        lower
            .default_size(usual)
            .size_range(150.0..=height * 0.6)
            .show(ui, |ui| lower::show(ui, panel));
    }
    if let Some(reading) = panel.reading.filter(|_| panel.view.panels.shows(Region::Heatmap)) {
        let usual = (0.27 * ui.available_width() / 40.0).floor().max(6.5) * 40.0;
        let heatmap = Panel::right(for_size("heatmap", usual))
            .frame(padded)
            .default_size(usual)
            .size_range(250.0..=640.0);
        heatmap.show(ui, |ui| {
            fade_unless(ui, panel.shows_the_documents() || panel.workspace.snapshot.is_some());
            heatmap::show(ui, panel, reading);
            ui.take_available_space();
        });
    }
    Panel::bottom("timeline").frame(strip).show(ui, |ui| timeline::show(ui, panel));
    CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, panel));
}

/// A panel remembers its size, so each size of window has one of its own.
fn for_size(name: &str, usual: f32) -> egui::Id {
    egui::Id::unique((name, usual as u32))
}
