use glam::DVec3;

use super::planes::Cut;
use crate::{editor::Tool, render::Overlay};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SceneCommand {
    Frame,
    /// Without a selection, the asset.
    FrameSelection,
    LookFrom(Viewpoint),
    ToggleOrthographic,
    ToggleSnapping,
    ToggleCut,
    SetCut(Cut),
    /// Stops reading and fracturing.
    CancelWork,
    /// Asks again which part is which, after the mesh has come back with other names.
    MatchParts,
    RunAgain,
    SetTool(Tool),
    SetOverlay(Overlay),
}

/// Left and right are as seen from the front, which is at −Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Viewpoint {
    Front,
    Right,
    Top,
    Back,
    Left,
}

impl Viewpoint {
    pub const ALL: [Self; 5] = [Self::Front, Self::Right, Self::Top, Self::Back, Self::Left];

    pub fn label(self) -> &'static str {
        ["Front view", "Side view", "Top view", "Back view", "Other side's view"][self as usize]
    }

    /// From the asset to the camera.
    pub fn side(self) -> DVec3 {
        [DVec3::NEG_Y, DVec3::X, DVec3::Z, DVec3::Y, DVec3::NEG_X][self as usize]
    }

    pub fn towards(side: DVec3) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.side() == side)
    }
}
