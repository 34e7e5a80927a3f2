use std::path::PathBuf;

use super::{heatmap::HeatmapView, playback::Playback, tools::Tool};
use crate::{
    asset::Shape,
    material::Library,
    render::{Camera, Overlay},
};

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
    /// Whether a material was selected later than any force or expectation.
    pub library_is_active: bool,
    pub heatmap: HeatmapView,
    pub tool: Tool,
    pub overlay: Overlay,
    pub camera: Camera,
    /// The shape that the camera was last pointed at. When it is another, the camera is again.
    pub framed: Option<Shape>,
    pub faces_a_vehicle: bool,
    pub playback: Playback,
    pub configuration_open: bool,
    /// The file of the latest export, which the status bar confirms.
    pub exported: Option<PathBuf>,
}

impl View {
    /// The positions of the materials that pass the filter.
    pub fn listed(&self, library: &Library) -> Vec<usize> {
        let wanted = self.filter.trim().to_lowercase();
        let passes = |index: &usize| {
            wanted.is_empty() || library.materials[*index].name.to_lowercase().contains(&wanted)
        };
        (0..library.materials.len()).filter(passes).collect()
    }
}
