//! Meshes and checks that the tests of several crates share.

#![allow(clippy::unwrap_used, reason = "only tests call this code")]

pub mod models;
pub mod validator;
