//! The one way in which anything reaches the disk.
//!
//! The [`Guard`] decides whether an output may go to a path, and remembers what was there. A
//! [`Transaction`] then writes all of its files or none, unless one has changed in the meantime.
//! Each output is sealed, so that the next run can tell it from other people's work.

mod guard;
mod held;
mod journal;
mod record;
mod seal;
mod streams;
mod transaction;

pub use guard::{Guard, Permission, Writing};
pub use journal::undo_interrupted_save;
pub use seal::{Owner, SealPlace};
pub use transaction::{Transaction, wait_for_commits};

pub(crate) use seal::{BLANK_SEAL, SEAL_MARK};
pub(crate) use streams::is_stream;
