//! The window.
//!
//! Three kinds of state are kept apart: the [`Workspace`] holds the documents and their undo
//! history, the preview holds the run that is derived from them, and the view holds what is
//! selected and shown. Panels read all three and ask for changes with a command.
//!
//! Each feature has a folder with its state, its commands, their handler and its panel.

mod balance;
mod compare;
mod configuration;
#[cfg(windows)]
mod console;
mod debris;
mod export;
mod files;
mod find;
mod fit;
mod heatmap;
mod job;
mod library;
mod logs;
mod plots;
mod preview;
mod scenario;
mod shell;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod verdict;
mod viewport;
mod weapons;
mod why;
mod widgets;
mod words;
mod workspace;

use self::{
    balance::command::BalanceCommand,
    compare::{
        command::{CompareCommand, Output},
        set::Set,
    },
    configuration::command::ConfigurationCommand,
    export::command::ExportCommand,
    files::{
        command::{FileCommand, PathPurpose},
        geometry::GeometryReader,
        recovery::Recovery,
        watcher::Watcher,
    },
    find::command::FindCommand,
    fit::command::FitCommand,
    heatmap::{
        command::HeatmapCommand,
        reading::{Export, Reading, Since},
    },
    job::Job,
    library::command::LibraryCommand,
    logs::command::LogCommand,
    plots::command::PlotCommand,
    preview::{Preview, Run},
    scenario::{
        command::ScenarioCommand,
        state::{Selection, Tab},
        tools::Tool,
    },
    shell::{
        answer::Answer,
        command::Command,
        context::PanelContext,
        editor::Editor,
        panels::Region,
        prompt::Prompt,
        view::{Lower, Page, View},
        waiting::Waiting,
    },
    timeline::{command::TimelineCommand, playback::Playback},
    viewport::command::{SceneCommand, Viewpoint},
    weapons::command::WeaponCommand,
    workspace::{Consent, Gesture, Opening, SaveTarget},
};

pub use shell::probe::{Probe, ProbeStep};
pub(crate) use workspace::Workspace;

/// Opens the window and returns when it is closed. Without a workspace it opens on the last
/// project, or on the samples. `log` is a game's log of damage to show.
pub(crate) fn run(workspace: Option<Workspace>, log: Option<&std::path::Path>) -> eframe::Result {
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
                editor.prompt.take_if(|it| matches!(it, Prompt::Welcome(..)));
                editor.execute_log(&creation.egui_ctx, LogCommand::Open(path.to_owned()));
            }
            // Not sooner, or an error in opening the window would have nowhere to be shown.
            #[cfg(windows)]
            console::close_own();
            Ok(Box::new(editor))
        }),
    )
}
