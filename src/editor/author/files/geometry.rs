//! Reads meshes and assets in the background: those that the user opens, and the scenario's own when
//! its file changes.

use std::{collections::VecDeque, path::PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    document::{AssetSource, Link, Scenario},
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
    NewObject,
}

struct WantedFile {
    path: PathBuf,
    usage: GeometryUse,
}

#[derive(Default)]
pub(super) struct GeometryReader {
    wanted: Option<WantedFile>,
    /// The files that are to become objects once the wanted one has, as when several are dropped.
    further_objects: VecDeque<PathBuf>,
    /// Reads the wanted file.
    opening: Option<Job<Result<Link, FileError>>>,
    /// Reads the file that the scenario links to.
    refreshing: Option<Job<Link>>,
    /// True if some file has changed since the scenario's link was last looked at.
    may_be_stale: bool,
}

impl GeometryReader {
    pub fn open(&mut self, window: &Context, path: PathBuf, usage: GeometryUse) {
        if usage == GeometryUse::NewObject && self.wanted.is_some() {
            self.further_objects.push_back(path);
            return;
        }
        self.wanted = Some(WantedFile { path: path.clone(), usage });
        self.opening = Some(Job::spawn(window, move |_| open_geometry(&path)));
    }

    pub fn cancel(&mut self) {
        self.wanted = None;
        self.opening = None;
        self.further_objects.clear();
    }

    /// To be called when the scenario is closed, so that its new asset does not land in the next one.
    pub fn cancel_replacement(&mut self) {
        if self.wanted.as_ref().is_some_and(|wanted| wanted.usage != GeometryUse::NewScenario) {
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
        if let Some(next) = self.further_objects.pop_front() {
            self.open(context.window, next, GeometryUse::NewObject);
        }
        let link = result.map_err(|panic| FileError::new(&path, panic.to_string()))??;
        match usage {
            GeometryUse::NewScenario => context.send(Opening::Geometry(link)),
            GeometryUse::Replacement => {
                let family = context.workspace.scenario.content.family();
                context.send(family.with_asset(AssetSource::of_file(link, &family.asset)));
            }
            GeometryUse::NewObject => {
                let mut own = Scenario::of_file(link, &context.workspace.library.content);
                context.send(ScenarioCommand::AddObject(Box::new(own.objects.remove(0))));
            }
        }
        Ok(())
    }

    /// Reads the scenario's linked files that have not been read, or have changed since, one by one.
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
        // After a panic a file is not tried again and again.
        let is_unread = |link: &Link| link.loaded.is_none() && context.preview.failure().is_none();
        let is_due = |link: &&Link| (may_be_stale || is_unread(link)) && !is_fresh(link);
        if let Some(link) = context.workspace.scenario.content.links().find(is_due) {
            // The files of other objects may have changed too.
            self.may_be_stale = may_be_stale;
            let mut link = link.clone();
            self.refreshing = Some(Job::spawn(context.window, move |_| {
                GeometryStore::default().load(&mut link);
                link
            }));
        }
    }
}
