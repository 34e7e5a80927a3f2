//! What can be asked of the [`Viewport`](super::Viewport).

use glam::DVec3;
use strum::{IntoStaticStr, VariantArray};

use crate::{editor::author::scenario::Tool, render::Overlay};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ViewCommand {
    FrameAsset,
    /// Frames the asset if nothing is selected.
    FrameSelection,
    LookFrom(Viewpoint),
    ToggleOrthographic,
    ToggleSnapping,
    ToggleCut,
    SetTool(Tool),
    SetOverlay(Overlay),
}

/// Left and right are as seen from the front, which is at −Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Viewpoint {
    #[strum(serialize = "Front view")]
    Front,
    #[strum(serialize = "Side view")]
    Right,
    #[strum(serialize = "Top view")]
    Top,
    #[strum(serialize = "Back view")]
    Back,
    #[strum(serialize = "Other side's view")]
    Left,
}

impl Viewpoint {
    pub fn label(self) -> &'static str {
        self.into()
    }

    /// The direction from the asset to the camera.
    pub fn side(self) -> DVec3 {
        match self {
            Self::Front => DVec3::NEG_Y,
            Self::Right => DVec3::X,
            Self::Top => DVec3::Z,
            Self::Back => DVec3::Y,
            Self::Left => DVec3::NEG_X,
        }
    }

    /// There is no view from below.
    pub fn at_side(side: DVec3) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|viewpoint| viewpoint.side() == side)
    }
}
