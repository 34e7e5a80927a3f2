//! Reads meshes and assets in the background: those that the user opens, and the scenario's own when
//! its file changes.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::FileError,
    document::{AssetSource, Link},
    project::{GeometryStore, is_fresh, open_geometry},
};
use egui::Context;

use crate::editor::{
    author::scenario::ScenarioCommand, job::Job, preview::run::PreviewCommand,
    shell::HandlerContext, workspace::Opening,
};

/// What a file that the user has asked for is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GeometryUse {
    NewScenario,
    /// The file takes the place of the open scenario's asset.
    Replacement,
}

struct WantedFile {
    path: PathBuf,
    usage: GeometryUse,
}

#[derive(Default)]
pub(super) struct GeometryReader {
    wanted: Option<WantedFile>,
    /// Reads the wanted file.
    opening: Option<Job<Result<Link, FileError>>>,
    /// Reads the file that the scenario links to.
    refreshing: Option<Job<Link>>,
    /// True if some file has changed since the scenario's link was last looked at.
    may_be_stale: bool,
}

impl GeometryReader {
    pub fn open(&mut self, window: &Context, path: PathBuf, usage: GeometryUse) {
        self.wanted = Some(WantedFile { path: path.clone(), usage });
        self.opening = Some(Job::spawn(window, move |_| open_geometry(&path)));
    }

    pub fn cancel(&mut self) {
        self.wanted = None;
        self.opening = None;
    }

    /// To be called when the scenario is closed, so that its new asset does not land in the next one.
    pub fn cancel_replacement(&mut self) {
        if self.wanted.as_ref().is_some_and(|wanted| wanted.usage == GeometryUse::Replacement) {
            self.cancel();
        }
    }

    pub fn awaited_file(&self) -> Option<String> {
        Some(self.wanted.as_ref()?.path.file_name()?.to_string_lossy().into_owned())
    }

    /// Puts the wanted file to its use, if it has been read.
    pub fn finish_opening(&mut self, context: &mut HandlerContext<'_>) -> Result<(), FileError> {
        let Some(result) = Job::finish(&mut self.opening) else { return Ok(()) };
        let Some(WantedFile { path, usage }) = self.wanted.take() else { return Ok(()) };
        let link = result.map_err(|panic| FileError::new(&path, panic.to_string()))??;
        match usage {
            GeometryUse::NewScenario => context.send(Opening::Geometry(link)),
            GeometryUse::Replacement => {
                let family = &context.workspace.scenario.content.family;
                context.send(family.with_asset(AssetSource::of_file(link, &family.asset)));
            }
        }
        Ok(())
    }

    /// Reads the scenario's linked file if it has not been read, or has changed since.
    pub fn refresh(&mut self, files_changed: bool, context: &mut HandlerContext<'_>) {
        self.may_be_stale |= files_changed;
        match Job::finish(&mut self.refreshing) {
            Some(Ok(link)) => {
                context.workspace.keep_geometry(link);
                context.send(ScenarioCommand::FollowRenamedParts);
            }
            Some(Err(panic)) => {
                context.send(PreviewCommand::ReadingPanicked(panic));
                return;
            }
            None => {}
        }
        if self.refreshing.is_some() {
            return;
        }

        let may_be_stale = std::mem::take(&mut self.may_be_stale);
        let Some(link) = context.workspace.scenario.content.family.asset.link() else { return };
        // After a panic the file is not tried again and again.
        let is_unread = link.loaded.is_none() && context.preview.failure().is_none();
        if (may_be_stale || is_unread) && !is_fresh(link) {
            let mut link = link.clone();
            self.refreshing = Some(Job::spawn(context.window, move |_| {
                GeometryStore::default().load(&mut link);
                link
            }));
        }
    }
}
