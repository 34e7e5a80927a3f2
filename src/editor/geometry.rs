//! Reads meshes and assets in the background: those that are opened, and the scenario's own when
//! its file changes.

use std::path::PathBuf;

use egui::Context;

use super::{app::Editor, command::Command, dialogs::Prompt, job::Job, workspace::Opening};
use crate::{
    formats::{FileError, GeometryStore, is_fresh, open_geometry},
    project::{AssetSource, Link},
};

/// What a file that has been read is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    NewScenario,
    /// It takes the place of the open scenario's asset.
    Replacement,
}

#[derive(Default)]
pub(super) struct GeometryReader {
    /// The file that the user asked for.
    wanted: Option<(PathBuf, Use)>,
    opening: Option<Job<Result<Link, FileError>>>,
    refreshing: Option<Job<Link>>,
    /// Whether a file has changed since the link was last looked at.
    is_in_doubt: bool,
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

impl Editor {
    /// What is to be done with a file that has just been read.
    pub(super) fn opened_geometry(&mut self) -> Option<Command> {
        let result = Job::finish(&mut self.geometry.opening)?;
        let (path, purpose) = self.geometry.wanted.take()?;
        let link = result.unwrap_or_else(|crash| Err(FileError::new(&path, crash.to_string())));
        let link = link.map_err(|error| self.prompt = Some(Prompt::Error(error))).ok()?;
        Some(match purpose {
            Use::NewScenario => Opening::Geometry(link).into(),
            Use::Replacement => {
                let family = &self.workspace.scenario.content.family;
                family.with_asset(AssetSource::of_file(link, &family.asset)).into()
            }
        })
    }

    /// Reads the scenario's file if it has not been read, or has changed since.
    pub(super) fn refresh_geometry(&mut self, context: &Context, files_changed: bool) {
        let reader = &mut self.geometry;
        match Job::finish(&mut reader.refreshing) {
            Some(Ok(link)) => self.workspace.keep_geometry(link),

            Some(Err(panic)) => self.preview.failure = Some(panic.to_string()),
            None => {}
        }
        reader.is_in_doubt |= files_changed;
        let link = self.workspace.scenario.content.family.asset.link();
        let is_unread =
            link.is_some_and(|it| it.loaded.is_none()) && self.preview.failure.is_none();
        if reader.refreshing.is_none()
            && (std::mem::take(&mut reader.is_in_doubt) || is_unread)
            && let Some(mut link) = link.filter(|it| !is_fresh(it)).cloned()
        {
            reader.refreshing = Some(Job::spawn(context, move |_| {
                GeometryStore::default().load(&mut link);
                link
            }));
        }
    }
}
