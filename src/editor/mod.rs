//! The window.
//!
//! The [`Workspace`] holds the documents and their undo history. The preview holds the run that is
//! derived from them. Everything else belongs to a feature: one struct, in one folder, that owns its
//! state, its background jobs and its dialogs.
//!
//! A feature's panel reads the documents through a `PanelContext` and asks for changes by sending a
//! command. The shell hands each command to the `handle` method of the feature that it is for. No
//! feature writes another's fields. Each feature's commands are in a file of their own, so that two
//! features can send each other commands without importing each other.

mod author;
mod check;
#[cfg(windows)]
mod console;
mod job;
mod preview;
mod shell;
#[cfg(test)]
mod tests;
mod theme;
mod tune;
mod widgets;
mod words;
mod workspace;

use std::path::Path;

use self::shell::Editor;

pub use self::shell::{Probe, ProbeStep};
pub(crate) use self::workspace::Workspace;

/// Opens the window and returns when it is closed. Without a workspace the editor opens on the last
/// project, or on the samples. `log` is a game's log of damage to show.
pub(crate) fn run(workspace: Option<Workspace>, log: Option<&Path>) -> eframe::Result {
    let icon =
        eframe::icon_data::from_png_bytes(include_bytes!("../../assets/desktop/blastlab.png"));
    let viewport = egui::ViewportBuilder::default()
        .with_icon(icon.unwrap_or_default())
        .with_app_id("blastlab")
        .with_title("Blastlab")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([1000.0, 600.0]);
    let options = eframe::NativeOptions { viewport, ..eframe::NativeOptions::default() };
    let drafts = eframe::storage_dir("blastlab").map(|folder| folder.join("drafts"));

    eframe::run_native(
        "Blastlab",
        options,
        Box::new(|creation| {
            let mut editor = Editor::new(creation, workspace, drafts.as_deref())?;
            if let Some(path) = log {
                editor.start_on_log(&creation.egui_ctx, path);
            }
            // The console stays until now, so that an error in opening the window can be shown in it.
            #[cfg(windows)]
            console::close_own();
            Ok(Box::new(editor))
        }),
    )
}
