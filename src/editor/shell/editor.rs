//! The editor's state, and the view of it that a frame is drawn from.

use super::{
    command::Command, context::PanelContext, dialog::Dialog, features::Features,
    gestures::GestureTracker, graphics::Graphics, key_target::KeyTarget, layout::WindowLayout,
    preferences::Preferences, status::StatusLine,
};
use crate::editor::{preview::run::Preview, workspace::Workspace};

pub(crate) struct Editor {
    pub workspace: Workspace,
    pub preview: Preview,
    pub features: Features,
    pub layout: WindowLayout,
    pub status: StatusLine,
    /// There is one dialog at a time. Opening another replaces it.
    pub dialog: Option<Box<dyn Dialog>>,
    pub preferences: Preferences,
    pub(super) graphics: Graphics,
    pub(super) key_target: KeyTarget,
    pub(super) gestures: GestureTracker,
    /// The title that the window was last given.
    pub(super) title: String,
}

/// The editor while it is drawn. The documents are read-only, and each feature may change itself.
pub(super) struct Screen<'a> {
    pub panel: PanelContext<'a>,
    pub features: &'a mut Features,
    pub layout: &'a mut WindowLayout,
    pub status: &'a mut StatusLine,
    pub preferences: &'a Preferences,
    pub graphics: &'a Graphics,
}

impl Editor {
    /// The commands that the panels send are added to `commands`.
    pub(super) fn screen<'a>(&'a mut self, commands: &'a mut Vec<Command>) -> Screen<'a> {
        Screen {
            panel: PanelContext {
                workspace: &self.workspace,
                preview: &self.preview,
                selected_material: self.features.library.selected(),
                selection: self.features.scenario.selection(),
                now: self.features.timeline.now(),
                commands,
            },
            features: &mut self.features,
            layout: &mut self.layout,
            status: &mut self.status,
            preferences: &self.preferences,
            graphics: &self.graphics,
        }
    }
}
