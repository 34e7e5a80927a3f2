use std::{mem::discriminant, sync::Arc};

use blastlab_core::{
    document::{Configuration, Scenario},
    material::Library,
};

use super::Document;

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

#[derive(Debug)]
pub(super) struct UndoStep {
    /// What was done, as the Edit menu says it.
    pub name: String,
    /// At most one for each document.
    pub states: Vec<UndoState>,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub past: Vec<UndoStep>,
    pub future: Vec<UndoStep>,
    /// The gesture that made the latest step, while it may still add to it.
    pub open: Option<Gesture>,
    /// While edits to several documents are being made as one step.
    pub gathered: Option<Vec<UndoState>>,
}

impl History {
    pub fn record(&mut self, name: String, before: UndoState, gesture: Option<Gesture>) {
        if let Some(gathered) = &mut self.gathered {
            return gathered.push(before);
        }
        let latest = self.past.last().and_then(|step| step.states.first());
        let same_document = latest.is_some_and(|it| discriminant(it) == discriminant(&before));
        if !(gesture.is_some() && gesture == self.open && same_document) {
            self.push(UndoStep { name, states: vec![before] });
        }
        self.open = gesture;
    }

    pub fn push(&mut self, step: UndoStep) {
        self.past.push(step);
        let mut materials = 0;
        let fits = |step: &&UndoStep| {
            for state in &step.states {
                materials +=
                    if let UndoState::Library(it) = state { it.materials.len() } else { 0 };
            }
            materials <= MOST_MATERIALS
        };
        let kept = self.past.iter().rev().take(MOST_STEPS).take_while(fits).count();
        self.past.drain(..self.past.len() - kept);
        self.future.clear();
        self.open = None;
    }

    /// Drops what the steps hold of a document that has been closed.
    pub fn forget(&mut self, is_stale: impl Fn(&UndoState) -> bool) {
        for steps in [&mut self.past, &mut self.future] {
            // Library steps beyond a choice are of another library, which only that choice opens.
            let is_cut =
                |it: &UndoState| matches!(it, UndoState::LibraryChoice(..)) && is_stale(it);
            let cut = steps.iter().rposition(|step| step.states.iter().any(is_cut)).unwrap_or(0);
            for (place, step) in steps.iter_mut().enumerate() {
                let is_beyond = |it: &UndoState| place < cut && matches!(it, UndoState::Library(_));
                step.states.retain(|it| !is_stale(it) && !is_beyond(it));
            }
            steps.retain(|step| !step.states.is_empty());
        }
        self.open = None;
    }
}
