use blastlab_core::{
    document::{Action, Force, LONGEST_RUN, Scenario},
    sim::Tick,
};

use super::{
    command::ScenarioCommand,
    state::{Selection, Tab},
};
use crate::{
    editor::{Editor, Gesture, Prompt},
    render::Overlay,
};

/// A run is made long enough to show this many seconds after a new crash or repeat.
const AFTERMATH: f64 = 3.0;
/// Any other new force comes at least so many seconds before the end, and is played for as long.
const GLIMPSE: f64 = 0.75;

impl Editor {
    pub fn execute_scenario(&mut self, command: ScenarioCommand, gesture: Option<Gesture>) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        view.library_is_active &= matches!(
            command,
            ScenarioCommand::AssignSelected | ScenarioCommand::AssignSelectedTo(_)
        );
        match command {
            ScenarioCommand::AssignSelected
                if workspace.scenario.content.family.kept_parts().len() > 1 =>
            {
                self.prompt = workspace.material(view.library.material).map(|_| Prompt::ChoosePart);
            }
            ScenarioCommand::AssignSelected => self.assign_selected(None),
            ScenarioCommand::AssignSelectedTo(part) => self.assign_selected(part.as_deref()),
            ScenarioCommand::SetFamily(family) => workspace.edit_scenario(gesture, |scenario| {
                if family.front.is_none() {
                    scenario.forces.retain(|force| !matches!(force.action, Action::Crash(_)));
                }
                if family.front.is_some() && !family.crumples() && scenario.family.front.is_none() {
                    view.scene.overlay = Overlay::Sections;
                }
                scenario.family = *family;
            }),
            ScenarioCommand::LocateTexture(name, image) => self.locate_texture(name, &image),
            ScenarioCommand::SetSeed(seed) => workspace.edit_scenario(gesture, |it| it.seed = seed),
            ScenarioCommand::SetDuration(time) => {
                workspace.edit_scenario(gesture, |it| it.duration = time)
            }
            ScenarioCommand::SetSelfWeight(on) => {
                workspace.edit_scenario(None, |it| it.self_weight = on)
            }
            ScenarioCommand::SetDebris(budget) => {
                workspace.edit_scenario(gesture, |it| it.debris = budget)
            }
            ScenarioCommand::MuteSelected => workspace.edit_scenario(None, |it| {
                view.scenario
                    .selected_force()
                    .into_iter()
                    .for_each(|index| it.forces[index].muted ^= true)
            }),
            ScenarioCommand::SetDescription(text) => {
                workspace.edit_scenario(gesture, |it| it.description = text)
            }
            ScenarioCommand::Strike(force) => self.strike(force),
            ScenarioCommand::Repeat { force, copies, interval } => {
                view.scenario.new_force = None;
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
            ScenarioCommand::SetForcesLike(index, force) => {
                workspace.edit_scenario(gesture, |it| it.replace_forces_like(index, force));
            }
            ScenarioCommand::AddExpectation(expectation) => {
                view.scenario.selection =
                    Some(Selection::Expectation(workspace.scenario.content.expectations.len()));
                workspace.edit_scenario(None, |it| it.expectations.push(expectation));
            }
            ScenarioCommand::SetExpectation(index, expectation) => {
                workspace.edit_scenario(gesture, |it| {
                    replace_at(&mut it.expectations, index, expectation)
                });
            }
            ScenarioCommand::Select(selection) => {
                view.scenario.new_force.take_if(|_| selection != view.scenario.selection);
                view.scenario.selection = selection;
                view.inspect(None);
                view.scenario.tab = selection.map_or(view.scenario.tab, |_| Tab::Forces);
            }
            ScenarioCommand::SelectBeside(step) => {
                let scenario = &workspace.scenario.content;
                let list: Vec<Selection> = match view.scenario.selection {
                    Some(Selection::Force(_)) => {
                        scenario.forces_in_time().iter().map(|it| Selection::Force(it.0)).collect()
                    }
                    _ => (0..scenario.expectations.len()).map(Selection::Expectation).collect(),
                };
                let place = list.iter().position(|&it| Some(it) == view.scenario.selection);
                let beside =
                    place.and_then(|place| list.get(place.saturating_add_signed(step)).copied());
                (view.scenario.selection, view.scenario.reveal_force) =
                    (beside.or(view.scenario.selection), true);
                view.inspect(None);
            }
            ScenarioCommand::DuplicateSelected => {
                workspace.edit_scenario(None, |it| match &mut view.scenario.selection {
                    Some(Selection::Force(index)) => duplicate_at(&mut it.forces, index),
                    Some(Selection::Expectation(index)) => {
                        duplicate_at(&mut it.expectations, index)
                    }
                    None => {}
                });
                view.scenario.new_force = view.scenario.selected_force();
            }
            ScenarioCommand::RenameSelected => {
                let forces = &workspace.scenario.content.forces;
                match view.scenario.selected_force().map(|it| &forces[it].action) {
                    Some(Action::Weapon(_)) => view
                        .status
                        .tell("A shot has its weapon's name; change that in Tools > Weapons"),
                    action => view.scenario.start_renaming_force = action.is_some(),
                }
            }
            ScenarioCommand::RemoveSelected => {
                workspace.edit_scenario(None, |it| match view.scenario.selection.take() {
                    Some(Selection::Force(index)) => drop(it.forces.remove(index)),
                    Some(Selection::Expectation(index)) => drop(it.expectations.remove(index)),
                    None => {}
                })
            }
        }
    }

