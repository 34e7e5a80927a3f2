//! Whether the asset stands by itself, worked out in the background.

mod bar;

use std::sync::Arc;

use blastlab_core::{
    document::LONGEST_RUN,
    sim::{Setup, stand_of},
};
use blastlab_geometry::Asset;
use blastlab_runtime::Stand;
use egui::Context;

use crate::editor::{
    job::Job,
    preview::run::Preview,
    shell::{Feature, OpenScope},
    workspace::Workspace,
};

/// What the latest verdict was asked for.
struct StandQuestion {
    run_number: u64,
    asset: Arc<Asset>,
    /// The run's setup without its hits. Many edits leave this as it was.
    setup: Setup,
}

#[derive(Default)]
pub(crate) struct VerdictBar {
    asked: Option<StandQuestion>,
    job: Option<Job<Stand>>,
    stand: Option<Stand>,
}

impl Feature for VerdictBar {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope == OpenScope::Project {
            *self = Self::default();
        }
    }
}

impl VerdictBar {
    /// While a newer verdict is worked out for the same asset, this is the one before.
    pub fn stand(&self) -> Option<&Stand> {
        self.stand.as_ref()
    }

    pub fn is_current(&self) -> bool {
        self.job.is_none()
    }

    pub fn update(&mut self, window: &Context, preview: &Preview) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.stand = result.ok();
        }
        let Some(run) = preview.shown() else {
            *self = Self::default();
            return;
        };
        if self.asked.as_ref().is_some_and(|asked| asked.run_number == run.number) {
            return;
        }

        let asset = run.asset.clone();
        let setup = run.setup.at_rest(LONGEST_RUN);
        let question =
            StandQuestion { run_number: run.number, asset: asset.clone(), setup: setup.clone() };
        match self.asked.replace(question) {
            Some(former) if Arc::ptr_eq(&former.asset, &asset) => {
                if former.setup == setup {
                    return;
                }
            }
            _ => self.stand = None,
        }
        self.job = Some(Job::spawn(window, move |progress| stand_of(asset, setup, progress)));
    }
}
