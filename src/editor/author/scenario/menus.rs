//! The menus for the project's scenarios, and for a force, an expectation or an object.

use blastlab_core::document::Scenario;
use blastlab_runtime::Tick;

use super::command::{ScenarioCommand, Selection};
use crate::editor::{
    author::files::{FileCommand, Naming},
    preview::timeline::TimelineCommand,
    shell::menu::{MenuItem, action, action_if, toggle},
    workspace::{Consent, Workspace},
};

pub(crate) fn scenario_files(workspace: &Workspace) -> Vec<MenuItem> {
    let has_file = workspace.scenario.path.is_some();
    vec![
        action("New scenario…", FileCommand::AskForScenarioName(Naming::Add)),
        action("Duplicate the scenario…", FileCommand::AskForScenarioName(Naming::Duplicate)),
        action("Rename the scenario…", FileCommand::AskForScenarioName(Naming::Rename)),
        action_if(has_file, "Delete the scenario…", FileCommand::DeleteScenario(Consent::Ask)),
    ]
}

/// The commands act on what is selected, so whatever opens this menu must select `target` too.
pub(crate) fn selection(scenario: &Scenario, target: Selection) -> Vec<MenuItem> {
    let mut items = Vec::new();
    if let Selection::Force(position) = target {
        let force = &scenario.forces[position];
        items.extend([
            action("Go to it", TimelineCommand::Seek(Tick::of_event(force.time))),
            action(
                "Repeat it a second later",
                ScenarioCommand::Repeat { force: position, copies: 1, interval: 1.0 },
            ),
            toggle(force.muted, "Mute", ScenarioCommand::MuteSelected),
        ]);
    }
    if target == Selection::Object {
        items.push(action("Rename", ScenarioCommand::RenameSelected));
        items.push(action("Hide or show", ScenarioCommand::ToggleHidden(scenario.active())));
    }
    let may_go = target != Selection::Object || scenario.is_scene();
    items.push(action("Duplicate", ScenarioCommand::DuplicateSelected));
    items.push(action_if(may_go, "Remove", ScenarioCommand::RemoveSelected));
    items
}