    fn assign_selected(&mut self, part: Option<&str>) {
        let library = self.workspace.library.content.clone();
        let Some(material) = library.materials.get(self.view.library.material) else { return };
        let before = self.workspace.scenario.content.family.asset.fracture();
        self.workspace.edit_scenario(None, |scenario| match part {
            Some(_) => scenario.family.assign(material, part),
            None => scenario.family.remake_of(material, &library),
        });
        let family = &self.workspace.scenario.content.family;
        let mut told = format!("{} is now {}", part.unwrap_or("The asset"), material.name);
        if let Some(density) = material.density.filter(|_| family.front.is_none()) {
            told += &format!(", at {} kg/m³", f64::from(density));
        }
        if let Some(now) = family.asset.fracture().filter(|now| Some(now) != before.as_ref()) {
            told += &format!(", cut as {}", now.pattern.label());
        }
        self.view.status.tell(told);
    }

    fn strike(&mut self, force: Force) {
        // After what is on screen, so that the past stays as it was; some need a flight or a run-up.
        let delay = match force.action_with(self.workspace.configuration.content.weapons()) {
            Action::Projectile(_) => 0.25,
            Action::Crash(_) => 0.35,
            _ => 0.05,
        };
        let scenario = &self.workspace.scenario.content;
        let (mut time, mut end) = (self.view.playback.tick().seconds() + delay, None);
        // Two crashes cannot share a moment, so only those make the run longer.
        if !matches!(force.action, Action::Crash(_)) {
            time = time.min((scenario.duration - GLIMPSE).max(scenario.duration / 2.0));
            end = Some(Tick::nearest(time + GLIMPSE));
        }
        self.view.scenario.selection = Some(Selection::Force(scenario.forces.len()));
        self.view.scenario.new_force = Some(scenario.forces.len());
        self.view.inspect(None);
        self.workspace.edit_scenario(None, |scenario| {
            let duration = scenario.duration;
            add_force(scenario, Force { time, muted: false, ..force });
            scenario.duration = if end.is_some() { duration } else { scenario.duration };
        });
        self.view.playback.play(Tick::nearest(time - delay), end);
        self.view.scenario.tab = Tab::Forces;
        self.view.scenario.reveal_force = true;
    }
}

fn add_force(scenario: &mut Scenario, force: Force) {
    let time = ((force.time * 100.0).round() / 100.0).min(LONGEST_RUN);
    scenario.forces.push(Force { time, ..force });
    scenario.duration = scenario.duration.max((time + AFTERMATH).floor().min(LONGEST_RUN));
}

/// Moves `index` on to the copy.
fn duplicate_at<T: Clone>(list: &mut Vec<T>, index: &mut usize) {
    list.insert(*index + 1, list[*index].clone());
    *index += 1;
}

fn replace_at<T>(list: &mut [T], index: usize, item: T) {
    if let Some(place) = list.get_mut(index) {
        *place = item;
    }
}
