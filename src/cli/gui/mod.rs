//! The commands' use of the window and of OpenGL. Without the `gui` feature, `without_gui.rs` takes
//! the place of this module, and must offer the same items.

mod pictures;

use std::path::Path;

use blastlab_core::project::{is_geometry, is_log_folder, is_series};

pub(super) use pictures::OffscreenRenderer;

use super::output::{CommandError, ExitStatus};
use crate::editor::{self, Workspace};

const WITHOUT_A_WINDOW: &str =
    "To simulate without a window, use `blastlab run SCENARIO`; `blastlab new DIR` writes samples";

#[derive(Debug, thiserror::Error)]
enum DisplayError {
    #[error("There is no display to open the editor on. {WITHOUT_A_WINDOW}")]
    Missing,
    #[error("The display cannot show the editor ({cause}). {WITHOUT_A_WINDOW}")]
    Unsuitable { cause: String },
}

/// Shows the editor until its window is closed.
pub(super) fn open_editor(path: Option<&Path>) -> Result<ExitStatus, CommandError> {
    let (workspace, log) = match path {
        Some(log) if is_series(log) || (!is_geometry(log) && is_log_folder(log)) => {
            (None, Some(log))
        }
        Some(path) => (Some(Workspace::open(path)?), None),
        None => (None, None),
    };
    if lacks_a_display_server() {
        return Err(CommandError::other(DisplayError::Missing));
    }
    if let Err(error) = editor::run(workspace, log) {
        return Err(CommandError::other(DisplayError::Unsuitable { cause: error.to_string() }));
    }
    Ok(ExitStatus::Fine)
}

/// True on a system that needs X11 or Wayland, if the environment names neither.
fn lacks_a_display_server() -> bool {
    let needs_a_server = cfg!(all(unix, not(target_vendor = "apple")));
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    needs_a_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
