//! Selects a force, an expectation or an object, and acts on the one that is selected.

use blastlab_core::document::Action;

use super::{ScenarioEditor, ScenarioTab, command::Selection};
use crate::editor::{preview::why::WhyCommand, shell::HandlerContext, workspace::Workspace};

impl ScenarioEditor {
    pub(super) fn select(
        &mut self,
        selection: Option<Selection>,
        context: &mut HandlerContext<'_>,
    ) {
        if selection != self.selection {
            self.new_force = None;
        }
        self.selection = selection;
        match selection {
            Some(Selection::Object) => self.tab = ScenarioTab::Scene,
            Some(_) => self.tab = ScenarioTab::Forces,
            None => {}
        }
        context.send(WhyCommand::FollowSelection);
    }

    pub(super) fn select_beside(&mut self, step: isize, context: &mut HandlerContext<'_>) {
        let scenario = &context.workspace.scenario.content;
        if self.selection == Some(Selection::Object) {
            let beside = scenario.active().saturating_add_signed(step);
            return self.activate(beside.min(scenario.objects.len() - 1), context);
        }
        let rows: Vec<Selection> = if self.selected_force().is_some() {
            scenario
                .forces_by_time()
                .iter()
                .map(|&(position, _)| Selection::Force(position))
                .collect()
        } else {
            (0..scenario.expectations.len()).map(Selection::Expectation).collect()
        };
        if let Some(row) = rows.iter().position(|&row| Some(row) == self.selection)
            && let Some(&beside) = rows.get(row.saturating_add_signed(step))
        {
            self.selection = Some(beside);
        }
        self.scrolls_to_selected = true;
        context.send(WhyCommand::FollowSelection);
    }

    /// The copy follows the original in its list, and is selected.
    pub(super) fn duplicate_selected(&mut self, context: &mut HandlerContext<'_>) {
        if self.selection == Some(Selection::Object) {
            let copy = context.workspace.scenario.content.object().clone();
            return self.add_objects(vec![copy], context);
        }
        context.workspace.edit_scenario(None, |scenario| match &mut self.selection {
            Some(Selection::Force(position)) => {
                *position = duplicate(&mut scenario.forces, *position)
            }
            Some(Selection::Expectation(position)) => {
                *position = duplicate(&mut scenario.expectations, *position)
            }
            Some(Selection::Object) | None => {}
        });
        self.new_force = self.selected_force();
    }

    pub(super) fn mute_selected(&self, workspace: &mut Workspace) {
        let Some(position) = self.selected_force() else { return };
        workspace.edit_scenario(None, |scenario| {
            let force = &mut scenario.forces[position];
            force.muted = !force.muted;
        });
    }

    pub(super) fn rename_selected(&mut self, context: &mut HandlerContext<'_>) {
        self.starts_renaming = self.selection == Some(Selection::Object);
        let Some(position) = self.selected_force() else { return };
        if matches!(context.workspace.scenario.content.forces[position].action, Action::Weapon(_)) {
            context.status.tell("A shot has its weapon's name; change that in Tools > Weapons");
        } else {
            self.starts_renaming = true;
        }
    }

    pub(super) fn remove_selected(&mut self, workspace: &mut Workspace) {
        let Some(selection) = self.selection.take() else { return };
        workspace.edit_scenario(None, |scenario| match selection {
            Selection::Force(position) => _ = scenario.forces.remove(position),
            Selection::Expectation(position) => _ = scenario.expectations.remove(position),
            Selection::Object => scenario.remove_object(),
        });
    }
}

/// Returns the position of the copy.
fn duplicate<T: Clone>(list: &mut Vec<T>, position: usize) -> usize {
    list.insert(position + 1, list[position].clone());
    position + 1
}
