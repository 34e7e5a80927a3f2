//! The one way in which anything reaches the disk.
//!
//! A [`Transaction`] writes all of its files or none, and none if one has changed in the meantime.
//! Each output is sealed, so that the next run can tell it from other people's work.

mod journal;
pub(crate) mod record;
mod seal;
mod streams;
mod transaction;

pub use journal::undo_interrupted_save;
pub use seal::{OutputOwner, SealPlace};
pub use transaction::{Transaction, wait_for_commits};

pub(crate) use seal::{BLANK_SEAL, SEAL_MARK, has_any_seal};
pub(crate) use streams::is_stream;
