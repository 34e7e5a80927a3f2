//! What the forms of the selected force and the selected expectation have in common.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;

use super::command::ScenarioCommand;
use crate::editor::{shell::PanelContext, widgets::small_button};

/// Adds the buttons that close the inspector and remove what it shows, from right to left.
pub(super) fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>, remove_label: &str) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if small_button(ui, Icon::X, "Close the inspector", true).clicked() {
        panel.send(ScenarioCommand::Select(None));
    }
    if small_button(ui, Icon::Trash2, remove_label, true).clicked() {
        panel.send(ScenarioCommand::RemoveSelected);
    }
}

/// An area of a fixed height, so that the fields above stay under the pointer as messages come and go.
pub(super) fn messages(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false)
        .show(ui, contents);
}
