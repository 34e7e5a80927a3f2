//! Hands each command to its feature.

use egui::Context;

use super::{
    command::Command,
    editor::Editor,
    prompt::Prompt,
    view::{Lower, Page},
};
use crate::{
    editor::{
        CompareCommand, Consent, FindCommand, Gesture, LibraryCommand, LogCommand, Playback,
        ScenarioCommand, SceneCommand, Selection, Since, Tab,
    },
    render::Overlay,
};

impl Editor {
    /// Edits that come with the same `gesture` become one undo step.
    pub fn execute(&mut self, context: &Context, command: Command, gesture: Option<Gesture>) {
        self.bring_to_front(&command);
        if let Some(job) = job_cancelled_by(&command) {
            self.view.status.tell(format!("Cancelled: {job}"));
        }
        match command {
            Command::File(command) => self.execute_file(context, command),
            Command::Library(command) => self.execute_library(command, gesture),
            Command::Scenario(command) => self.execute_scenario(command, gesture),
            Command::Compare(command) => self.execute_compare(context, command),
            Command::Configuration(command) => self.execute_configuration(command, gesture),
            Command::Find(command) => self.execute_find(context, command),
            Command::Fit(command) => self.execute_fit(context, command),
            Command::Balance(command) => {
                if let Err(error) = self.execute_balance(context, command) {
                    self.prompt = Some(Prompt::Error(error));
                }
            }
            Command::Export(command) => {
                if let Err(error) = self.execute_export(context, command) {
                    self.prompt = Some(Prompt::Error(error));
                }
            }
            Command::Heatmap(command) => {
                if let Err(error) = self.execute_heatmap(command) {
                    self.prompt = Some(Prompt::Error(error));
                }
            }
            Command::Log(command) => self.execute_log(context, command),
            Command::Plot(command) => self.execute_plot(command),
            Command::Scene(command) => self.execute_scene(command),
            Command::Timeline(command) => self.execute_timeline(command),
            Command::Weapon(command) => self.execute_weapon(command, gesture),
            Command::SetPage(page) => {
                (self.view.page, self.view.panels.is_view_alone) = (page, false)
            }
            Command::TogglePanel(region) => self.view.panels.toggle(region),
            Command::ToggleViewAlone => {
                self.view.panels.is_view_alone ^= true;
                self.view.page = Page::Preview;
            }
            Command::SetTwoSides(two) => self.preferences.two_sides = Some(two),
            Command::SetTheme(theme) => context.set_theme(theme),
            Command::ShowControls => self.prompt = Some(Prompt::Controls),
            Command::ShowPalette => self.prompt = Some(Prompt::Palette(Default::default())),
            Command::ShowWelcome => self.prompt = Some(Prompt::welcome()),
            Command::Delete if self.view.library_is_active => {
                self.execute_library(LibraryCommand::Delete(Consent::Ask), None)
            }
            Command::Delete => self.execute_scenario(ScenarioCommand::RemoveSelected, None),
            Command::Undo => {
                self.workspace.next_steps()[0]
                    .into_iter()
                    .for_each(|it| self.view.status.tell(format!("Undone: {it}")));
                self.workspace.undo();
            }
            Command::Redo => {
                self.workspace.next_steps()[1]
                    .into_iter()
                    .for_each(|it| self.view.status.tell(format!("Redone: {it}")));
                self.workspace.redo();
            }
        }
        self.keep_selections_valid();
    }

    /// Where the materials and the scenario share a side, the one that a command is about shows.
    fn bring_to_front(&mut self, command: &Command) {
        self.view.panels.scenario_in_front = match command {
            Command::Library(_) => false,
            Command::Scenario(
                ScenarioCommand::Select(Some(_)) | ScenarioCommand::RenameSelected,
            ) => true,
            _ => return,
        };
    }

    pub fn keep_selections_valid(&mut self) {
        let materials = self.workspace.library.content.materials.len();
        self.view.library.material = self.view.library.material.min(materials.saturating_sub(1));
        let scenario = &self.workspace.scenario.content;
        if !Overlay::available(&scenario.family).contains(&self.view.scene.overlay) {
            self.view.scene.overlay = Overlay::Look;
        }
        self.view.scenario.selection =
            self.view.scenario.selection.filter(|selection| match *selection {
                Selection::Force(index) => index < scenario.forces.len(),
                Selection::Expectation(index) => index < scenario.expectations.len(),
            });
    }

    /// Points the view at documents that have just been opened.
    pub fn show_afresh(&mut self, new_project: bool, new_scenario: bool) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        view.library.table = Default::default();
        let part = workspace.scenario.content.family.parts.first();
        view.library.material =
            part.and_then(|it| it.material.position_in(&workspace.library.content)).unwrap_or(0);
        view.library.filter.clear();
        view.library.reveal_material = true;
        if new_project {
            view.balance = Default::default();
        }
        if new_scenario {
            (view.scenario.selection, view.scene.framed, view.page) = (None, None, Page::Preview);
            self.studies.pinned = None;
            view.heatmap.since = Since::Start;
            // These two are about something in the former scenario.
            if view.scene.overlay == Overlay::Anchors {
                view.scene.overlay = Overlay::Look;
            }
            if view.lower == Lower::Why {
                view.lower = Lower::default();
            }
            // Dents show where a vehicle was struck, and rubble does not.
            let family = &workspace.scenario.content.family;
            if view.scene.overlay == Overlay::Look
                && family.front.is_some()
                && (!family.crumples() || workspace.snapshot.is_some())
            {
                view.scene.overlay = Overlay::Sections;
            }
            view.playback = Playback::default();
            (view.scenario.explosion, view.scenario.picking_anchors) = (0.0, false);
            view.scenario.new_force = None;
            (view.scenario.depth, view.scenario.shows_seams) = (None, false);
            // An asset that has just come in is looked over before anything is done to it.
            let is_new = workspace.scenario.content.forces.is_empty();
            view.scenario.tab = if is_new { Tab::Asset } else { Tab::Forces };
            if is_new {
                view.panels.reveal_scenario();
            }
            (view.playback.playing, view.plotted_span, view.scene.cut) = (!is_new, None, None);
        }
        if workspace.snapshot.is_some() && new_scenario {
            // The file's damage is shown on the whole vehicle, not on what the scenario's crash leaves.
            view.heatmap.since = Since::Start;
            view.playback = Playback::default();
            view.playback.playing = false;
        }
        if new_project && let Some(error) = workspace.library_error.clone() {
            self.prompt = Some(Prompt::MissingLibrary(error));
        }
    }
}

/// The title of the job that the command cancels. A job behind a prompt is cancelled by closing that.
fn job_cancelled_by(command: &Command) -> Option<&'static str> {
    match command {
        Command::Compare(CompareCommand::Cancel) => Some("Running the batch"),
        Command::Find(FindCommand::Cancel) => Some("Searching for the value"),
        Command::Log(LogCommand::Cancel) => Some("Reading the logs"),
        Command::Scene(SceneCommand::CancelWork) => Some("Preparing the asset"),
        _ => None,
    }
}
