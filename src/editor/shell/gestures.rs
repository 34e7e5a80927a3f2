//! Groups the edits of one drag, or of one stay in a text field, into one undo step.

use egui::{Context, Id, Key};

use crate::editor::workspace::{Gesture, Workspace};

#[derive(Default)]
pub(super) struct GestureTracker {
    held: Option<HeldWidget>,
    gestures_begun: u64,
}

/// The widget that is being dragged or typed in.
#[derive(Clone, Copy)]
struct HeldWidget {
    id: Id,
    gesture: Gesture,
}

impl GestureTracker {
    pub fn is_active(&self) -> bool {
        self.held.is_some()
    }

    /// Returns the gesture that this frame's edits belong to. Escape takes back the one in progress.
    pub fn track(&mut self, window: &Context, workspace: &mut Workspace) -> Option<Gesture> {
        let previous = self.held.map(|held| held.gesture);
        if let Some(gesture) = previous
            && window.input(|input| input.key_pressed(Key::Escape))
        {
            workspace.cancel(gesture);
        }

        let focused = window.memory(|memory| memory.focused());
        let typed_in = if window.text_edit_focused() { focused } else { None };
        self.held = match (window.dragged_id().or(typed_in), self.held) {
            (None, _) => None,
            (Some(id), Some(held)) if held.id == id => Some(held),
            (Some(id), _) => {
                self.gestures_begun += 1;
                Some(HeldWidget { id, gesture: Gesture(self.gestures_begun) })
            }
        };

        // The frame in which a widget is let go can still carry its last edit.
        self.held.map(|held| held.gesture).or(previous)
    }
}
