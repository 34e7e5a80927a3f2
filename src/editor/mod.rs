//! The window.
//!
//! Three kinds of state are kept apart: the [`Workspace`] holds the documents and their undo
//! history, the preview holds the run that is derived from them, and the view holds what is
//! selected and shown. Panels read all three and ask for changes with a command.

mod app;
mod command;
mod dialogs;
mod dispatch;
mod geometry;
mod graphics;
mod heatmap;
mod job;
mod menus;
mod panels;
mod playback;
mod preferences;
mod preview;
mod probe;
mod recovery;
mod shortcuts;
mod studies;
#[cfg(test)]
mod tests;
mod theme;
mod tools;
mod view;
mod watcher;
mod widgets;
mod workspace;

pub use probe::{Probe, ProbeStep};
pub(crate) use workspace::Workspace;

/// Opens the window and returns when it is closed. Without a workspace it opens on the last
/// project, or on the samples.
pub(crate) fn run(workspace: Option<Workspace>) -> eframe::Result {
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
            Ok(Box::new(app::Editor::new(creation, workspace, drafts.as_deref())?))
        }),
    )
}
