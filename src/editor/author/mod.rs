//! The features that edit the documents, and bring them from and to disk.

pub(super) mod configuration;
pub(super) mod export;
pub(super) mod files;
pub(super) mod library;
pub(super) mod scenario;
