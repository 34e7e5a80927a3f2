//! Pictures of runs, in a build that can draw them.

use super::output::Failure;
use crate::study::Outcome;

#[cfg(feature = "gui")]
pub(super) struct OffscreenRenderer(crate::render::Offscreen);

#[cfg(feature = "gui")]
impl OffscreenRenderer {
    pub fn open() -> Result<Self, String> {
        crate::render::Offscreen::new().map(Self)
    }

    pub fn before_and_after(&mut self, outcome: &Outcome) -> Option<[Vec<u8>; 2]> {
        self.0.renderer.before_and_after(outcome)
    }

    pub fn end_of(&mut self, outcome: &Outcome, size: [u32; 2]) -> Result<Vec<u8>, Failure> {
        let [_, end] =
            crate::render::Picture::of_outcome(outcome, outcome.worst_cell(), size, true);
        Ok(self.0.renderer.image(&end, size).to_png()?)
    }
}

/// A build without OpenGL cannot make one, so the type has no values.
#[cfg(not(feature = "gui"))]
pub(super) enum OffscreenRenderer {}

#[cfg(not(feature = "gui"))]
impl OffscreenRenderer {
    pub fn open() -> Result<Self, String> {
        Err("Pictures need OpenGL, and this build lacks the `gui` feature that brings it"
            .to_owned())
    }

    pub fn before_and_after(&mut self, _: &Outcome) -> Option<[Vec<u8>; 2]> {
        match *self {}
    }

    pub fn end_of(&mut self, _: &Outcome, _: [u32; 2]) -> Result<Vec<u8>, Failure> {
        match *self {}
    }
}
