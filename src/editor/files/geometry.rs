//! Reads meshes and assets in the background: those that are opened, and the scenario's own when
//! its file changes.

use std::path::PathBuf;

use blastlab_core::{diagnostic::FileError, document::Link, project::open_geometry};
use egui::Context;

use crate::editor::Job;

/// What a file that has been read is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    NewScenario,
    /// It takes the place of the open scenario's asset.
    Replacement,
}

#[derive(Default)]
pub(crate) struct GeometryReader {
    /// The file that the user asked for.
    pub(super) wanted: Option<(PathBuf, Use)>,
    pub(super) opening: Option<Job<Result<Link, FileError>>>,
    pub(super) refreshing: Option<Job<Link>>,
    /// Whether a file has changed since the link was last looked at.
    pub(super) is_in_doubt: bool,
}

impl GeometryReader {
    pub fn open(&mut self, context: &Context, path: PathBuf, purpose: Use) {
        self.wanted = Some((path.clone(), purpose));
        self.opening = Some(Job::spawn(context, move |_| open_geometry(&path)));
    }

    pub fn cancel(&mut self) {
        (self.wanted, self.opening) = (None, None);
    }

    /// For when the scenario that it was meant for has been closed.
    pub fn cancel_replacement(&mut self) {
        if matches!(self.wanted, Some((_, Use::Replacement))) {
            self.cancel();
        }
    }

    /// The name of the file that the user is waiting for.
    pub fn awaited(&self) -> Option<String> {
        Some(self.wanted.as_ref()?.0.file_name()?.to_string_lossy().into_owned())
    }
}
