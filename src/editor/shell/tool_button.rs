//! The buttons of toolbars.

use egui::Ui;
use lucide_icons::Icon;

use super::{command::Command, context::PanelContext, shortcuts};
use crate::editor::widgets;

/// An icon that sends a command. Its tooltip has its name, its shortcut and any help.
pub(crate) struct ToolButton<'a> {
    icon: Icon,
    name: &'a str,
    help: &'a str,
    is_selected: bool,
    command: Command,
}

impl<'a> ToolButton<'a> {
    pub fn new(icon: Icon, name: &'a str, command: impl Into<Command>) -> Self {
        Self { icon, name, help: "", is_selected: false, command: command.into() }
    }

    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    pub fn show(self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let button = widgets::icon_button(ui, self.icon, self.name, self.is_selected, 26.0);
        let button = button.on_hover_ui(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.horizontal(|ui| {
                ui.label(widgets::title_text(ui, self.name));
                ui.weak(shortcuts::text_for(ui.ctx(), &self.command));
            });
            if !self.help.is_empty() {
                ui.label(self.help);
            }
        });
        if button.clicked() {
            panel.send(self.command);
        }
    }
}
