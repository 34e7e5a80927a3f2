use std::path::PathBuf;

use super::{heatmap::HeatmapView, playback::Playback, tools::Tool};
use crate::{
    asset::Bounds,
    material::Library,
    render::{Camera, Overlay},
};

/// What the inspector shows: a position in one of the scenario's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Selection {
    Force(usize),
    Expectation(usize),
}

/// Which half of the scenario its panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    Asset,
    #[default]
    Forces,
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
    /// The bounds that the camera was last pointed at. When the asset's are far from them, it is again.
    pub framed: Option<Bounds>,
    pub tab: Tab,
    /// See [`crate::render::Picture::explosion`]. It counts only while the asset's tab is shown.
    pub explosion: f64,
    /// Whether a click on a chunk anchors or frees it.
    pub picking_anchors: bool,
    pub faces_a_vehicle: bool,
    pub playback: Playback,
    pub configuration_open: bool,
    /// The file of the latest export, which the status bar confirms.
    pub exported: Option<PathBuf>,
}

impl View {
    pub fn shown_explosion(&self) -> f64 {
        if self.tab == Tab::Asset { self.explosion } else { 0.0 }
    }

    /// The positions of the materials that pass the filter.
    pub fn listed(&self, library: &Library) -> Vec<usize> {
        let wanted = self.filter.trim().to_lowercase();
        let passes = |index: &usize| {
            wanted.is_empty() || library.materials[*index].name.to_lowercase().contains(&wanted)
        };
        (0..library.materials.len()).filter(passes).collect()
    }
}
