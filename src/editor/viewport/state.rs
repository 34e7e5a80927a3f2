use super::{brush::Brush, planes::Cut};
use crate::{
    asset::Bounds,
    editor::Tool,
    render::{Camera, Overlay, Picture, Staging},
};

#[derive(Default)]
pub(crate) struct SceneView {
    pub tool: Tool,
    pub overlay: Overlay,
    pub camera: Camera,
    /// The bounds that the camera was last pointed at. When the asset's are far from them, it is again.
    pub framed: Option<Bounds>,
    /// Asks for the camera to be pointed at what is selected.
    pub frames_selection: bool,
    /// Whether dragged values go in round steps. Holding Ctrl does the opposite.
    pub snaps: bool,
    pub cut: Option<Cut>,
    pub brush: Brush,
    pub staging: Option<Staging>,
    /// What the 3D view last showed.
    pub picture: Option<Picture>,
}
