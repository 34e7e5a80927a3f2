//! Where each feature's panel goes, and what it is shown of the other features.

use egui::{CentralPanel, Frame, Id, Margin, Panel, Ui};

use super::{
    editor::Screen,
    features::Features,
    layout::{LowerTab, Page, Region, has_two_sides},
    lower_panel, menu_bar, status_bar,
};
use crate::editor::{
    author::scenario::ScenarioTab, preview::viewport::ViewportInputs, theme::palette, widgets,
};

/// The height of the six properties, with the name over them and their plot under them, in points.
const PROPERTIES_HEIGHT: f32 = 432.0;

impl Screen<'_> {
    pub fn ui(&mut self, ui: &mut Ui) {
        let bar = Frame::new().fill(palette(ui).bar).inner_margin(Margin::symmetric(8, 2));
        Panel::top("menu").frame(bar).show(ui, |ui| menu_bar::show(ui, self));
        Panel::bottom("status")
            .frame(bar)
            .show(ui, |ui| status_bar::show(ui, &mut self.panel, self.status));

        // Logs have nothing to do with the documents.
        if self.layout.page() != Page::Logs {
            self.side_panels(ui);
        }
        self.page(ui);

        self.features.configuration.ui(ui.ctx(), &mut self.panel);
        self.features.weapons.ui(ui.ctx(), &mut self.panel);
    }

    fn page(&mut self, ui: &mut Ui) {
        let center = CentralPanel::default().frame(padded(ui));
        let features = &mut *self.features;
        let panel = &mut self.panel;
        match self.layout.page() {
            Page::Preview | Page::Tune => self.preview_page(ui),
            Page::Compare => {
                let channel = features.heatmap.last_channel();
                center.show(ui, |ui| features.compare.ui(ui, panel, channel));
            }
            Page::Table => {
                center.show(ui, |ui| features.library.table_ui(ui, panel));
            }
            Page::Logs => {
                center.show(ui, |ui| features.logs.ui(ui, panel));
            }
        }
    }

    fn side_panels(&mut self, ui: &mut Ui) {
        let has_materials = self.layout.shows(Region::Materials);
        // The table needs the room, and has nothing to do with the scenario's forces.
        let has_scenario = self.layout.shows(Region::Scenario) && self.layout.page() != Page::Table;
        // Tune has the goals on its other side.
        let has_room =
            has_two_sides(ui.ctx(), self.preferences.two_sides) && self.layout.page() != Page::Tune;
        let share_a_side = has_materials && has_scenario && !has_room;

        let frame = padded(ui).inner_margin(0);
        let side = |panel: Panel| panel.frame(frame).default_size(288.0).size_range(270.0..=440.0);
        if has_materials {
            side(Panel::left("materials")).show(ui, |ui| {
                if share_a_side {
                    self.side_tabs(ui, true);
                }
                if share_a_side && self.layout.is_scenario_in_front() {
                    self.scenario_side(ui);
                } else {
                    self.materials_side(ui);
                }
            });
        }
        if has_scenario && !share_a_side {
            side(Panel::right("scenario")).show(ui, |ui| {
                ui.push_id("scenario", |ui| self.side_tabs(ui, false));
                self.scenario_side(ui);
            });
        }
    }

    fn side_tabs(&mut self, ui: &mut Ui, with_materials: bool) {
        // `None` stands for the materials.
        let mut tabs = vec![
            (Some(ScenarioTab::Asset), "Asset"),
            (Some(ScenarioTab::Forces), "Forces"),
            (Some(ScenarioTab::Scene), "Scene"),
        ];
        let mut shown = Some(self.features.scenario.tab());
        if with_materials {
            tabs.insert(0, (None, "Materials"));
            if !self.layout.is_scenario_in_front() {
                shown = None;
            }
        }

        let frame = padded(ui);
        let frame = frame.inner_margin(Margin { bottom: 0, ..frame.inner_margin });
        let mut chosen = shown;
        Panel::top("tabs")
            .frame(frame)
            .show_separator_line(false)
            .show(ui, |ui| widgets::tabs(ui, &mut chosen, &tabs));

        if chosen != shown {
            self.layout.set_scenario_in_front(chosen.is_some());
            if let Some(tab) = chosen {
                self.features.scenario.set_tab(tab);
            }
        }
    }

    fn materials_side(&mut self, ui: &mut Ui) {
        let Features { library, fit, solver, .. } = self.features;
        let tallest_list = (ui.available_height() - PROPERTIES_HEIGHT).max(150.0);
        Panel::top("library")
            .frame(padded(ui))
            .resizable(true)
            .default_size(300.0)
            .size_range(120.0..=tallest_list)
            .show(ui, |ui| library.list_ui(ui, &mut self.panel, fit));
        CentralPanel::default()
            .frame(padded(ui))
            .show(ui, |ui| library.properties_ui(ui, &mut self.panel, fit, solver));
    }

    fn scenario_side(&mut self, ui: &mut Ui) {
        let Features { scenario, why, heatmap, .. } = self.features;
        if scenario.has_inspector() {
            Panel::bottom("inspector")
                .frame(padded(ui))
                .show(ui, |ui| scenario.inspector_ui(ui, &mut self.panel, why));
        }
        CentralPanel::default()
            .frame(padded(ui))
            .show(ui, |ui| scenario.ui(ui, &mut self.panel, heatmap));
    }

    fn preview_page(&mut self, ui: &mut Ui) {
        let is_tuning = self.layout.page() == Page::Tune;
        if self.layout.shows(Region::Lower) {
            let height = ui.available_height();
            let (share, most_rows) = if is_tuning { (0.44, 20.0) } else { (0.28, 14.0) };
            let usual = (share * height / 20.0).floor().clamp(9.0, most_rows) * 20.0 + 6.0;
            Panel::bottom(id_for_size("plots", usual))
                .frame(padded(ui))
                .resizable(true)
                .default_size(usual)
                .size_range(150.0..=height * 0.6)
                .show(ui, |ui| lower_panel::show(ui, self));
        }

        if is_tuning {
            let Features { balance, verdict, .. } = self.features;
            Panel::right("goals")
                .frame(padded(ui))
                .default_size(270.0)
                .size_range(220.0..=440.0)
                .show(ui, |ui| balance.goals_ui(ui, &mut self.panel, verdict.stand()));
        } else if self.features.heatmap.reading().is_some() && self.layout.shows(Region::Heatmap) {
            let usual = (0.27 * ui.available_width() / 40.0).floor().max(6.5) * 40.0;
            Panel::right(id_for_size("heatmap", usual))
                .frame(padded(ui))
                .default_size(usual)
                .size_range(250.0..=640.0)
                .show(ui, |ui| self.features.heatmap.ui(ui, &mut self.panel));
        }

        let strip = padded(ui).inner_margin(Margin::symmetric(8, 4));
        Panel::bottom("timeline")
            .frame(strip)
            .show(ui, |ui| self.features.timeline.ui(ui, &mut self.panel));

        let features = &mut *self.features;
        let inputs = ViewportInputs {
            graphics: self.graphics,
            asset_view: features.scenario.asset_view(),
            is_arranging: features.scenario.tab() == ScenarioTab::Scene,
            hidden: features.scenario.hidden(),
            heatmap: &features.heatmap,
            verdict: &features.verdict,
            fit_reason: features.fit.reason_to_fit(),
            subject: features.why.subject(),
            marks_subject: self.layout.lower_tab() == LowerTab::Why,
            is_playing: features.timeline.is_playing(),
            is_view_alone: self.layout.is_view_alone(),
            awaited_file: features.files.awaited_file(),
        };
        CentralPanel::no_frame().show(ui, |ui| features.viewport.ui(ui, &mut self.panel, &inputs));
    }
}

/// The frame of most panels.
fn padded(ui: &Ui) -> Frame {
    Frame::new().fill(palette(ui).panel).inner_margin(Margin::symmetric(10, 6))
}

/// egui remembers a panel's size by its id. With an id for each usual size, a panel follows the window.
fn id_for_size(name: &str, usual: f32) -> Id {
    Id::unique((name, usual as u32))
}
