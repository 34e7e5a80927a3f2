use std::sync::Arc;

use egui::Context;

use crate::{
    asset::Asset,
    editor::{job::Job, preview::Preview},
    sim::{Remedy, Setup, Stand},
};

/// Whether the previewed asset stands, kept up to date in the background.
#[derive(Default)]
pub(in crate::editor) struct Verdict {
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
        let (asset, setup) = (run.stage.asset.clone(), run.setup.at_rest());
        let before = self.asked.replace((run.number, asset.clone(), setup.clone()));
        let before = before.filter(|(_, known, _)| Arc::ptr_eq(known, &asset));
        self.stand.take_if(|_| before.is_none());
        if before.is_none_or(|(.., known)| known != setup) {
            self.job = Some(Job::spawn(context, move |progress| Stand::of(asset, setup, progress)));
        }
    }

    pub fn is_current(&self) -> bool {
        self.job.is_none()
    }

    /// What would make the asset stand. There are none while the verdict is of another run.
    pub fn remedies(&self, preview: &Preview) -> &[Remedy] {
        let stand =
            self.stand.as_ref().filter(|_| self.is_current() && preview.current().is_some());
        stand.map_or(&[], |it| &it.remedies)
    }
}
