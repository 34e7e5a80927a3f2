//! What is worked out beside the preview: the verdict, the pinned run, batches and searches.

mod batch;
mod command;
mod finder;
mod pinned;
mod verdict;
mod why;

pub(super) use self::{
    batch::{Batch, BatchSettings, Entry, Set, THUMBNAIL},
    command::{Output, StudyCommand},
    finder::{FindSettings, Finder, Result as FindResult},
    pinned::Pinned,
    verdict::Verdict,
    why::Why,
};

#[derive(Default)]
pub(super) struct Studies {
    pub verdict: Verdict,
    pub why: Why,
    pub pinned: Option<Pinned>,
    pub batch: Batch,
    pub finder: Finder,
}
