//! Opens a file that was copied in a file manager. Wayland gives this window no dropped files.

use std::path::PathBuf;

use egui::{Context, Event};
use percent_encoding::percent_decode_str;

/// Takes a paste out of the input if it names a file or folder, and no field has the keyboard.
pub(crate) fn take_path(context: &Context) -> Option<PathBuf> {
    if context.text_edit_focused() {
        return None;
    }
    context.input_mut(|input| {
        let named =
            |event: &Event| if let Event::Paste(text) = event { path_in(text) } else { None };
        let (place, path) =
            input.events.iter().enumerate().find_map(|(at, it)| Some((at, named(it)?)))?;
        input.events.remove(place);
        Some(path)
    })
}

/// File managers give paths or `file:` addresses, a line each, and some a word or two before those.
fn path_in(text: &str) -> Option<PathBuf> {
    let path = |line: &str| match line.strip_prefix("file://") {
        Some(address) => PathBuf::from(&*percent_decode_str(address).decode_utf8_lossy()),
        None => PathBuf::from(line.trim_matches('"')),
    };
    text.lines().take(3).map(|it| path(it.trim())).find(|it| it.is_absolute() && it.exists())
}
