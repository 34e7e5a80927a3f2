//! Finds a file that was copied in a file manager and pasted. Wayland gives this window no dropped files.

use std::path::PathBuf;

use egui::{Context, Event};
use percent_encoding::percent_decode_str;

/// Takes a paste out of the input if it names a file or folder, and no field has the keyboard.
pub(crate) fn take_path(window: &Context) -> Option<PathBuf> {
    if window.text_edit_focused() {
        return None;
    }
    window.input_mut(|input| {
        for (position, event) in input.events.iter().enumerate() {
            if let Event::Paste(text) = event
                && let Some(path) = path_in(text)
            {
                input.events.remove(position);
                return Some(path);
            }
        }
        None
    })
}

/// File managers give paths or `file:` addresses, a line each, and some a word or two before those.
fn path_in(text: &str) -> Option<PathBuf> {
    let path_of = |line: &str| match line.strip_prefix("file://") {
        Some(address) => PathBuf::from(&*percent_decode_str(address).decode_utf8_lossy()),
        None => PathBuf::from(line.trim_matches('"')),
    };
    text.lines()
        .take(3)
        .map(str::trim)
        .map(path_of)
        .find(|path| path.is_absolute() && path.exists())
}
