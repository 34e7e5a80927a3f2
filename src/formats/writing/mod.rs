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

pub(crate) use self::{
    guard::{Guard, Permission, Writing},
    journal::undo_interrupted_save,
    seal::{BLANK_SEAL, Owner, SealPlace},
    transaction::{Transaction, wait_for_commits},
};
pub(super) use self::{seal::SEAL_MARK, streams::is_stream};
