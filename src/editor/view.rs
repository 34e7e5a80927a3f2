use super::{playback::Playback, tools::Tool};
use crate::render::{Camera, Overlay};

/// What the inspector shows: a position in one of the scenario's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selection {
    Force(usize),
    Expectation(usize),
}

/// How the documents are being looked at. None of it is saved with them, or undone.
#[derive(Default)]
pub(super) struct View {
    /// The position in the library of the material whose properties are shown.
    pub material: usize,
    pub filter: String,
    /// Asks the name field to take the keyboard.
    pub start_renaming: bool,
    /// Asks the material list to scroll to the selected one.
    pub reveal_material: bool,
    pub selection: Option<Selection>,
    pub tool: Tool,
    pub overlay: Overlay,
    pub camera: Camera,
    /// Whether the camera has been pointed at the asset since it last changed.
    pub framed: bool,
    pub playback: Playback,
    pub configuration_open: bool,
}
