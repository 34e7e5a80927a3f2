//! The features that look for material values: against weapons, for an asset, or for expectations.

pub(super) mod balance;
pub(super) mod find;
pub(super) mod fit;
pub(super) mod weapons;
