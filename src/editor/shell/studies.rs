use crate::editor::{
    compare::batch::Batch, find::finder::Finder, plots::pinned::Pinned, verdict::state::Verdict,
    why::state::Why,
};

/// What is worked out beside the preview.
#[derive(Default)]
pub(crate) struct Studies {
    pub verdict: Verdict,
    pub why: Why,
    pub pinned: Option<Pinned>,
    pub batch: Batch,
    pub finder: Finder,
}
