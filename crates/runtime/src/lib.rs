//! The damage rules.
