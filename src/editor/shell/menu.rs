//! Menus as data, so that the menu bar, context menus and the command palette can share them.

use egui::{Button, Ui};

use super::{command::Command, context::PanelContext, shortcuts};

pub(crate) enum MenuItem {
    Action { label: String, command: Command, is_enabled: bool, is_checked: bool },
    Submenu(&'static str, Vec<MenuItem>),
    Separator,
}

pub(crate) fn action(label: &str, command: impl Into<Command>) -> MenuItem {
    action_if(true, label, command)
}

/// An action that is greyed out unless `is_enabled`.
pub(crate) fn action_if(is_enabled: bool, label: &str, command: impl Into<Command>) -> MenuItem {
    MenuItem::Action {
        label: label.to_owned(),
        command: command.into(),
        is_enabled,
        is_checked: false,
    }
}

/// An action that is highlighted while its setting is in force.
pub(crate) fn toggle(is_checked: bool, label: &str, command: impl Into<Command>) -> MenuItem {
    MenuItem::Action {
        label: label.to_owned(),
        command: command.into(),
        is_enabled: true,
        is_checked,
    }
}

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, items: Vec<MenuItem>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for item in items {
        match item {
            MenuItem::Action { label, command, is_enabled, is_checked } => {
                let button = Button::selectable(is_checked, &label)
                    .shortcut_text(shortcuts::text_for(ui.ctx(), &command));
                if ui.add_enabled(is_enabled, button).accessible_name(&label).clicked() {
                    panel.send(command);
                }
            }
            MenuItem::Submenu(name, items) => {
                ui.add_enabled_ui(!items.is_empty(), |ui| {
                    ui.menu_button(name, |ui| show(ui, panel, items))
                });
            }
            MenuItem::Separator => {
                ui.separator();
            }
        }
    }
}
