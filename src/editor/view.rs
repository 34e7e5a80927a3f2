use std::{
    collections::BTreeSet,
    sync::{Arc, Weak},
};

use super::{
    command::{Command, LibraryCommand, ScenarioCommand},
    heatmap::HeatmapView,
    playback::Playback,
    studies::{BatchSettings, FindSettings},
    tools::Tool,
};
use crate::{
    asset::{Asset, Bounds, ChunkId},
    material::Library,
    project::ForceId,
    render::{Camera, Overlay, Picture, Staging},
    study::Subject,
};

/// What fills the middle of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Preview,
    Compare,
    Find,
    Table,
}

impl Page {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Preview, "Preview"),
        (Self::Compare, "Compare"),
        (Self::Find, "Find the value"),
        (Self::Table, "Table"),
    ];
}

/// What the panel under the timeline shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Lower {
    /// Of a vehicle; for anything else, the plots.
    #[default]
    Locations,
    Plots,
    Why,
    Pinned,
}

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

/// How the Table page lists the library.
#[derive(Default)]
pub(super) struct TableView {
    /// The column, and whether it is reversed. Without it the order is the library's.
    pub sorting: Option<(usize, bool)>,
    /// Positions in the library.
    pub selected: BTreeSet<usize>,
    /// The rows in order, and the library and the filter that they were listed for.
    pub order: Vec<usize>,
    pub listed_for: Option<(Arc<Library>, String)>,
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
    /// Whether an edit to a force leaves the others of its name alone.
    pub edits_one_force: bool,
    pub reveal_force: bool,
    /// Asks the force's name field to take the keyboard.
    pub start_renaming_force: bool,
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
    /// The chunk that was under the pointer in the last frame.
    pub pointed_chunk: Option<ChunkId>,
    pub staging: Option<Staging>,
    pub playback: Playback,
    pub configuration_open: bool,
    pub page: Page,
    pub lower: Lower,
    /// Whether the damage plot has a line for each source, and not for each force.
    pub plots_by_source: bool,
    /// The bond or chunk whose history is shown, and the asset that it is of.
    inspected: Option<(Subject, Weak<Asset>)>,
    pub batch: BatchSettings,
    /// The position of the batch's selected run.
    pub entry: usize,
    pub find: FindSettings,
    pub table: TableView,
    /// What the 3D view last showed.
    pub picture: Option<Picture>,
    /// The latest thing that was done without a prompt, which the status bar confirms.
    pub status: Option<String>,
}

impl View {
    /// Whose history is shown: a bond's or a chunk's, or else the selected force's.
    pub fn subject(&self) -> Option<Subject> {
        let hit = if let Some(Selection::Force(index)) = self.selection {
            Some(Subject::Hit(ForceId::at(index)))
        } else {
            None
        };
        self.inspected.as_ref().map(|(subject, _)| *subject).or(hit)
    }

    pub fn inspect(&mut self, subject: Option<(Subject, &Arc<Asset>)>) {
        self.inspected = subject.map(|(subject, asset)| (subject, Arc::downgrade(asset)));
        if subject.is_some() {
            self.lower = Lower::Why;
        }
    }

    /// Another asset's bonds have other numbers.
    pub fn forget_subject_unless_of(&mut self, asset: Option<&Arc<Asset>>) {
        self.inspected
            .take_if(|(_, of)| asset.is_none_or(|asset| of.as_ptr() != Arc::as_ptr(asset)));
    }

    /// What a key that is listed for materials does, which depends on what was selected last.
    pub fn redirect(&self, command: Command) -> Command {
        match command {
            _ if self.library_is_active || self.selection.is_none() => command,
            Command::Library(LibraryCommand::Duplicate) => {
                ScenarioCommand::DuplicateSelected.into()
            }
            Command::Library(LibraryCommand::SelectBeside(step)) => {
                ScenarioCommand::SelectBeside(step).into()
            }
            Command::Library(LibraryCommand::Rename) => ScenarioCommand::RenameSelected.into(),
            _ => command,
        }
    }

    pub fn is_picking_anchors(&self) -> bool {
        self.picking_anchors && self.tab == Tab::Asset
    }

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
