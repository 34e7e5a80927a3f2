//! Tells when the open asset needs a fit, and which variants are out of date.

mod offer;

use blastlab_core::project::variants::{self, Outdated};

use self::offer::FitOffer;
use crate::editor::{preview::run::Preview, shell::Feature, workspace::Workspace};

pub(super) use self::offer::saved_reference;

#[derive(Default)]
pub(crate) struct Fitter {
    /// `None` while the documents cannot be run.
    offer: Option<FitOffer>,
}

impl Feature for Fitter {}

impl Fitter {
    /// A sentence on why the materials should be fitted to the asset, if they should.
    pub fn reason_to_fit(&self) -> Option<&str> {
        self.offer.as_ref()?.reason.as_deref()
    }

    /// Why the material at `position` of the workspace's library is out of date, if it is.
    pub fn why_outdated(&self, position: usize, workspace: &Workspace) -> Option<Outdated> {
        let rules = workspace.configuration.content.rules;
        let in_library =
            variants::outdated(workspace.material(position)?, &workspace.library.content, rules);
        in_library.or_else(|| self.offer.as_ref()?.why_outdated(position))
    }

    pub fn update(&mut self, workspace: &Workspace, preview: &Preview) {
        let Some(case) = preview.case() else {
            self.offer = None;
            return;
        };
        if !self.offer.as_ref().is_some_and(|offer| offer.is_for(case, workspace)) {
            self.offer = Some(FitOffer::new(case, workspace));
        }
    }
}
