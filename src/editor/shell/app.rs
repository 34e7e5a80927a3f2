//! How the editor starts and ends, and what it does in each frame.

use std::{
    any::TypeId,
    path::{Path, PathBuf},
};

use blastlab_core::{diagnostic::FileError, project::is_geometry};
use egui::{Context, Key, Popup, Ui, ViewportCommand};

use super::{
    command::Command,
    dialog::{self, Answer, Dialog, ErrorDialog},
    editor::Editor,
    features::Features,
    gestures::GestureTracker,
    graphics::Graphics,
    key_target::KeyTarget,
    layout::WindowLayout,
    preferences::Preferences,
    shortcuts,
    status::StatusLine,
};
use crate::editor::{
    author::{
        export::Exporter,
        files::{FileCommand, WelcomeDialog, pasted},
        scenario::{ScenarioTab, Tool},
    },
    check::logs::LogCommand,
    preview::{run::Preview, viewport::ViewCommand},
    theme,
    workspace::{Consent, Opening, Workspace},
};

impl Editor {
    /// Copies of unsaved edits are kept in the folder `drafts`.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        workspace: Option<Workspace>,
        drafts: Option<&Path>,
    ) -> Result<Self, FileError> {
        let window = &creation.egui_ctx;
        theme::install(window);

        let stored =
            creation.storage.and_then(|storage| eframe::get_value(storage, Preferences::KEY));
        let is_first_start = creation.storage.is_some() && stored.is_none() && workspace.is_none();
        let mut preferences: Preferences = stored.unwrap_or_default();

        let mut dialog: Option<Box<dyn Dialog>> = None;
        let last_project = preferences.last_project.as_deref().filter(|folder| folder.is_dir());
        let workspace = match (workspace, last_project) {
            (Some(workspace), _) => workspace,
            (None, None) => Workspace::samples()?,
            (None, Some(folder)) => match Workspace::open(folder) {
                Ok(workspace) => workspace,
                Err(error) => {
                    dialog = Some(Box::new(ErrorDialog(error)));
                    Workspace::samples()?
                }
            },
        };
        if let Some(project) = &workspace.project {
            preferences.remember(project.root());
        }

        let export = Exporter::new(std::mem::take(&mut preferences.exports));
        let mut editor = Self {
            workspace,
            preview: Preview::new(window.clone()),
            features: Features::new(window, export),
            layout: WindowLayout::default(),
            status: StatusLine::default(),
            dialog,
            preferences,
            graphics: Graphics::start(creation),
            key_target: KeyTarget::default(),
            gestures: GestureTracker::default(),
            title: String::new(),
        };
        let start = FileCommand::Start { drafts: drafts.map(Path::to_owned) };
        editor.execute(window, start.into(), None);
        if is_first_start && editor.dialog.is_none() {
            editor.execute(window, FileCommand::ShowWelcome.into(), None);
        }
        Ok(editor)
    }

    /// Shows a game's log in place of the welcome.
    pub fn start_on_log(&mut self, window: &Context, path: &Path) {
        self.dialog.take_if(|dialog| dialog.kind() == TypeId::of::<WelcomeDialog>());
        self.execute(window, LogCommand::Open(path.to_owned()).into(), None);
    }

    /// Brings everything up to date with the files on disk, the documents and the background jobs.
    fn catch_up(&mut self, window: &Context) {
        self.execute(window, FileCommand::CatchUp.into(), None);

        let stand_in = self.workspace.material(self.features.library.selected());
        self.preview.follow(&self.workspace, stand_in);
        self.preview.receive(self.features.timeline.now());

        let page = self.layout.page();
        self.features.update(window, &self.workspace, &self.preview, &self.graphics, page);
    }

    /// The commands that come from keys, drops and pastes.
    fn commands_from_input(&self, window: &Context) -> Vec<Command> {
        if self.dialog.is_some() {
            return Vec::new();
        }
        let selection = self.features.scenario.selection();
        let redirect = |command| self.key_target.redirect(command, selection);
        let mut commands: Vec<Command> =
            shortcuts::take_pressed(window).into_iter().map(redirect).collect();

        // Escape is no shortcut, as a drag, a text field or a menu has the first claim on it.
        let is_escaped = window.input(|input| input.key_pressed(Key::Escape));
        if is_escaped && !self.gestures.is_active() && !Popup::is_any_open(window) {
            commands.push(ViewCommand::SetTool(Tool::Select).into());
        }

        let mut paths: Vec<PathBuf> = window.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        paths.extend(pasted::take_path(window));
        let adds_objects = self.features.scenario.tab() == ScenarioTab::Scene
            && paths.iter().all(|path| is_geometry(path));
        if adds_objects {
            commands.extend(paths.into_iter().map(|path| FileCommand::AddObject(path).into()));
        } else {
            commands.extend(paths.into_iter().next().map(|path| Opening::Path(path).into()));
        }
        commands
    }

    /// Shows the open dialog, and returns the command that the user has answered it with.
    fn show_dialog(&mut self, window: &Context) -> Option<Command> {
        let open = self.dialog.as_deref_mut()?;
        let command = match dialog::show_modal(window, open, &self.workspace)? {
            Answer::Do(command) => Some(command),
            Answer::Dismiss => {
                if let Some(title) = open.running_job() {
                    self.status.tell_cancelled(title);
                }
                window.request_repaint();
                None
            }
        };
        self.dialog = None;
        command
    }

    fn update_title(&mut self, window: &Context) {
        let marker = if self.workspace.has_edits() { "• " } else { "" };
        let scenario = &self.workspace.scenario.name;
        let project = self.workspace.project_name();
        let title = format!("{marker}{scenario} - {project} - Blastlab");
        if title != self.title {
            window.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn closing_would_lose_edits(&self) -> bool {
        self.workspace.has_edits() && !self.features.files.may_close()
    }
}

impl eframe::App for Editor {
    /// Unlike `ui`, this is called while the window is minimised too.
    fn logic(&mut self, window: &Context, _frame: &mut eframe::Frame) {
        let is_closing = window.input(|input| input.viewport().close_requested());
        if is_closing && self.closing_would_lose_edits() {
            window.send_viewport_cmd(ViewportCommand::CancelClose);
            window.send_viewport_cmd(ViewportCommand::Minimized(false));
            window.send_viewport_cmd(ViewportCommand::Focus);
            self.execute(window, FileCommand::Quit(Consent::Ask).into(), None);
            window.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let window = ui.ctx().clone();
        self.catch_up(&window);
        let from_input = self.commands_from_input(&window);

        let mut commands = Vec::new();
        self.screen(&mut commands).ui(ui);
        commands.extend(self.show_dialog(&window));
        theme::draw_focus_ring(&window);

        // The panels' edits come first, so that a Save in the same frame includes them.
        commands.extend(from_input);
        let gesture = self.gestures.track(&window, &mut self.workspace);
        for command in commands {
            self.execute(&window, command, gesture);
            window.request_repaint();
        }
        self.update_title(&window);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let project = self.workspace.project.as_ref();
        self.preferences.last_project = project.map(|project| project.root().to_owned());
        self.preferences.exports = self.features.export.last_requests().clone();
        eframe::set_value(storage, Preferences::KEY, &self.preferences);
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        // GL objects must go while their context is still current. A dialog may share the renderer.
        self.dialog = None;
        self.graphics.shut_down();
        // A logout or a lost display ends the window without asking, and then the draft must stay.
        if !self.closing_would_lose_edits() {
            self.features.files.end_recovery();
        }
    }
}
