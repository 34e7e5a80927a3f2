use std::sync::Arc;

use blastlab_core::{
    document::{Force, ForceId, RuleSet, Scenario, Weapon},
    sim,
    study::Evidence,
};
use egui::{Button, Ui};
use lucide_icons::Icon;

use super::{
    command::Command, graphics::Graphics, preferences::Preferences, shortcuts, studies::Studies,
    view::View,
};
use crate::{
    editor::{
        Preview, Reading, Tool, Workspace,
        weapons::look::WeaponLook,
        widgets::{self, icon_button},
    },
    render::Overlay,
};

/// What a panel works with. Documents are read here, and changed only by commands.
pub(crate) struct PanelContext<'a> {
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

    pub fn weapons(&self) -> &'a [Weapon] {
        self.workspace.configuration.content.weapons()
    }

    pub fn icon_of(&self, force: &Force) -> Icon {
        if force.muted {
            return Icon::EyeOff;
        }
        force
            .weapon_in(self.weapons())
            .map_or_else(|| Tool::icon_of(&force.action), |it| it.icon.picture())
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
        Overlay::available(&self.scenario().family)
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
                ui.label(widgets::title_text(ui, name));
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
