//! The history of a bond, a chunk or a hit.

mod command;
mod history;
mod panel;

use std::sync::{Arc, Weak};

use blastlab_core::study::LedgerSubject;
use blastlab_geometry::Asset;
use blastlab_runtime::ForceId;

use self::history::{Likeness, SubjectHistory};
use crate::editor::{
    author::scenario::Selection,
    preview::run::Preview,
    shell::{Feature, HandlerContext, LayoutCommand, LowerTab},
};

pub(crate) use self::command::WhyCommand;

/// A bond or chunk that the user has clicked.
struct Inspected {
    subject: LedgerSubject,
    /// The subject's id means nothing in another asset.
    asset: Weak<Asset>,
}

#[derive(Default)]
pub(crate) struct WhyPanel {
    inspected: Option<Inspected>,
    history: Option<SubjectHistory>,
    /// The groups of the history whose entries are listed one by one.
    unfolded: Vec<Likeness>,
    shows_formulas: bool,
}

impl Feature for WhyPanel {}

impl WhyPanel {
    /// Whose history is shown: the clicked bond's or chunk's, or else the selected force's. `None`
    /// without a run.
    pub fn subject(&self) -> Option<LedgerSubject> {
        Some(self.history.as_ref()?.subject)
    }

    pub fn handle(&mut self, command: WhyCommand, context: &mut HandlerContext<'_>) {
        match command {
            WhyCommand::Inspect(subject) => {
                let Some(run) = context.preview.shown() else { return };
                self.inspected = Some(Inspected { subject, asset: Arc::downgrade(&run.asset) });
                context.send(LayoutCommand::SetLowerTab(LowerTab::Why));
            }
            WhyCommand::FollowSelection => self.inspected = None,
        }
    }

    /// Gathers the subject's history as the run comes in.
    pub fn update(&mut self, preview: &Preview, selection: Option<Selection>) {
        let Some(run) = preview.shown() else {
            self.inspected = None;
            self.history = None;
            return;
        };
        self.inspected.take_if(|inspected| inspected.asset.as_ptr() != Arc::as_ptr(&run.asset));

        let subject = match &self.inspected {
            Some(inspected) => Some(inspected.subject),
            None => selection
                .and_then(Selection::force)
                .map(|force| LedgerSubject::Hit(ForceId::at(force))),
        };
        if self.subject() != subject {
            self.unfolded.clear();
        }
        self.history.take_if(|history| {
            history.run_number != run.number || Some(history.subject) != subject
        });
        if let Some(subject) = subject {
            self.history.get_or_insert_with(|| SubjectHistory::new(run, subject)).gather(run);
        }
    }
}
