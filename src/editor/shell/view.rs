use std::sync::{Arc, Weak};

use blastlab_core::{document::ForceId, study::Subject};
use blastlab_geometry::Asset;

use super::{panels::Panels, status::Status};
use crate::editor::{
    Playback, balance::state::BalanceView, compare::set::BatchSettings, find::finder::FindSettings,
    heatmap::reading::HeatmapView, library::state::LibraryView, logs::state::LogsView,
    scenario::state::ScenarioView, viewport::state::SceneView,
};

/// What fills the middle of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Page {
    #[default]
    Preview,
    Compare,
    Find,
    Table,
    Balance,
    Logs,
}

impl Page {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Preview, "Preview"),
        (Self::Compare, "Compare"),
        (Self::Find, "Find the value"),
        (Self::Table, "Table"),
        (Self::Balance, "Balance"),
        (Self::Logs, "Game logs"),
    ];
}

/// What the panel under the timeline shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lower {
    /// Only a vehicle has locations. Anything else shows the plots instead.
    #[default]
    Locations,
    /// Only for a crumpling body.
    Pulse,
    Plots,
    Debris,
    Why,
    Pinned,
}

/// How the documents are being looked at. None of it is saved with them, or undone.
#[derive(Default)]
pub(crate) struct View {
    pub library: LibraryView,
    pub scenario: ScenarioView,
    pub scene: SceneView,
    /// Whether a material was selected later than any force or expectation.
    pub library_is_active: bool,
    pub heatmap: HeatmapView,
    pub playback: Playback,
    pub configuration_open: bool,
    /// The position of the weapon that the Weapons window shows, while that is open.
    pub edited_weapon: Option<usize>,
    pub page: Page,
    pub panels: Panels,
    pub lower: Lower,
    /// The seconds that the plots are zoomed in on.
    pub plotted_span: Option<[f64; 2]>,
    pub shows_formulas: bool,
    /// Whether the damage plot has a line for each source, and not for each force.
    pub plots_by_source: bool,
    /// The bond or chunk whose history is shown, and the asset that it is of.
    inspected: Option<(Subject, Weak<Asset>)>,
    pub batch: BatchSettings,
    /// The position of the batch's selected run.
    pub entry: usize,
    pub find: FindSettings,
    pub balance: BalanceView,
    pub logs: LogsView,
    pub status: Status,
}

impl View {
    /// Whose history is shown: a bond's or a chunk's, or else the selected force's.
    pub fn subject(&self) -> Option<Subject> {
        let hit = self.scenario.selected_force().map(|it| Subject::Hit(ForceId::at(it)));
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
}
