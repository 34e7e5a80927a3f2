//! The steps that Undo and Redo take.

use std::{mem::discriminant, sync::Arc};

use blastlab_core::{
    document::{Configuration, Scenario},
    material::Library,
};

use super::document::Document;

const MOST_STEPS: usize = 500;
/// The most materials in all steps together. Each step holds a whole library, so a very large
/// library gets fewer steps.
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
    /// At most one state for each document.
    pub states: Vec<UndoState>,
}

impl UndoStep {
    fn material_count(&self) -> usize {
        let count = |state: &UndoState| match state {
            UndoState::Library(library) => library.materials.len(),
            _ => 0,
        };
        self.states.iter().map(count).sum()
    }
}

/// In both lists the step that is next to be taken comes last.
#[derive(Debug, Default)]
pub(super) struct History {
    pub past: Vec<UndoStep>,
    pub future: Vec<UndoStep>,
    /// The gesture that made the latest step, while it may still add to that step.
    pub open_gesture: Option<Gesture>,
    /// The states so far, while edits to several documents are being made as one step.
    group: Option<Vec<UndoState>>,
}

impl History {
    pub fn record(&mut self, name: String, before: UndoState, gesture: Option<Gesture>) {
        if let Some(group) = &mut self.group {
            group.push(before);
            return;
        }
        let latest = self.past.last().and_then(|step| step.states.first());
        let is_same_document =
            latest.is_some_and(|state| discriminant(state) == discriminant(&before));
        let continues_step = gesture.is_some() && gesture == self.open_gesture && is_same_document;
        if !continues_step {
            self.push(UndoStep { name, states: vec![before] });
        }
        self.open_gesture = gesture;
    }

    pub fn begin_group(&mut self) {
        self.group = Some(Vec::new());
    }

    pub fn end_group(&mut self, name: &str) {
        let states = self.group.take().unwrap_or_default();
        if !states.is_empty() {
            self.push(UndoStep { name: name.to_owned(), states });
        }
    }

    fn push(&mut self, step: UndoStep) {
        self.past.push(step);
        self.future.clear();
        self.open_gesture = None;

        let mut kept = 0;
        let mut materials = 0;
        for step in self.past.iter().rev().take(MOST_STEPS) {
            materials += step.material_count();
            if materials > MOST_MATERIALS {
                break;
            }
            kept += 1;
        }
        self.past.drain(..self.past.len() - kept);
    }

    pub fn forget_library(&mut self) {
        self.forget(|state| matches!(state, UndoState::Library(_) | UndoState::LibraryChoice(..)));
    }

    pub fn forget_scenario(&mut self) {
        self.forget(|state| matches!(state, UndoState::Scenario(_)));
    }

    pub fn forget_configuration(&mut self) {
        self.forget(|state| {
            matches!(state, UndoState::Configuration(_) | UndoState::LibraryChoice(..))
        });
    }

    /// Drops what the steps hold of a document that has been closed or read again.
    fn forget(&mut self, is_stale: impl Fn(&UndoState) -> bool) {
        let is_stale_choice =
            |state: &UndoState| matches!(state, UndoState::LibraryChoice(..)) && is_stale(state);
        for steps in [&mut self.past, &mut self.future] {
            // Library steps beyond a dropped choice are of another library, which only that choice opens.
            let choice = steps.iter().rposition(|step| step.states.iter().any(is_stale_choice));
            for step in &mut steps[..choice.unwrap_or(0)] {
                step.states.retain(|state| !matches!(state, UndoState::Library(_)));
            }
            for step in steps.iter_mut() {
                step.states.retain(|state| !is_stale(state));
            }
            steps.retain(|step| !step.states.is_empty());
        }
        self.open_gesture = None;
    }
}
