//! The menus that make and change materials.

use blastlab_core::project::Samples;

use super::command::LibraryCommand;
use crate::editor::{
    author::scenario::ScenarioCommand,
    shell::{
        PanelContext,
        menu::{MenuItem, action, action_if},
    },
    tune::fit::FitCommand,
    workspace::Consent,
};

/// The presets, and a material with nothing set.
pub(crate) fn new_material() -> Vec<MenuItem> {
    let mut items = Vec::new();
    for (position, preset) in Samples::presets().iter().enumerate() {
        items.push(action(&preset.name, FitCommand::FitPreset(position)));
    }
    items.push(MenuItem::Separator);
    items.push(action("O3DE's defaults", LibraryCommand::Add));
    items
}

pub(crate) fn selected_material(panel: &PanelContext<'_>) -> Vec<MenuItem> {
    let from = panel.selected_material;
    let count = panel.library().materials.len();
    vec![
        action_if(count > 0, "Put on the asset", ScenarioCommand::AssignSelected),
        action_if(count > 0, "Rename", LibraryCommand::Rename),
        action_if(count > 0, "Duplicate", LibraryCommand::Duplicate),
        action_if(from > 0, "Move up", LibraryCommand::Move { from, to: from.saturating_sub(1) }),
        action_if(from + 1 < count, "Move down", LibraryCommand::Move { from, to: from + 1 }),
        action_if(count > 0, "Delete", LibraryCommand::Delete(Consent::Ask)),
    ]
}
