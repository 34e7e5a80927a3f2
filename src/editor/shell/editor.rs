use egui::Id;

use super::{
    graphics::Graphics, preferences::Preferences, prompt::Prompt, studies::Studies, view::View,
};
use crate::editor::{GeometryReader, Gesture, Preview, Recovery, Watcher, Workspace};

pub(crate) struct Editor {
    pub workspace: Workspace,
    pub preview: Preview,
    pub view: View,
    pub preferences: Preferences,
    pub prompt: Option<Prompt>,
    pub geometry: GeometryReader,
    pub(super) watcher: Watcher,
    /// Set once closing the window would lose nothing that the user wants.
    pub may_close: bool,
    pub graphics: Graphics,
    pub studies: Studies,
    pub recovery: Option<Recovery>,
    /// Whether a file has changed while a prompt was open.
    pub(super) has_news: bool,
    /// The widget that is being dragged or typed in, and the gesture that this is.
    pub(super) held: Option<(Id, Gesture)>,
    pub(super) gestures_begun: u64,
    /// The time of the last frame, if playback moved in it.
    pub(super) played_at: Option<f64>,
    pub(super) title: String,
}
