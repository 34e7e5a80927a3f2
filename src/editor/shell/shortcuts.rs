//! The one table of keys. Menus, tooltips and the help all read it.

use blastlab_runtime::Tick;
use egui::{Context, Key, KeyboardShortcut, Modifiers};
use strum::VariantArray;

use super::{
    command::Command,
    layout::{CheckTab, LayoutCommand, Page},
};
use crate::editor::{
    author::{
        configuration::ConfigurationCommand,
        export::ExportCommand,
        files::{FileCommand, PathPurpose},
        library::LibraryCommand,
        scenario::{ScenarioCommand, Tool},
    },
    check::compare::{BatchKind, CompareCommand},
    preview::{
        plots::PlotCommand,
        timeline::TimelineCommand,
        viewport::{ViewCommand, Viewpoint},
    },
    workspace::{Consent, Opening, SaveTarget},
};

const DIGITS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

pub(super) struct Shortcut {
    keys: KeyboardShortcut,
    /// What the help and the command palette call it.
    pub purpose: &'static str,
    pub command: Command,
}

impl Shortcut {
    fn new(
        modifiers: Modifiers,
        key: Key,
        purpose: &'static str,
        command: impl Into<Command>,
    ) -> Self {
        Self { keys: KeyboardShortcut::new(modifiers, key), purpose, command: command.into() }
    }

    /// The keys as people write them, such as "Ctrl+,".
    pub fn text(&self, window: &Context) -> String {
        let key = self.keys.logical_key;
        let text = window.format_shortcut(&self.keys);
        if matches!(key, Key::Comma | Key::Period | Key::OpenBracket | Key::CloseBracket) {
            text.replace(key.name(), key.symbol_or_name())
        } else {
            text
        }
    }
}

fn plain(key: Key, purpose: &'static str, command: impl Into<Command>) -> Shortcut {
    Shortcut::new(Modifiers::NONE, key, purpose, command)
}

fn control(key: Key, purpose: &'static str, command: impl Into<Command>) -> Shortcut {
    Shortcut::new(Modifiers::COMMAND, key, purpose, command)
}

fn control_shift(key: Key, purpose: &'static str, command: impl Into<Command>) -> Shortcut {
    Shortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key, purpose, command)
}

/// In the order that the help lists them in.
pub(super) fn all() -> Vec<Shortcut> {
    let save_library_as = PathPurpose::SaveAs { target: SaveTarget::Library, then: None };
    let mut shortcuts = vec![
        control(Key::N, "New library", Opening::NewLibrary),
        control(Key::O, "Open", PathPurpose::OpenFile),
        control(Key::I, "Import mesh", PathPurpose::ImportMesh),
        control(Key::E, "Export the asset again", ExportCommand::Again),
        control_shift(Key::E, "Export the asset", ExportCommand::Begin),
        control(Key::S, "Save", FileCommand::Save),
        control_shift(Key::S, "Save library as", save_library_as),
        control(Key::Q, "Quit", FileCommand::Quit(Consent::Ask)),
        control(Key::Z, "Undo", Command::Undo),
        control_shift(Key::Z, "Redo", Command::Redo),
        control(Key::Y, "Redo", Command::Redo),
        control(Key::D, "Duplicate what was selected last", LibraryCommand::Duplicate),
        plain(Key::F2, "Rename it", LibraryCommand::Rename),
        plain(Key::Delete, "Delete it", Command::Delete),
        plain(Key::ArrowDown, "Next in its list", LibraryCommand::SelectBeside(1)),
        plain(Key::ArrowUp, "Previous in its list", LibraryCommand::SelectBeside(-1)),
        control(Key::Comma, "Blast Configuration", ConfigurationCommand::Show),
        plain(Key::Space, "Play or pause", TimelineCommand::PlayOrPause),
        plain(Key::Home, "Reset", TimelineCommand::Seek(Tick(0))),
        plain(Key::Comma, "Step back", TimelineCommand::Step(-1)),
        plain(Key::Period, "Step forward", TimelineCommand::Step(1)),
        plain(Key::OpenBracket, "Go to the hit before", TimelineCommand::JumpBack),
        plain(Key::CloseBracket, "Go to the next hit", TimelineCommand::JumpForward),
        plain(Key::B, "Go to the first break", TimelineCommand::JumpToFirstBreak),
        plain(Key::P, "Pin this run", PlotCommand::Pin),
        control(Key::P, "Search commands", Command::ShowPalette),
        control(Key::R, "Run every scenario", CompareCommand::Compare(BatchKind::Project)),
        plain(Key::M, "Mute the force", ScenarioCommand::MuteSelected),
        plain(Key::F, "Frame the selection", ViewCommand::FrameSelection),
        plain(Key::A, "Frame the asset", ViewCommand::FrameAsset),
        plain(Key::Y, "Front view", ViewCommand::LookFrom(Viewpoint::Front)),
        plain(Key::X, "Side view", ViewCommand::LookFrom(Viewpoint::Right)),
        plain(Key::Z, "Top view", ViewCommand::LookFrom(Viewpoint::Top)),
        plain(Key::O, "Orthographic", ViewCommand::ToggleOrthographic),
        plain(Key::C, "Cut open", ViewCommand::ToggleCut),
        plain(Key::S, "Snap", ViewCommand::ToggleSnapping),
        plain(Key::V, "The 3D view alone", LayoutCommand::ToggleViewAlone),
        plain(Key::F1, "Controls", Command::ShowControls),
    ];
    for (key, &page) in DIGITS.into_iter().zip(Page::VARIANTS) {
        shortcuts.push(control(key, page.label(), LayoutCommand::SetPage(page)));
    }
    shortcuts.push(control(
        Key::Num5,
        CheckTab::Logs.label(),
        LayoutCommand::ShowCheck(CheckTab::Logs),
    ));
    for (key, tool) in DIGITS.into_iter().zip(Tool::BUILT_IN) {
        shortcuts.push(plain(key, tool.label(), ViewCommand::SetTool(tool)));
    }
    shortcuts
}

/// The keys for `command` as people write them. The text is empty if the command has none.
pub(super) fn text_for(window: &Context, command: &Command) -> String {
    let shortcut = all().into_iter().find(|shortcut| shortcut.command == *command);
    shortcut.map(|shortcut| shortcut.text(window)).unwrap_or_default()
}

/// Takes the shortcuts that were pressed out of the input, and returns their commands.
pub(super) fn take_pressed(window: &Context) -> Vec<Command> {
    let mut shortcuts = all();
    // A plain key belongs to the widget that has the keyboard, if one has.
    if window.egui_wants_keyboard_input() {
        shortcuts.retain(|shortcut| shortcut.keys.modifiers.command);
    }
    // egui lets Ctrl+Z match Ctrl+Shift+Z too, so the longer one must be asked for first.
    shortcuts.sort_by_key(|shortcut| !shortcut.keys.modifiers.shift);

    // In a slow frame, the first letters of a search arrive together with the keys that begin it.
    if let Some(search) = shortcuts.iter().find(|shortcut| shortcut.command == Command::ShowPalette)
        && window.input_mut(|input| input.consume_shortcut(&search.keys))
    {
        return vec![Command::ShowPalette];
    }

    let mut commands = Vec::new();
    for shortcut in shortcuts {
        if window.input_mut(|input| input.consume_shortcut(&shortcut.keys)) {
            commands.push(shortcut.command);
        }
    }
    commands
}
