use crate::{editor::Tool, render::Overlay};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SceneCommand {
    Frame,
    /// Stops reading and fracturing.
    CancelWork,
    RunAgain,
    SetTool(Tool),
    SetOverlay(Overlay),
}
