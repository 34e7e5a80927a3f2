//! Reads meshes and assets in the background: those that are opened, and the scenario's own when
//! its file changes.

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
};

use egui::Context;

use super::{app::Editor, command::Command, dialogs::Prompt, job::Job, workspace::Opening};
use crate::{
    formats::FileError,
    project::{AssetSource, Link, Scenario},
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
    /// The state of the scenario whose link was last found to be fresh. Undo can bring back a stale one.
    checked: Weak<Scenario>,
}

impl GeometryReader {
    pub fn open(&mut self, context: &Context, path: PathBuf, purpose: Use) {
        self.wanted = Some((path.clone(), purpose));
        self.opening = Some(Job::spawn(context, move |_| Link::open(&path)));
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
            Some(Ok(link)) => {
                self.workspace.relink(link);
                reader.checked = Weak::new();
            }
            Some(Err(crash)) => self.preview.failure = Some(crash.to_string()),
            None if files_changed => reader.checked = Weak::new(),
            None => {}
        }
        let scenario = &self.workspace.scenario.content;
        if reader.refreshing.is_some() || reader.checked.as_ptr() == Arc::as_ptr(scenario) {
            return;
        }
        reader.checked = Arc::downgrade(scenario);
        if let Some(mut link) = scenario.family.asset.link().filter(|it| !it.is_fresh()).cloned() {
            reader.refreshing = Some(Job::spawn(context, move |_| {
                link.load();
                link
            }));
        }
    }
}
