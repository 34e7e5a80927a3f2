use blastlab_core::{
    diagnostic::FileError, disk::Writing, formats::FileKind, project::load_snapshot,
    sections::Snapshot,
};

use super::{
    command::HeatmapCommand,
    reading::{Export, Reading, Since},
};
use crate::editor::Editor;

impl Editor {
    pub fn execute_heatmap(&mut self, command: HeatmapCommand) -> Result<(), FileError> {
        match command {
            HeatmapCommand::CountSince(since) => self.view.heatmap.since = since,
            HeatmapCommand::CompareWith(path) => {
                let sections = load_snapshot(&path)?.into();
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.view.heatmap.since = Since::Snapshot { name, sections };
            }
            HeatmapCommand::CloseSnapshot => self.workspace.snapshot = None,
            HeatmapCommand::Export(export, path) => {
                let reading = Reading::of(
                    &self.workspace,
                    &self.preview,
                    &self.view.heatmap,
                    self.view.playback.tick(),
                )
                .ok_or_else(|| FileError::new(&path, "There is no vehicle damage to export"))?;
                if self.workspace.snapshot.is_none() && self.preview.current().is_none() {
                    let cause = "The heatmap is of an earlier run; try again when the preview runs";
                    return Err(FileError::new(&path, cause));
                }
                let bytes = reading
                    .export(export)
                    .map_err(|error| FileError::new(&path, error.to_string()))?;
                let writing = if export == Export::Json {
                    Writing::Document(Snapshot::KIND)
                } else {
                    Writing::Report
                };
                self.workspace.write_output(&path, writing, bytes)?;
                self.confirm_export(&path);
            }
        }
        Ok(())
    }
}
