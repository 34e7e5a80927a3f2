//! Hands each command to its feature.

use blastlab_core::diagnostic::FileError;
use egui::Context;

use super::{
    command::Command,
    context::HandlerContext,
    controls::ControlsDialog,
    dialog::ErrorDialog,
    editor::Editor,
    feature::{Feature, OpenScope},
    palette::CommandPalette,
};
use crate::editor::{
    author::{export::FilmSource, scenario::ScenarioCommand},
    workspace::Gesture,
};

impl Editor {
    /// Carries out a command of the user's. Edits that come with the same `gesture` become one undo step.
    pub fn execute(&mut self, window: &Context, command: Command, gesture: Option<Gesture>) {
        self.bring_to_front(&command);
        self.dispatch(window, command, gesture);
    }

    /// Where the materials and the scenario share a side, shows the one that a command is about.
    fn bring_to_front(&mut self, command: &Command) {
        match command {
            Command::Library(_) => self.layout.set_scenario_in_front(false),
            Command::Scenario(
                ScenarioCommand::Select(Some(_))
                | ScenarioCommand::RenameSelected
                | ScenarioCommand::AddObject(_),
            ) => {
                self.layout.set_scenario_in_front(true);
            }
            _ => {}
        }
    }

    /// Carries out a command, and then the commands that its handler has sent.
    fn dispatch(&mut self, window: &Context, command: Command, gesture: Option<Gesture>) {
        self.key_target.follow(&command);

        let mut follow_ups = Vec::new();
        let result = self.route(window, command, gesture, &mut follow_ups);
        for feature in self.features.all_mut() {
            feature.keep_valid(&self.workspace);
        }

        for follow_up in follow_ups {
            self.dispatch(window, follow_up, None);
        }
        if let Err(error) = result {
            self.dialog = Some(Box::new(ErrorDialog(error)));
        }
    }

    fn route(
        &mut self,
        window: &Context,
        command: Command,
        gesture: Option<Gesture>,
        follow_ups: &mut Vec<Command>,
    ) -> Result<(), FileError> {
        let features = &mut self.features;
        let context = &mut HandlerContext {
            workspace: &mut self.workspace,
            preview: &self.preview,
            status: &mut self.status,
            window,
            gesture,
            selected_material: features.library.selected(),
            now: features.timeline.now(),
            dialog: &mut self.dialog,
            follow_ups,
        };
        match command {
            Command::Balance(command) => features.balance.handle(command, context)?,
            Command::Compare(command) => {
                features.compare.handle(command, context, &self.graphics)?
            }
            Command::Configuration(command) => features.configuration.handle(command, context),
            Command::Export(command) => {
                let source = FilmSource {
                    graphics: &self.graphics,
                    picture: features.viewport.picture(),
                    reading: features.heatmap.reading(),
                };
                features.export.handle(command, context, source)?;
            }
            Command::File(command) => {
                features.files.handle(command, context, &mut self.preferences)?
            }
            Command::Heatmap(command) => features.heatmap.handle(command, context)?,
            Command::Layout(command) => self.layout.handle(command),
            Command::Library(command) => features.library.handle(command, context)?,
            Command::Log(command) => features.logs.handle(command, context),
            Command::Plot(command) => features.plots.handle(command, context),
            Command::Preview(command) => self.preview.handle(command, &mut self.status),
            Command::Scenario(command) => features.scenario.handle(command, context),
            Command::Solve(command) => features.solver.handle(command, context),
            Command::Timeline(command) => features.timeline.handle(command, context),
            Command::View(command) => features.viewport.handle(command, context),
            Command::Weapon(command) => features.weapons.handle(command, context)?,
            Command::Why(command) => features.why.handle(command, context),

            Command::Opened(scope) => self.announce_opened(scope),
            Command::Tell(message) => context.status.tell(message),
            Command::SetTwoSides(two_sides) => self.preferences.two_sides = Some(two_sides),
            Command::SetTheme(theme) => window.set_theme(theme),
            Command::ShowControls => context.open_dialog(ControlsDialog),
            Command::ShowPalette => self.show_palette(window),
            Command::Delete => context.send(self.key_target.delete_command()),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
        }
        Ok(())
    }

    fn announce_opened(&mut self, scope: OpenScope) {
        self.layout.on_open(scope, &self.workspace);
        for feature in self.features.all_mut() {
            feature.on_open(scope, &self.workspace);
        }
    }

    fn show_palette(&mut self, window: &Context) {
        let palette = CommandPalette::new(window, &self.screen(&mut Vec::new()));
        self.dialog = Some(Box::new(palette));
    }

    fn undo(&mut self) {
        if let Some(name) = self.workspace.undo_name() {
            self.status.tell(format!("Undone: {name}"));
        }
        self.workspace.undo();
    }

    fn redo(&mut self) {
        if let Some(name) = self.workspace.redo_name() {
            self.status.tell(format!("Redone: {name}"));
        }
        self.workspace.redo();
    }
}
