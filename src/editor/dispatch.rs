//! Carries out commands.

use egui::Context;

use super::{
    app::Editor,
    command::{Command, Consent, LibraryCommand, ScenarioCommand, ViewCommand},
    dialogs::Prompt,
    preview::Run,
    view::{Selection, Tab},
    workspace::Gesture,
};
use crate::{
    material::Material,
    project::{Action, Force, Scenario},
    render::Overlay,
    sim::Tick,
};

/// A run is made long enough to show this many seconds after a new force.
const AFTERMATH: f64 = 3.0;

impl Editor {
    /// Edits that come with the same `gesture` become one undo step.
    pub(super) fn execute(
        &mut self,
        context: &Context,
        command: Command,
        gesture: Option<Gesture>,
    ) {
        match command {
            Command::File(command) => self.execute_file(context, command),
            Command::Library(command) => self.execute_library(command, gesture),
            Command::Scenario(command) => self.execute_scenario(command, gesture),
            Command::View(command) => self.execute_view(context, command),
            Command::Study(command) => self.execute_study(context, command),
            Command::SetIterations(iterations) => {
                self.workspace
                    .edit_configuration(gesture, |it| it.stress_solver_iterations = iterations);
            }
            Command::SetRules(rules) => {
                self.workspace.edit_configuration(None, |it| it.rules = rules)
            }
            Command::SetSeverityBands(bands) => {
                self.workspace.edit_configuration(gesture, |it| it.severity_bands = bands)
            }
            Command::Delete if self.view.library_is_active => {
                self.execute_library(LibraryCommand::Delete(Consent::Ask), None)
            }
            Command::Delete => self.execute_scenario(ScenarioCommand::RemoveSelected, None),
            Command::Undo => self.workspace.undo(),
            Command::Redo => self.workspace.redo(),
        }
        self.keep_selections_valid();
    }

    pub(super) fn keep_selections_valid(&mut self) {
        let materials = self.workspace.library.content.materials.len();
        self.view.material = self.view.material.min(materials.saturating_sub(1));
        let scenario = &self.workspace.scenario.content;
        if !Overlay::available(scenario.family.front.is_some()).contains(&self.view.overlay) {
            self.view.overlay = Overlay::Material;
        }
        self.view.selection = self.view.selection.filter(|selection| match *selection {
            Selection::Force(index) => index < scenario.forces.len(),
            Selection::Expectation(index) => index < scenario.expectations.len(),
        });
    }

