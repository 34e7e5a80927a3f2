//! Opening, saving and watching files, and bringing back unsaved edits.

pub(super) mod command;
pub(super) mod drafts;
mod following;
pub(super) mod geometry;
mod handler;
pub(super) mod pasted;
pub(super) mod path;
pub(super) mod recovery;
mod scenarios;
pub(super) mod watcher;
pub(super) mod welcome;
