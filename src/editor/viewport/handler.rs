use super::command::SceneCommand;
use crate::editor::Editor;

impl Editor {
    pub fn execute_scene(&mut self, command: SceneCommand) {
        match command {
            SceneCommand::Frame => self.view.scene.framed = None,
            SceneCommand::CancelWork if self.geometry.awaited().is_some() => self.geometry.cancel(),
            SceneCommand::CancelWork => self.preview.cancel(),
            SceneCommand::RunAgain => self.preview.forget_request(),
            SceneCommand::SetTool(tool) => {
                (self.view.scene.tool, self.view.scenario.picking_anchors) = (tool, false)
            }
            SceneCommand::SetOverlay(overlay) => self.view.scene.overlay = overlay,
        }
    }
}
