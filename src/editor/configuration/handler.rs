use super::command::ConfigurationCommand;
use crate::editor::{Editor, Gesture};

impl Editor {
    pub fn execute_configuration(
        &mut self,
        command: ConfigurationCommand,
        gesture: Option<Gesture>,
    ) {
        match command {
            ConfigurationCommand::Show => self.view.configuration_open = true,
            ConfigurationCommand::SetIterations(iterations) => {
                self.workspace
                    .edit_configuration(gesture, |it| it.stress_solver_iterations = iterations);
            }
            ConfigurationCommand::SetRules(rules) => {
                self.workspace.edit_configuration(None, |it| it.rules = rules)
            }
            ConfigurationCommand::SetSeverityBands(bands) => {
                self.workspace.edit_configuration(gesture, |it| it.severity_bands = bands)
            }
        }
    }
}
