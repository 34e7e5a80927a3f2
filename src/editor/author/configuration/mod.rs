//! Editing the project's library path, solver iterations, rules and severity bands.

mod command;
mod window;

use blastlab_core::material::RuleSet;

use crate::editor::{
    check::compare::{BatchKind, CompareCommand},
    shell::{Feature, HandlerContext, menu},
};

pub(crate) use self::command::ConfigurationCommand;

#[derive(Default)]
pub(crate) struct ConfigurationEditor {
    is_open: bool,
}

impl Feature for ConfigurationEditor {}

impl ConfigurationEditor {
    pub fn handle(&mut self, command: ConfigurationCommand, context: &mut HandlerContext<'_>) {
        let workspace = &mut *context.workspace;
        match command {
            ConfigurationCommand::Show => self.is_open = true,
            ConfigurationCommand::SetIterations(iterations) => {
                workspace.edit_configuration(context.gesture, |configuration| {
                    configuration.stress_solver_iterations = iterations;
                });
            }
            ConfigurationCommand::SetRules(rules) => {
                workspace.edit_configuration(None, |configuration| configuration.rules = rules);
            }
            ConfigurationCommand::SetSeverityBands(bands) => {
                workspace.edit_configuration(context.gesture, |configuration| {
                    configuration.severity_bands = bands
                });
            }
        }
    }
}

/// The menu that switches between the rule sets, or compares them.
pub(crate) fn rules_menu(current: RuleSet) -> Vec<menu::MenuItem> {
    let mut items = Vec::new();
    for rules in RuleSet::ALL {
        let label = format!("Use the {} rules", rules.key());
        items.push(menu::toggle(rules == current, &label, ConfigurationCommand::SetRules(rules)));
    }
    items.push(menu::action("Compare both rule sets", CompareCommand::Compare(BatchKind::Rules)));
    items
}
