//! The menus that make and change materials.

use blastlab_core::{material::Material, project::Samples};

use super::{command::LibraryCommand, listing::neighbours_of};
use crate::editor::{
    author::scenario::ScenarioCommand,
    shell::{
        PanelContext,
        menu::{MenuItem, action, action_if},
    },
    workspace::Consent,
};

/// The presets, and a material with nothing set.
pub(crate) fn new_material() -> Vec<MenuItem> {
    let mut items = Vec::new();
    for preset in Samples::presets() {
        items.push(action(&preset.name, LibraryCommand::AddCopyOf(preset.clone())));
    }
    items.push(MenuItem::Separator);
    items.push(action("O3DE's defaults", LibraryCommand::AddCopyOf(Material::new("Material"))));
    items
}

pub(crate) fn selected_material(panel: &PanelContext<'_>) -> Vec<MenuItem> {
    let from = panel.selected_material;
    let count = panel.library().materials.len();
    let [above, below] = neighbours_of(from, panel.library());
    let move_to = |label, to: Option<usize>| {
        action_if(to.is_some(), label, LibraryCommand::Move { from, to: to.unwrap_or(from) })
    };
    vec![
        action_if(count > 0, "Put on the asset", ScenarioCommand::AssignSelected),
        action_if(count > 0, "Rename", LibraryCommand::Rename),
        action_if(count > 0, "Duplicate", LibraryCommand::Duplicate),
        move_to("Move up", above),
        move_to("Move down", below),
        action_if(count > 0, "Delete", LibraryCommand::Delete(Consent::Ask)),
    ]
}
