use std::sync::Arc;

use blastlab_core::{
    document::LONGEST_RUN,
    sim::{Setup, Stand, stand_of},
};
use blastlab_geometry::Asset;
use egui::Context;

use crate::editor::{Job, Preview};

/// Whether the previewed asset stands, kept up to date in the background.
#[derive(Default)]
pub(crate) struct Verdict {
    /// The run that was last looked at, and what of it decides the verdict.
    asked: Option<(u64, Arc<Asset>, Setup)>,
    job: Option<Job<Stand>>,
    /// While a newer one is worked out for the same asset, this is the one before.
    pub stand: Option<Stand>,
}

impl Verdict {
    pub fn follow(&mut self, context: &Context, preview: &Preview) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.stand = result.ok();
        }
        let Some(run) = &preview.shown else { return *self = Self::default() };
        if self.asked.as_ref().is_some_and(|(number, ..)| *number == run.number) {
            return;
        }
        let (asset, setup) = (run.asset.clone(), run.setup.at_rest(LONGEST_RUN));
        let before = self.asked.replace((run.number, asset.clone(), setup.clone()));
        let before = before.filter(|(_, known, _)| Arc::ptr_eq(known, &asset));
        self.stand.take_if(|_| before.is_none());
        if before.is_none_or(|(.., known)| known != setup) {
            self.job = Some(Job::spawn(context, move |progress| stand_of(asset, setup, progress)));
        }
    }

    pub fn is_current(&self) -> bool {
        self.job.is_none()
    }
}
