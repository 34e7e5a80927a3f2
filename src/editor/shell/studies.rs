use crate::editor::{
    balance::counter::Counter, compare::batch::Batch, find::finder::Finder, fit::offer::FitOffer,
    plots::pinned::Pinned, verdict::state::Verdict, why::state::Why,
};

/// What is worked out beside the preview.
#[derive(Default)]
pub(crate) struct Studies {
    pub verdict: Verdict,
    pub why: Why,
    pub pinned: Option<Pinned>,
    pub batch: Batch,
    pub finder: Finder,
    pub fit_offer: FitOffer,
    pub counter: Counter,
}
