//! A vehicle's damage by section: the flat heatmap, and the tabs on its losses, its locations and its crash.

mod cell_plot;
mod channel_choice;
mod command;
mod crash_test;
mod exporting;
mod impacts;
mod locations;
pub(crate) mod painting;
mod panel;
mod reading;
mod story;

use std::sync::Arc;

use blastlab_core::{
    diagnostic::FileError,
    project::load_snapshot,
    sections::{Cell, Channel, Location},
};
use blastlab_runtime::Tick;

use self::{command::Since, reading::ReadingSettings};
use crate::editor::{
    preview::run::Preview,
    shell::{Feature, HandlerContext, OpenScope},
    workspace::Workspace,
};

pub(crate) use self::{
    channel_choice::ChannelChoice,
    command::{DamageExport, HeatmapCommand},
    reading::DamageReading,
};

/// The column that the locations are sorted by.
#[derive(Clone, Copy)]
struct LocationSorting {
    column: usize,
    is_reversed: bool,
}

#[derive(Default)]
pub(crate) struct HeatmapPanel {
    settings: ReadingSettings,
    /// The figures of this frame. It is shared, so that a panel can hold it while it changes the rest.
    reading: Option<Arc<DamageReading>>,
    last_channel: Channel,
    shows_values_in_view: bool,
    selected_cell: Option<Cell>,
    /// The cell under the pointer, in the 3D view or in the flat heatmap.
    hovered_cell: Option<Cell>,
    hovered_location: Option<Location>,
    /// Without a sorting the locations are ranked by their scores.
    sorting: Option<LocationSorting>,
}

impl Feature for HeatmapPanel {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope.includes_scenario() {
            self.settings.since = Since::Start;
        }
    }
}

impl HeatmapPanel {
    /// The damage on show, if there is a vehicle or a snapshot.
    pub fn reading(&self) -> Option<&DamageReading> {
        self.reading.as_deref()
    }

    /// The channel that a heatmap showed last, which new expectations start from.
    pub fn last_channel(&self) -> Channel {
        self.last_channel
    }

    pub fn selected_cell(&self) -> Option<Cell> {
        self.selected_cell
    }

    /// Whether the 3D view writes each damaged cell's value on it.
    pub fn shows_values_in_view(&self) -> bool {
        self.shows_values_in_view
    }

    /// The cells to draw a frame round.
    pub fn marked_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        if let Some(location) = self.hovered_location {
            cells.extend(location.cells());
        }
        cells.extend(self.selected_cell);
        cells.extend(self.hovered_cell);
        cells
    }

    /// The cell whose values are spelled out.
    fn detailed_cell(&self) -> Option<Cell> {
        self.hovered_cell.or(self.selected_cell)
    }

    #[cfg(test)]
    pub fn counts_from_the_start(&self) -> bool {
        self.settings.since == Since::Start
    }

    /// Works out this frame's figures. `pointed_in_view` is the cell under the pointer in the 3D view.
    pub fn update(
        &mut self,
        workspace: &Workspace,
        preview: &Preview,
        now: Tick,
        pointed_in_view: Option<Cell>,
    ) {
        self.hovered_cell = pointed_in_view;
        self.hovered_location = None;
        self.reading = DamageReading::of(workspace, preview, &self.settings, now).map(Arc::new);

        // An edit may have done away with the impact that was shown alone.
        let has_isolated_impact = self.reading().is_some_and(|reading| reading.isolated.is_some());
        if matches!(self.settings.since, Since::Impact(_))
            && !has_isolated_impact
            && preview.finished().is_some()
        {
            self.settings.since = Since::Start;
        }
    }

    pub fn handle(
        &mut self,
        command: HeatmapCommand,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        match command {
            HeatmapCommand::CountSince(since) => self.settings.since = since,
            HeatmapCommand::CompareWith(path) => {
                let sections = load_snapshot(&path)?.into();
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.settings.since = Since::Snapshot { name, sections };
            }
            HeatmapCommand::CloseSnapshot => context.workspace.snapshot = None,
            HeatmapCommand::SelectCell(cell) => self.selected_cell = cell,
            HeatmapCommand::Export(export, path) => {
                exporting::write(self.reading(), export, &path, context)?
            }
        }
        Ok(())
    }
}
