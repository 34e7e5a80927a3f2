//! Where each feature's panel goes.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{context::PanelContext, lower, menu_bar, status_bar, view::Page};
use crate::editor::{
    Tab, balance, compare, find, heatmap,
    library::{self, properties, table},
    logs,
    scenario::{self, inspector},
    theme::palette,
    timeline,
    viewport::{self, toolbar},
    widgets::fade_unless,
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let palette = palette(ui);
    let bar = Frame::new().fill(palette.bar).inner_margin(Margin::symmetric(8, 2));
    let padded = Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(10, 6));
    let strip = padded.inner_margin(Margin::symmetric(8, 4));
    let bare = Frame::new().fill(palette.panel);
    let height = ui.available_height();

    Panel::top("menu").frame(bar).show(ui, |ui| menu_bar::show(ui, panel));
    Panel::bottom("status").frame(bar).show(ui, |ui| status_bar::show(ui, panel));

    // Logs have nothing to do with the documents.
    if panel.view.page == Page::Logs {
        return drop(CentralPanel::default().frame(padded).show(ui, |ui| logs::show(ui, panel)));
    }
    Panel::left("materials").frame(bare).default_size(300.0).size_range(270.0..=440.0).show(
        ui,
        |ui| {
            let list = Panel::top("library").frame(padded).resizable(true);
            let list = list.default_size(300.0).size_range(120.0..=(height - 478.0).max(150.0));
            list.show(ui, |ui| library::show(ui, panel));
            CentralPanel::default().frame(padded).show(ui, |ui| properties::show(ui, panel));
        },
    );

    // The tables need the room, and have nothing to do with the scenario's forces.
    if !matches!(panel.view.page, Page::Table | Page::Balance) {
        Panel::right("scenario").frame(bare).default_size(280.0).size_range(270.0..=440.0).show(
            ui,
            |ui| {
                if let Some(selection) =
                    panel.view.scenario.selection.filter(|_| panel.view.scenario.tab == Tab::Forces)
                {
                    Panel::bottom("inspector")
                        .frame(padded)
                        .show(ui, |ui| inspector::show(ui, panel, selection));
                }
                CentralPanel::default().frame(padded).show(ui, |ui| scenario::show(ui, panel));
            },
        );
    }

    let page: fn(&mut Ui, &mut PanelContext<'_>) = match panel.view.page {
        Page::Preview => return preview(ui, panel, height, [padded, strip]),
        Page::Compare => compare::show,
        Page::Find => find::show,
        Page::Table => table::show,
        Page::Balance => balance::show,
        Page::Logs => logs::show,
    };
    CentralPanel::default().frame(padded).show(ui, |ui| page(ui, panel));
}

fn preview(ui: &mut Ui, panel: &mut PanelContext<'_>, height: f32, [padded, strip]: [Frame; 2]) {
    let lower = Panel::bottom("plots").frame(padded).resizable(true);
    let lower = lower.default_size((height * 0.28).min(280.0)).size_range(150.0..=height * 0.5);
    lower.show(ui, |ui| lower::show(ui, panel));
    if let Some(reading) = panel.reading {
        // A panel remembers its width, so each size of window has one of its own.
        let usual = (0.3 * ui.available_width() / 40.0).round().max(6.7) * 40.0;
        let heatmap = Panel::right(egui::Id::unique(("heatmap", usual as u32)))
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
    Panel::top("tools").frame(strip).show(ui, |ui| toolbar::show(ui, panel));
    CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, panel));
}
