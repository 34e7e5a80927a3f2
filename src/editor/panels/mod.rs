//! The parts of the window, one to a file, and how they are laid out.

mod compare;
mod find;
mod inspector;
mod library;
mod lower;
mod menu_bar;
mod pinned;
mod plots;
mod properties;
mod response_curve;
mod scenario;
mod sections;
mod status_bar;
mod table;
mod timeline;
mod toolbar;
mod viewport;
mod why;

use std::sync::Arc;

use egui::{Button, CentralPanel, Frame, Margin, Panel, Ui};
use lucide_icons::Icon;

use super::{
    command::Command,
    graphics::Graphics,
    heatmap::Reading,
    preferences::Preferences,
    preview::Preview,
    shortcuts,
    studies::Studies,
    theme::palette,
    view::{Page, Tab, View},
    widgets::{fade_unless, icon_button},
    workspace::Workspace,
};
use crate::{
    project::{ForceId, RuleSet, Scenario},
    render::Overlay,
    sim,
    study::Evidence,
};

/// What a panel works with. Documents are read here, and changed only by commands.
pub(super) struct PanelContext<'a> {
    pub workspace: &'a Workspace,
    pub preview: &'a Preview,
    pub preferences: &'a Preferences,
    /// The damage by section, if there is a vehicle or a snapshot.
    pub reading: Option<&'a Reading>,
    pub graphics: &'a Graphics,
    pub studies: &'a Studies,
    /// The name of a mesh that is being read.
    pub awaited: Option<String>,
    pub view: &'a mut View,
    pub commands: Vec<Command>,
}

impl<'a> PanelContext<'a> {
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.workspace.scenario.content
    }

    pub fn rules(&self) -> RuleSet {
        self.workspace.configuration.content.rules
    }

    /// The frame at the time cursor.
    pub fn frame(&self) -> Option<&'a Arc<sim::Frame>> {
        Some(self.preview.shown.as_ref()?.frame(self.view.playback.tick()))
    }

    /// Whether the run on show, if any, is that of the documents as they are.
    pub fn shows_the_documents(&self) -> bool {
        self.preview.shown.is_none() || self.preview.current().is_some()
    }

    /// Why a force has not put the asset to the test, if the run of the documents shows that.
    pub fn why_untried(&self, force: ForceId) -> Option<&'static str> {
        let bands = self.workspace.configuration.content.severity_bands;
        Evidence::of(self.preview.current()?, self.scenario(), bands).why_untried(force)
    }

    pub fn overlays(&self) -> &'static [Overlay] {
        Overlay::available(self.scenario().family.front.is_some())
    }

    pub fn menu_item(
        &mut self,
        ui: &mut Ui,
        label: &str,
        enabled: bool,
        command: impl Into<Command>,
    ) {
        let command = command.into();
        let item = Button::new(label).shortcut_text(shortcuts::text_for(ui.ctx(), &command));
        if ui.add_enabled(enabled, item).accessible_name(label).clicked() {
            self.send(command);
        }
    }

    /// A toolbar button, whose tooltip has its name, its keys and `help`.
    pub fn tool_button(
        &mut self,
        ui: &mut Ui,
        icon: Icon,
        [name, help]: [&str; 2],
        selected: bool,
        command: impl Into<Command>,
    ) {
        let command = command.into();
        let response = icon_button(ui, icon, name, selected, 26.0).on_hover_ui(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.horizontal(|ui| {
                ui.label(super::widgets::title_text(ui, name));
                ui.weak(shortcuts::text_for(ui.ctx(), &command));
            });
            if !help.is_empty() {
                ui.label(help);
            }
        });
        if response.clicked() {
            self.send(command);
        }
    }
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let palette = palette(ui);
    let bar = Frame::new().fill(palette.bar).inner_margin(Margin::symmetric(8, 2));
    let padded = Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(10, 6));
    let strip = padded.inner_margin(Margin::symmetric(8, 4));
    let bare = Frame::new().fill(palette.panel);
    let height = ui.available_height();

    Panel::top("menu").frame(bar).show(ui, |ui| menu_bar::show(ui, panel));
    Panel::bottom("status").frame(bar).show(ui, |ui| status_bar::show(ui, panel));

    Panel::left("materials").frame(bare).default_size(288.0).size_range(270.0..=440.0).show(
        ui,
        |ui| {
            let list = Panel::top("library").frame(padded).resizable(true);
            let list = list.default_size(300.0).size_range(120.0..=(height - 478.0).max(150.0));
            list.show(ui, |ui| library::show(ui, panel));
            CentralPanel::default().frame(padded).show(ui, |ui| properties::show(ui, panel));
        },
    );

    // The table needs the room, and has nothing to do with the scenario.
    if panel.view.page != Page::Table {
        Panel::right("scenario").frame(bare).default_size(280.0).size_range(270.0..=440.0).show(
            ui,
            |ui| {
                if let Some(selection) =
                    panel.view.selection.filter(|_| panel.view.tab == Tab::Forces)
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
    };
    CentralPanel::default().frame(padded).show(ui, |ui| page(ui, panel));
}

fn preview(ui: &mut Ui, panel: &mut PanelContext<'_>, height: f32, [padded, strip]: [Frame; 2]) {
    let lower = Panel::bottom("plots").frame(padded).resizable(true);
    let lower = lower.default_size((height * 0.28).min(280.0)).size_range(150.0..=height * 0.5);
    lower.show(ui, |ui| lower::show(ui, panel));
    if let Some(reading) = panel.reading {
        let heatmap =
            Panel::right("heatmap").frame(padded).default_size(268.0).size_range(250.0..=480.0);
        heatmap.show(ui, |ui| {
            fade_unless(ui, panel.shows_the_documents() || panel.workspace.snapshot.is_some());
            sections::heatmap::show(ui, panel, reading);
            ui.take_available_space();
        });
    }
    Panel::bottom("timeline").frame(strip).show(ui, |ui| timeline::show(ui, panel));
    Panel::top("tools").frame(strip).show(ui, |ui| toolbar::show(ui, panel));
    CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, panel));
}
