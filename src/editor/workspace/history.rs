use std::{mem::discriminant, sync::Arc};

use super::Document;
use crate::{
    material::Library,
    project::{Configuration, Scenario},
};

const MOST_STEPS: usize = 500;
/// Each step holds a whole library, so there are fewer of a very large one.
const MOST_MATERIALS: usize = 3_000_000;

/// One drag, or one stay in a text field. Its edits are one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gesture(pub u64);

/// A document as it was on the other side of an edit. Undo and redo both swap it in.
#[derive(Debug)]
pub(super) enum UndoState {
    Library(Arc<Library>),
    Scenario(Arc<Scenario>),
    Configuration(Arc<Configuration>),
    /// From pointing the configuration at another library, which also opens that library.
    LibraryChoice(Arc<Configuration>, Document<Library>),
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub past: Vec<UndoState>,
    pub future: Vec<UndoState>,
    /// The gesture that made the latest step, while it may still add to it.
    pub open: Option<Gesture>,
}

impl History {
    pub fn record(&mut self, before: UndoState, gesture: Option<Gesture>) {
        let same_document =
            self.past.last().is_some_and(|last| discriminant(last) == discriminant(&before));
        if !(gesture.is_some() && gesture == self.open && same_document) {
            self.past.push(before);
            let mut materials = 0;
            let fits = |step: &&UndoState| {
                materials += if let UndoState::Library(it) = step { it.materials.len() } else { 0 };
                materials <= MOST_MATERIALS
            };
            let kept = self.past.iter().rev().take(MOST_STEPS).take_while(fits).count();
            self.past.drain(..self.past.len() - kept);
        }
        self.future.clear();
        self.open = gesture;
    }

    /// Drops the steps of a document that has been closed.
    pub fn forget(&mut self, is_stale: impl Fn(&UndoState) -> bool) {
        for steps in [&mut self.past, &mut self.future] {
            // Library steps beyond a choice are of another library, which only that choice opens.
            let is_cut =
                |step: &UndoState| matches!(step, UndoState::LibraryChoice(..)) && is_stale(step);
            let near = steps.split_off(steps.iter().rposition(is_cut).unwrap_or(0));
            steps.retain(|step| !matches!(step, UndoState::Library(_)));
            steps.extend(near);
            steps.retain(|step| !is_stale(step));
        }
        self.open = None;
    }
}
