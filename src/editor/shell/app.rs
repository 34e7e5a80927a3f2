use std::path::Path;

use blastlab_core::diagnostic::FileError;
use egui::{Context, Key, Popup, Ui, ViewportCommand};

use super::{
    command::Command,
    context::PanelContext,
    editor::Editor,
    graphics, layout,
    preferences::Preferences,
    prompt::{self, Prompt},
    shortcuts,
    studies::Studies,
    view::{Page, View},
};
use crate::editor::{
    Consent, FileCommand, GeometryReader, Gesture, Opening, Preview, Reading, Recovery,
    SceneCommand, Since, Tool, Watcher, Workspace, configuration, files::pasted, theme, weapons,
};

/// Playback moves on by at most this many seconds, however long a frame took.
const LONGEST_FRAME: f64 = 0.25;

impl Editor {
    /// Copies of unsaved edits are kept in the folder `drafts`.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        workspace: Option<Workspace>,
        drafts: Option<&Path>,
    ) -> Result<Self, FileError> {
        theme::install(&creation.egui_ctx);
        let stored =
            creation.storage.and_then(|storage| eframe::get_value(storage, Preferences::KEY));
        let is_first_start = creation.storage.is_some() && stored.is_none() && workspace.is_none();
        let mut preferences: Preferences = stored.unwrap_or_default();

        let last_project = preferences.last_project.as_deref().filter(|folder| folder.is_dir());
        let (workspace, prompt) =
            match workspace.map(Ok).or_else(|| last_project.map(Workspace::open)) {
                Some(Ok(workspace)) => (workspace, None),
                failed => (Workspace::samples()?, failed.and_then(Result::err).map(Prompt::Error)),
            };
        workspace.project.iter().for_each(|project| preferences.remember(project.root()));

        let recovery = drafts.map(Recovery::start).transpose();
        let warning = recovery.as_ref().err().map(|error| unprotected(&error.to_string()));
        let mut editor = Self {
            workspace,
            preview: Preview::new(creation.egui_ctx.clone()),
            view: View::default(),
            preferences,
            prompt,
            studies: Studies::default(),
            recovery: recovery.unwrap_or_default(),
            has_news: false,
            geometry: GeometryReader::default(),
            watcher: Watcher::spawn(creation.egui_ctx.clone()),
            may_close: false,
            graphics: graphics::start(creation),
            held: None,
            gestures_begun: 0,
            played_at: None,
            title: String::new(),
        };
        editor.show_afresh(true, true);
        editor.view.status.alert = warning;
        let offer = editor.recovery.as_ref().and_then(Recovery::offer).map(Prompt::Recover);
        editor.prompt = offer.or(editor.prompt.take()).or(is_first_start.then(Prompt::welcome));
        Ok(editor)
    }

    fn follow_files(&mut self, context: &Context) {
        let changed = self.watcher.has_news_of(self.workspace.files());
        self.has_news |= changed;
        if self.prompt.is_none() && std::mem::take(&mut self.has_news) {
            self.reload_changed(&[]);
        }
        self.refresh_geometry(context, changed);
        if let Some(cause) =
            self.recovery.as_mut().and_then(|it| it.follow(context, &self.workspace))
        {
            self.view.status.alert = Some(unprotected(&cause));
        }
    }

    fn advance_playback(&mut self, context: &Context) {
        self.preview.follow(&self.workspace, self.workspace.material(self.view.library.material));
        self.preview.receive(self.view.playback.tick());

        let now = context.input(|input| input.time);
        let elapsed = self.played_at.take().map_or(0.0, |then| (now - then).min(LONGEST_FRAME));
        let Some(run) = self.preview.current() else {
            self.view.playback.playing &=
                self.preview.shown.is_some() || self.preview.obstacle.is_none();
            return;
        };
        let end =
            if self.preview.failure.is_some() { run.latest_tick() } else { run.setup.last_tick };
        self.view.playback.advance(elapsed, run.latest_tick(), end);
        if self.view.playback.playing {
            self.played_at = Some(now);
            context.request_repaint();
        }
    }

    fn follow_studies(&mut self, context: &Context) {
        let (studies, run) = (&mut self.studies, self.preview.shown.as_ref());
        self.view.forget_subject_unless_of(run.map(|run| &run.asset));
        studies.verdict.follow(context, &self.preview);
        studies.why.follow(run, self.view.subject());
        studies.finder.follow(self.preview.case.as_ref());
        studies.fit_offer.follow(self.preview.case.as_ref(), &self.workspace);
        if self.view.page == Page::Balance {
            studies.counter.follow(context, self.preview.case.as_ref(), &self.view);
        }
        studies.batch.follow(context, &self.graphics, &self.view.batch);
    }

    /// The commands that come from outside the panels.
    fn commands_from_window(&self, context: &Context) -> Vec<Command> {
        let mut commands = Vec::new();
        if self.prompt.is_none() {
            commands.extend(
                shortcuts::pressed(context)
                    .into_iter()
                    .map(|it| shortcuts::redirect(&self.view, it)),
            );
            // Not a shortcut, as a drag, a text field or a menu has the first claim on the key.
            if context.input(|input| input.key_pressed(Key::Escape))
                && self.held.is_none()
                && !Popup::is_any_open(context)
            {
                commands.push(SceneCommand::SetTool(Tool::Select).into());
            }
            let dropped =
                context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
            let brought = dropped.or_else(|| pasted::take_path(context));
            commands.extend(brought.map(|path| Opening::Path(path).into()));
        }
        commands
    }

    /// The gesture that this frame's edits belong to. Escape takes back the one in progress.
    fn track_gesture(&mut self, context: &Context) -> Option<Gesture> {
        let ending = self.held.map(|(_, gesture)| gesture);
        if let Some(gesture) =
            ending.filter(|_| context.input(|input| input.key_pressed(Key::Escape)))
        {
            self.workspace.cancel(gesture);
        }
        let typing =
            context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        self.held = context.dragged_id().or(typing).map(|widget| match self.held {
            Some((same, gesture)) if same == widget => (widget, gesture),
            _ => {
                self.gestures_begun += 1;
                (widget, Gesture(self.gestures_begun))
            }
        });
        // The frame in which a widget is let go can still carry its last edit.
        self.held.map(|(_, gesture)| gesture).or(ending)
    }

    fn update_title(&mut self, context: &Context) {
        let marker = if self.workspace.has_edits() { "• " } else { "" };
        let (scenario, project) = (&self.workspace.scenario.name, self.workspace.project_name());
        let title = format!("{marker}{scenario} - {project} - Blastlab");
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn unprotected(cause: &str) -> String {
    format!("No copy of your edits can be kept, so save often. {cause}")
}

impl eframe::App for Editor {
    /// Unlike `ui`, this is called while the window is minimised too.
    fn logic(&mut self, context: &Context, _frame: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested())
            && !self.may_close
            && self.workspace.has_edits()
        {
            for command in [
                ViewportCommand::CancelClose,
                ViewportCommand::Minimized(false),
                ViewportCommand::Focus,
            ] {
                context.send_viewport_cmd(command);
            }
            self.execute(context, FileCommand::Quit(Consent::Ask).into(), None);
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.follow_files(&context);
        self.advance_playback(&context);
        self.follow_studies(&context);

        let mut from_window = self.commands_from_window(&context);
        if self.prompt.is_none() {
            from_window.extend(self.opened_geometry());
        }
        let reading = Reading::of(
            &self.workspace,
            &self.preview,
            &self.view.heatmap,
            self.view.playback.tick(),
        );
        let has_ended = self.preview.current().is_some_and(|run| run.is_finished());
        let is_gone = has_ended && reading.as_ref().is_none_or(|it| it.isolated.is_none());
        if is_gone && matches!(self.view.heatmap.since, Since::Impact(_)) {
            self.view.heatmap.since = Since::Start;
        }
        let mut panel = PanelContext {
            reading: reading.as_ref(),
            workspace: &self.workspace,
            preview: &self.preview,
            preferences: &self.preferences,
            graphics: &self.graphics,
            studies: &self.studies,
            awaited: self.geometry.awaited(),
            view: &mut self.view,
            commands: Vec::new(),
        };
        layout::show(ui, &mut panel);
        configuration::show(&context, &mut panel);
        weapons::show(&context, &mut panel);
        prompt::show(&context, &mut self.prompt, &mut panel);

        theme::ring_focus(&context);

        // Edits come first, so that a Save in the same frame includes them.
        let commands: Vec<Command> = panel.commands.into_iter().chain(from_window).collect();
        let gesture = self.track_gesture(&context);
        for command in commands {
            self.execute(&context, command, gesture);
            context.request_repaint();
        }
        self.update_title(&context);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.preferences.last_project =
            self.workspace.project.as_ref().map(|it| it.root().to_owned());
        eframe::set_value(storage, Preferences::KEY, &self.preferences);
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        // GL objects must go while their context is still current.
        self.graphics = Err(String::new());
        // A logout or a lost display ends the window without asking.
        if self.may_close || !self.workspace.has_edits() {
            self.recovery.take().into_iter().for_each(Recovery::end);
        }
    }
}
