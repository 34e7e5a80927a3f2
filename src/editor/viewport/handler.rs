use super::{command::SceneCommand, planes::Cut};
use crate::{
    editor::{Editor, Tool},
    render::Overlay,
};

impl Editor {
    pub fn execute_scene(&mut self, command: SceneCommand) {
        let scene = &mut self.view.scene;
        match command {
            SceneCommand::Frame => scene.framed = None,
            SceneCommand::FrameSelection => scene.frames_selection = true,
            SceneCommand::LookFrom(viewpoint) => scene.camera.look_from(viewpoint.side()),
            SceneCommand::ToggleOrthographic => {
                scene.camera.set_orthographic(!scene.camera.is_orthographic())
            }
            SceneCommand::ToggleSnapping => scene.snaps ^= true,
            SceneCommand::ToggleCut => {
                scene.cut = scene.cut.is_none().then(|| Cut::facing(&scene.camera))
            }
            SceneCommand::SetCut(cut) => scene.cut = Some(cut),
            SceneCommand::CancelWork if self.geometry.awaited().is_some() => self.geometry.cancel(),
            SceneCommand::CancelWork => self.preview.cancel(),
            SceneCommand::MatchParts => self.ask_about_unclear_parts(),
            SceneCommand::RunAgain => self.preview.forget_request(),
            SceneCommand::SetTool(tool) => {
                if std::mem::take(&mut self.view.scenario.picking_anchors) {
                    scene.overlay = Overlay::Look;
                }
                if tool != Tool::Select {
                    self.view.scenario.explosion = 0.0;
                }
                scene.tool = tool;
            }
            SceneCommand::SetOverlay(overlay) => scene.overlay = overlay,
        }
    }
}
