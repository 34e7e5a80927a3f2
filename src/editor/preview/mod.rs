//! The run of the open documents, and the features that show it.

pub(super) mod heatmap;
pub(super) mod plots;
pub(super) mod run;
pub(super) mod timeline;
pub(super) mod verdict;
pub(super) mod viewport;
pub(super) mod why;
