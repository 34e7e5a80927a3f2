use std::{path::PathBuf, sync::Arc};

use blastlab_core::export::{Package, Request};

use crate::film::Medium;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExportCommand {
    /// Opens the prompt with the formats.
    Begin,
    /// Exports as the last time, and asks only before it replaces someone else's work.
    Again,
    Prepare(Request),
    Review(Request, Arc<Package>),
    Write(Request, Arc<Package>),
    Film(Medium, PathBuf),
    /// With any warning about the file.
    Filmed(PathBuf, Option<String>),
}