    fn execute_library(&mut self, command: LibraryCommand, gesture: Option<Gesture>) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        let (selected, count) = (view.material, workspace.library.content.materials.len());
        match command {
            LibraryCommand::Select(index) => {
                (view.material, view.library_is_active) = (index, true)
            }
            LibraryCommand::SelectBeside(step) => {
                let listed = view.listed(&workspace.library.content);
                let place = listed
                    .binary_search(&selected)
                    .map_or(0, |place| place.saturating_add_signed(step));
                view.material = listed.get(place).copied().unwrap_or(selected);
                (view.library_is_active, view.reveal_material) = (true, true);
            }
            LibraryCommand::Set(index, material) if index < count => {
                workspace.edit_library(gesture, |library| library.materials[index] = material);
            }
            LibraryCommand::SetValues(materials, values) => {
                workspace.edit_library(gesture, |library| {
                    for index in materials.into_iter().filter(|&index| index < count) {
                        values.iter().for_each(|&(property, value)| {
                            library.materials[index].set(property, value)
                        });
                    }
                })
            }
            LibraryCommand::Replace(new) => workspace.edit_library(None, |library| *library = new),
            LibraryCommand::Add => {
                workspace.edit_library(None, |it| {
                    it.materials.push(Material::new(it.unused_name("Material")))
                });
                self.begin_naming(count);
            }
            LibraryCommand::Duplicate if selected < count => {
                workspace.edit_library(None, |library| library.duplicate(selected));
                self.begin_naming(selected + 1);
            }
            LibraryCommand::Rename => view.start_renaming = true,
            LibraryCommand::Delete(consent) if selected < count => {
                let uses =
                    if consent == Consent::Ask { workspace.uses_of(selected) } else { Vec::new() };
                if uses.is_empty() {
                    workspace
                        .edit_library(None, |library| drop(library.materials.remove(selected)));
                } else {
                    let name = workspace.library.content.materials[selected].name.clone();
                    self.prompt = Some(Prompt::DeleteUsed { name, uses });
                }
            }
            LibraryCommand::Move { from, to } if from < count && to < count => {
                workspace.edit_library(None, |library| {
                    let material = library.materials.remove(from);
                    library.materials.insert(to, material);
                });
                (view.material, view.reveal_material) = (to, true);
            }
            LibraryCommand::Set(..)
            | LibraryCommand::Duplicate
            | LibraryCommand::Delete(_)
            | LibraryCommand::Move { .. } => {}
        }
    }

    fn begin_naming(&mut self, material: usize) {
        self.view.filter.clear();
        self.view.material = material;
        (self.view.start_renaming, self.view.reveal_material) = (true, true);
    }

    fn execute_scenario(&mut self, command: ScenarioCommand, gesture: Option<Gesture>) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        view.library_is_active &= command == ScenarioCommand::AssignSelected;
        match command {
            ScenarioCommand::AssignSelected => {
                if let Some(material) = workspace.material(view.material).cloned() {
                    workspace.edit_scenario(None, |scenario| scenario.assign(&material));
                }
            }
            ScenarioCommand::SetFamily(family) => workspace.edit_scenario(gesture, |scenario| {
                if family.front.is_none() {
                    scenario.forces.retain(|force| !matches!(force.action, Action::Crash(_)));
                }
                if family.front.is_some() && scenario.family.front.is_none() {
                    view.overlay = Overlay::Sections;
                }
                scenario.family = *family;
            }),
            ScenarioCommand::SetSeed(seed) => workspace.edit_scenario(gesture, |it| it.seed = seed),
            ScenarioCommand::SetDuration(time) => {
                workspace.edit_scenario(gesture, |it| it.duration = time)
            }
            ScenarioCommand::SetSelfWeight(on) => {
                workspace.edit_scenario(None, |it| it.self_weight = on)
            }
            ScenarioCommand::SetDescription(text) => {
                workspace.edit_scenario(gesture, |it| it.description = text)
            }
            ScenarioCommand::Strike(force) => self.strike(force),
            ScenarioCommand::Repeat { force, copies, interval } => {
                workspace.edit_scenario(None, |scenario| {
                    let Some(model) = scenario.forces.get(force).cloned() else { return };
                    (1..=copies).for_each(|count| {
                        add_force(
                            scenario,
                            Force {
                                time: model.time + f64::from(count) * interval,
                                ..model.clone()
                            },
                        )
                    });
                })
            }
            ScenarioCommand::SetForce(index, force) => {
                workspace.edit_scenario(gesture, |it| it.replace_force(index, force));
            }
            ScenarioCommand::AddExpectation(expectation) => {
                view.selection =
                    Some(Selection::Expectation(workspace.scenario.content.expectations.len()));
                workspace.edit_scenario(None, |it| it.expectations.push(expectation));
            }
            ScenarioCommand::SetExpectation(index, expectation) => {
                workspace.edit_scenario(gesture, |it| {
                    replace_at(&mut it.expectations, index, expectation)
                });
            }
            ScenarioCommand::Select(selection) => {
                view.selection = selection;
                view.inspect(None);
                view.tab = selection.map_or(view.tab, |_| Tab::Forces);
            }
            ScenarioCommand::RemoveSelected => {
                workspace.edit_scenario(None, |it| match view.selection.take() {
                    Some(Selection::Force(index)) => drop(it.forces.remove(index)),
                    Some(Selection::Expectation(index)) => drop(it.expectations.remove(index)),
                    None => {}
                })
            }
        }
    }

    fn strike(&mut self, force: Force) {
        // After what is on screen, so that the past stays as it was; some need a flight or a run-up.
        let delay = match force.action {
            Action::Projectile(_) => 0.25,
            Action::Crash(_) => 0.35,
            _ => 0.05,
        };
        let time = self.view.playback.tick().seconds() + delay;
        self.view.selection = Some(Selection::Force(self.workspace.scenario.content.forces.len()));
        self.view.inspect(None);
        self.workspace.edit_scenario(None, |scenario| add_force(scenario, Force { time, ..force }));
        (self.view.playback.playing, self.view.tab) = (true, Tab::Forces);
    }

    fn execute_view(&mut self, context: &Context, command: ViewCommand) {
        let end = Tick::of_event(self.workspace.scenario.content.duration);
        let playback = &mut self.view.playback;
        match command {
            ViewCommand::PlayOrPause => {
                if playback.tick() >= end {
                    playback.seek(Tick(0));
                }
                playback.playing = !playback.playing;
            }
            ViewCommand::Step(ticks) => {
                let tick = Tick(playback.tick().0.saturating_add_signed(ticks));
                self.execute_view(context, ViewCommand::Seek(tick));
            }
            ViewCommand::Seek(tick) => {
                playback.seek(tick.min(end));
                playback.playing = false;
            }
            ViewCommand::Jump(is_forward) => {
                let (now, first_break) =
                    (playback.tick(), self.preview.shown.as_ref().and_then(Run::first_break));
                let forces = self
                    .workspace
                    .scenario
                    .content
                    .forces
                    .iter()
                    .map(|force| Tick::of_event(force.time));
                let events = forces.chain(first_break).chain([Tick(0), end]);
                let target = if is_forward {
                    events.filter(|&it| it > now).min()
                } else {
                    events.filter(|&it| it < now).max()
                };
                self.execute_view(context, ViewCommand::Seek(target.unwrap_or(now)));
            }
            ViewCommand::JumpToFirstBreak => {
                if let Some(tick) = self.preview.shown.as_ref().and_then(Run::first_break) {
                    self.execute_view(context, ViewCommand::Seek(tick));
                }
            }
            ViewCommand::SetPage(page) => self.view.page = page,
            ViewCommand::ShowPalette => self.prompt = Some(Prompt::Palette(Default::default())),
            ViewCommand::ShowWelcome => self.prompt = Some(Prompt::welcome()),
            ViewCommand::SetSpeed(speed) => playback.speed = speed,
            ViewCommand::Frame => self.view.framed = None,
            ViewCommand::CancelWork if self.geometry.awaited().is_some() => self.geometry.cancel(),
            ViewCommand::CancelWork => self.preview.cancel(),
            ViewCommand::RunAgain => self.preview.forget_request(),
            ViewCommand::SetTool(tool) => {
                (self.view.tool, self.view.picking_anchors) = (tool, false)
            }
            ViewCommand::SetOverlay(overlay) => self.view.overlay = overlay,
            ViewCommand::SetTheme(theme) => context.set_theme(theme),
            ViewCommand::CountSince(since) => self.view.heatmap.since = since,
            ViewCommand::ShowConfiguration => self.view.configuration_open = true,
            ViewCommand::ShowControls => self.prompt = Some(Prompt::Controls),
        }
    }
}

fn add_force(scenario: &mut Scenario, force: Force) {
    let time = ((force.time * 100.0).round() / 100.0).min(Scenario::LONGEST);
    scenario.forces.push(Force { time, ..force });
    scenario.duration = scenario.duration.max((time + AFTERMATH).floor().min(Scenario::LONGEST));
}

fn replace_at<T>(list: &mut [T], index: usize, item: T) {
    if let Some(place) = list.get_mut(index) {
        *place = item;
    }
}
