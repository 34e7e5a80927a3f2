use std::collections::BTreeSet;

use blastlab_geometry::{Anchors, Bounds, ChunkId};
use egui::Pos2;

use super::planes::Cut;
use crate::{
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

#[derive(Default)]
pub(crate) struct Brush {
    /// In points on screen. At 0 it takes only the chunk under the pointer.
    pub radius: f32,
    pub(super) stroke: Option<BrushStroke>,
}

pub(super) struct BrushStroke {
    pub before: Anchors,
    /// Whether it anchors or frees, which is the opposite of what its first chunk was.
    pub holds: bool,
    pub chunks: BTreeSet<ChunkId>,
    pub latest: Pos2,
}

impl Brush {
    pub fn is_down(&self) -> bool {
        self.stroke.is_some()
    }
}
