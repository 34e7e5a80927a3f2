//! The one table of keys. Menus, tooltips and the help all read it.

use blastlab_core::sim::Tick;
use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::{
    command::Command,
    view::{Page, View},
};
use crate::editor::{
    CompareCommand, ConfigurationCommand, Consent, ExportCommand, FileCommand, LibraryCommand,
    Opening, PathPurpose, PlotCommand, SaveTarget, ScenarioCommand, SceneCommand, Set,
    TimelineCommand, Tool, Viewpoint,
};

pub(crate) struct Shortcut {
    pub keys: KeyboardShortcut,
    pub purpose: &'static str,
    pub command: Command,
}

impl Shortcut {
    pub fn text(&self, context: &Context) -> String {
        let key = self.keys.logical_key;
        let is_a_sign =
            matches!(key, Key::Comma | Key::Period | Key::OpenBracket | Key::CloseBracket);
        context
            .format_shortcut(&self.keys)
            .replace(key.name(), if is_a_sign { key.symbol_or_name() } else { key.name() })
    }
}

pub(crate) fn all() -> Vec<Shortcut> {
    let (plain, control) = (Modifiers::NONE, Modifiers::COMMAND);
    let both = control | Modifiers::SHIFT;
    let save_library_as = PathPurpose::SaveAs { target: SaveTarget::Library, then: None };
    let fixed: [(Modifiers, Key, &str, Command); _] = [
        (control, Key::N, "New library", Opening::NewLibrary.into()),
        (control, Key::O, "Open", PathPurpose::OpenFile.into()),
        (control, Key::I, "Import mesh", PathPurpose::ImportMesh.into()),
        (control, Key::E, "Export the asset again", ExportCommand::Again.into()),
        (both, Key::E, "Export the asset", ExportCommand::Begin.into()),
        (control, Key::S, "Save", FileCommand::Save.into()),
        (both, Key::S, "Save library as", save_library_as.into()),
        (control, Key::Q, "Quit", FileCommand::Quit(Consent::Ask).into()),
        (control, Key::Z, "Undo", Command::Undo),
        (both, Key::Z, "Redo", Command::Redo),
        (control, Key::Y, "Redo", Command::Redo),
        (control, Key::D, "Duplicate what was selected last", LibraryCommand::Duplicate.into()),
        (plain, Key::F2, "Rename it", LibraryCommand::Rename.into()),
        (plain, Key::Delete, "Delete it", Command::Delete),
        (plain, Key::ArrowDown, "Next in its list", LibraryCommand::SelectBeside(1).into()),
        (plain, Key::ArrowUp, "Previous in its list", LibraryCommand::SelectBeside(-1).into()),
        (control, Key::Comma, "Blast Configuration", ConfigurationCommand::Show.into()),
        (plain, Key::Space, "Play or pause", TimelineCommand::PlayOrPause.into()),
        (plain, Key::Home, "Reset", TimelineCommand::Seek(Tick(0)).into()),
        (plain, Key::Comma, "Step back", TimelineCommand::Step(-1).into()),
        (plain, Key::Period, "Step forward", TimelineCommand::Step(1).into()),
        (plain, Key::OpenBracket, "Go to the hit before", TimelineCommand::Jump(false).into()),
        (plain, Key::CloseBracket, "Go to the next hit", TimelineCommand::Jump(true).into()),
        (plain, Key::B, "Go to the first break", TimelineCommand::JumpToFirstBreak.into()),
        (plain, Key::P, "Pin this run", PlotCommand::Pin.into()),
        (control, Key::P, "Search commands", Command::ShowPalette),
        (control, Key::R, "Run every scenario", CompareCommand::Compare(Set::Project).into()),
        (plain, Key::M, "Mute the force", ScenarioCommand::MuteSelected.into()),
        (plain, Key::F, "Frame the selection", SceneCommand::FrameSelection.into()),
        (plain, Key::A, "Frame the asset", SceneCommand::Frame.into()),
        (plain, Key::Y, "Front view", SceneCommand::LookFrom(Viewpoint::Front).into()),
        (plain, Key::X, "Side view", SceneCommand::LookFrom(Viewpoint::Right).into()),
        (plain, Key::Z, "Top view", SceneCommand::LookFrom(Viewpoint::Top).into()),
        (plain, Key::O, "Orthographic", SceneCommand::ToggleOrthographic.into()),
        (plain, Key::C, "Cut open", SceneCommand::ToggleCut.into()),
        (plain, Key::S, "Snap", SceneCommand::ToggleSnapping.into()),
        (plain, Key::V, "The 3D view alone", Command::ToggleViewAlone),
        (plain, Key::F1, "Controls", Command::ShowControls),
    ];
    let digits = (1..=9).filter_map(|digit: u8| Key::from_name(&digit.to_string()));
    let tools = digits
        .zip(Tool::ALL)
        .map(|(key, tool)| (plain, key, tool.label(), SceneCommand::SetTool(tool).into()));
    let shortcut = |(modifiers, key, purpose, command)| Shortcut {
        keys: KeyboardShortcut::new(modifiers, key),
        purpose,
        command,
    };
    let pages = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6]
        .into_iter()
        .zip(Page::ALL);
    let pages = pages.map(|(key, (page, name))| (control, key, name, Command::SetPage(page)));
    fixed.into_iter().chain(pages).chain(tools).map(shortcut).collect()
}

/// The keys for `command` as people write them, or nothing.
pub(crate) fn text_for(context: &Context, command: &Command) -> String {
    let shortcut = all().into_iter().find(|shortcut| shortcut.command == *command);
    shortcut.map(|shortcut| shortcut.text(context)).unwrap_or_default()
}

/// Takes the shortcuts that were pressed out of the input.
pub(crate) fn pressed(context: &Context) -> Vec<Command> {
    let mut shortcuts = all();
    // A plain key belongs to the widget that has the keyboard, if one has.
    if context.egui_wants_keyboard_input() {
        shortcuts.retain(|shortcut| shortcut.keys.modifiers.command);
    }
    // egui lets Ctrl+Z match Ctrl+Shift+Z too, so the longer one must be asked for first.
    shortcuts.sort_by_key(|shortcut| !shortcut.keys.modifiers.shift);
    shortcuts.retain(|shortcut| context.input_mut(|input| input.consume_shortcut(&shortcut.keys)));
    shortcuts.into_iter().map(|shortcut| shortcut.command).collect()
}

/// What a key that is listed for materials does, which depends on what was selected last.
pub(crate) fn redirect(view: &View, command: Command) -> Command {
    match command {
        _ if view.library_is_active || view.scenario.selection.is_none() => command,
        Command::Library(LibraryCommand::Duplicate) => ScenarioCommand::DuplicateSelected.into(),
        Command::Library(LibraryCommand::SelectBeside(step)) => {
            ScenarioCommand::SelectBeside(step).into()
        }
        Command::Library(LibraryCommand::Rename) => ScenarioCommand::RenameSelected.into(),
        _ => command,
    }
}
