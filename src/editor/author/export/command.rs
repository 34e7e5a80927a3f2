//! What can be asked of the [`Exporter`](super::Exporter).

use std::{path::PathBuf, sync::Arc};

use blastlab_core::export::{Package, Request};

use crate::film::Medium;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExportCommand {
    /// Opens the dialog with the formats.
    Begin,
    /// Exports as the last time, and asks only before it replaces someone else's work.
    Again,
    /// Makes the export's files in memory.
    Prepare(Request),
    /// Lists the files before they are written.
    Review(Request, Arc<Package>),
    Write(Request, Arc<Package>),

    /// Saves the 3D view as a picture or a clip.
    Film(Medium, PathBuf),
    Filmed {
        path: PathBuf,
        warning: Option<String>,
    },
}
