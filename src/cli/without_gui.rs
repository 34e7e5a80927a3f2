//! Stands in for the `gui` module in a build that has no window and no OpenGL.

use std::path::Path;

use blastlab_core::{
    project::OutputGuard,
    study::{Case, Outcome},
};

use super::{
    output::{CommandError, ExitStatus},
    render_flags::RenderFlags,
};

pub(super) fn open_editor(_path: Option<&Path>) -> Result<ExitStatus, CommandError> {
    Err(CommandError::Usage(
        "This build lacks the `gui` feature, so it has no editor to display. To simulate without a window, \
         use `blastlab run SCENARIO`; `blastlab new DIR` writes samples",
    ))
}

/// This build cannot make a renderer, so the type has no values.
pub(super) enum OffscreenRenderer {}

impl OffscreenRenderer {
    pub fn open() -> Result<Self, CommandError> {
        Err(CommandError::Usage(
            "Pictures need OpenGL, and this build lacks the `gui` feature that brings it",
        ))
    }

    pub fn before_and_after(&mut self, _: &Outcome) -> Option<[Vec<u8>; 2]> {
        match *self {}
    }

    pub fn png_of_end(&mut self, _: &Outcome, _: [u32; 2]) -> Result<Vec<u8>, CommandError> {
        match *self {}
    }

    pub fn write_film(
        &mut self,
        _: &Case,
        _: &RenderFlags,
        _: &mut OutputGuard,
    ) -> Result<String, CommandError> {
        match *self {}
    }
}
