//! One run of a batch.

use std::sync::Arc;

use blastlab_core::{
    disk::{Stamp, stamp},
    document::Scenario,
    project::is_fresh,
    sections::Channel,
    study::{Comparison, Outcome, RunRecord, is_accepted},
};
use egui::TextureHandle;

use crate::{
    editor::{job::JobError, workspace::Opening},
    render::Picture,
};

/// The width and the height of a card's picture, in pixels.
pub(super) const THUMBNAIL_SIZE: [u32; 2] = [448, 256];

/// The colour scale that a vehicle's picture needs.
#[derive(Clone, Copy)]
pub(super) struct NeededScale {
    pub channel: Channel,
    pub top: f64,
}

/// One of the project's scenarios, as it was when a batch read it.
#[derive(Clone)]
pub(super) struct EntryOrigin {
    pub opening: Opening,
    stamp: Stamp,
}

impl EntryOrigin {
    /// To be called before the scenario is read, so that no change to its file is missed.
    pub fn new(opening: Opening) -> Self {
        Self { stamp: stamp_of(&opening), opening }
    }

    fn has_changed_on_disk(&self) -> bool {
        stamp_of(&self.opening) != self.stamp
    }
}

fn stamp_of(opening: &Opening) -> Stamp {
    if let Opening::Path(path) = opening { stamp(path) } else { None }
}

pub(crate) struct BatchEntry {
    pub name: String,
    pub outcome: Result<Arc<Outcome>, JobError>,
    /// How the run stands to the baseline, if one is loaded.
    pub comparison: Option<Comparison>,
    /// The run's position in the batch's experiment.
    pub(super) position: usize,
    /// `None` for a variation of the open scenario.
    pub(super) origin: Option<EntryOrigin>,
    /// The figures that a baseline holds. Every run with an outcome has them.
    pub(super) record: Option<RunRecord>,
    /// True once the run has been sent to be repeated, to tell noise from change.
    pub(super) is_repeated: bool,
    pub(super) scale: Option<NeededScale>,
    /// What the thumbnail is to show, until it has been drawn.
    pub(super) picture: Option<Picture>,
    pub(super) thumbnail: Option<TextureHandle>,
}

impl BatchEntry {
    pub(super) fn new(
        name: String,
        outcome: Result<Arc<Outcome>, JobError>,
        is_dark: bool,
    ) -> Self {
        let ended = outcome.as_deref().ok();
        Self {
            name,
            comparison: None,
            position: 0,
            origin: None,
            record: ended.map(RunRecord::of),
            is_repeated: false,
            scale: ended
                .map(|run| NeededScale { channel: run.usual_channel(), top: run.usual_top() }),
            picture: ended.map(|run| picture_of(run, run.usual_top(), is_dark)),
            thumbnail: None,
            outcome,
        }
    }

    /// The outcome, unless the run could not be made.
    pub(super) fn ended(&self) -> Option<&Outcome> {
        self.outcome.as_deref().ok()
    }

    /// A copy of the run for a job to repeat.
    pub(super) fn to_repeat(&self) -> Option<(Arc<Outcome>, RunRecord)> {
        Some((self.outcome.as_ref().ok()?.clone(), self.record.clone()?))
    }

    /// Whether there is anything for the run to pass or fail.
    pub(super) fn is_judged(&self) -> bool {
        self.comparison.is_some() || self.ended().is_none_or(|outcome| !outcome.findings.is_empty())
    }

    pub fn passes(&self, tolerance: f64) -> bool {
        self.ended()
            .is_some_and(|outcome| is_accepted(outcome, self.comparison.as_ref(), tolerance))
    }

    pub(super) fn is_of(&self, scenario: &Scenario) -> bool {
        self.ended().is_some_and(|outcome| outcome.case.scenario == *scenario)
    }

    /// Whether the run's scenario or mesh has changed on disk. Saving the `open` scenario as it was run
    /// is no change.
    pub(super) fn has_changed_on_disk(&self, open: &Scenario) -> bool {
        let is_saved_anew = self.origin.as_ref().is_some_and(EntryOrigin::has_changed_on_disk);
        let link = self.ended().and_then(|outcome| outcome.case.scenario.family().asset.link());
        (is_saved_anew && !self.is_of(open)) || link.is_some_and(|link| !is_fresh(link))
    }
}

/// The end of a run. `top` is the damage at the top of a vehicle's scale.
pub(super) fn picture_of(outcome: &Outcome, top: f64, is_dark: bool) -> Picture {
    let [_, end] = Picture::of_outcome(outcome, top, THUMBNAIL_SIZE, is_dark);
    end
}
