//! Editing the scenario: its objects with their assets and parts, and its forces and expectations.

mod anchors;
mod arranging;
mod asset;
mod assigning;
pub(crate) mod chooser;
mod command;
mod expectation_form;
mod expectation_list;
mod force_form;
mod force_list;
mod fracture;
mod inspector;
pub(crate) mod menus;
mod outliner;
mod panel;
mod part_cut;
mod parts;
mod renamed_parts;
mod selectable_row;
mod selecting;
mod striking;
mod textures;
mod tools;

use std::collections::BTreeSet;

use blastlab_core::document::{Family, SceneObject};

use crate::{
    editor::{
        preview::viewport::ViewCommand,
        shell::{Feature, HandlerContext, OpenScope},
        workspace::Workspace,
    },
    render::Overlay,
};

pub(crate) use self::{
    command::{ScenarioCommand, Selection},
    tools::{ClickedSpot, Tool},
};

/// Which side of the scenario its panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScenarioTab {
    Asset,
    #[default]
    Forces,
    Scene,
}

/// How the 3D view shows the asset while the Asset tab is open.
#[derive(Clone, Copy, Default)]
pub(crate) struct AssetView {
    /// See [`crate::render::ObjectPicture::explosion`].
    pub explosion: f64,
    /// See [`crate::render::ObjectPicture::depth`].
    pub depth: Option<usize>,
    pub shows_seams: bool,
    pub is_painting_anchors: bool,
}

#[derive(Default)]
pub(crate) struct ScenarioEditor {
    tab: ScenarioTab,
    asset_view: AssetView,
    selection: Option<Selection>,
    /// The names of the objects that the 3D view leaves out.
    hidden: BTreeSet<String>,
    /// True if the user has chosen that an edit to a force leaves the others of its name alone.
    edits_one_force: bool,
    /// The force that was just placed or duplicated. It has another's name, and is often about to
    /// become something else, so edits to it leave the others alone.
    new_force: Option<usize>,
    /// Asks the list of forces to scroll to the selected one when it is next drawn.
    scrolls_to_selected: bool,
    /// Asks the name field of the force or the object to take the keyboard when it is next drawn.
    starts_renaming: bool,
}

impl Feature for ScenarioEditor {
    fn on_open(&mut self, scope: OpenScope, workspace: &Workspace) {
        if scope.includes_scenario() {
            let tab = if workspace.scenario.content.is_scene() {
                ScenarioTab::Scene
            } else if workspace.is_scenario_blank() {
                ScenarioTab::Asset
            } else {
                ScenarioTab::Forces
            };
            *self = Self { tab, edits_one_force: self.edits_one_force, ..Self::default() };
        }
    }

    fn keep_valid(&mut self, workspace: &Workspace) {
        let scenario = &workspace.scenario.content;
        self.selection.take_if(|selection| match *selection {
            Selection::Force(position) => position >= scenario.forces.len(),
            Selection::Expectation(position) => position >= scenario.expectations.len(),
            Selection::Object => self.tab != ScenarioTab::Scene,
        });
    }
}

impl ScenarioEditor {
    pub fn tab(&self) -> ScenarioTab {
        self.tab
    }

    pub fn set_tab(&mut self, tab: ScenarioTab) {
        self.tab = tab;
        // Delete must not act on something that is out of sight.
        self.selection
            .take_if(|selection| (*selection == Selection::Object) != (tab == ScenarioTab::Scene));
    }

    pub fn selection(&self) -> Option<Selection> {
        self.selection
    }

    pub fn hidden(&self) -> &BTreeSet<String> {
        &self.hidden
    }

    /// `None` unless the Asset tab is open.
    pub fn asset_view(&self) -> Option<AssetView> {
        match self.tab {
            ScenarioTab::Asset => Some(self.asset_view),
            ScenarioTab::Forces | ScenarioTab::Scene => None,
        }
    }

    fn selected_force(&self) -> Option<usize> {
        self.selection?.force()
    }

    pub fn handle(&mut self, command: ScenarioCommand, context: &mut HandlerContext<'_>) {
        use ScenarioCommand as Do;

        let gesture = context.gesture;
        let workspace = &mut *context.workspace;
        match command {
            Do::AssignSelected => assigning::assign_selected(context),
            Do::Assign { material, part } => assigning::assign(material, part.as_deref(), context),
            Do::SetFamily(family) => set_family(*family, context),
            Do::LocateTexture { name, image } => textures::locate(name, &image, workspace),
            Do::FollowRenamedParts => renamed_parts::follow(context),
            Do::MatchParts => renamed_parts::ask_if_unclear(context),

            Do::Activate(index) => self.activate(index, context),
            Do::AddObject(object) => self.add_objects(vec![*object], context),
            Do::AddObjectsOf(scenario) => self.add_objects_of(&scenario, context),
            Do::SetObject(object) => self.set_object(*object, context),
            Do::ToggleHidden(index) => {
                if let Some(object) = workspace.scenario.content.objects.get(index) {
                    self.toggle_hidden(object);
                }
            }

            Do::SetSeed(seed) => {
                workspace.edit_scenario(gesture, |scenario| scenario.set_active_seed(seed))
            }
            Do::SetDuration(duration) => {
                workspace.edit_scenario(gesture, |scenario| scenario.duration = duration)
            }
            Do::SetSelfWeight(is_on) => {
                workspace.edit_scenario(None, |scenario| scenario.self_weight = is_on)
            }
            Do::SetDebris(budget) => {
                workspace.edit_scenario(gesture, |scenario| scenario.debris = budget)
            }
            Do::SetDescription(text) => {
                workspace.edit_scenario(gesture, |scenario| scenario.description = text)
            }

            Do::Strike(force) => self.strike(force, context),
            Do::Repeat { force, copies, interval } => {
                self.repeat(force, copies, interval, workspace)
            }
            Do::SetForce(position, force) => {
                workspace
                    .edit_scenario(gesture, |scenario| scenario.replace_force(position, force));
            }
            Do::SetForcesLike(position, force) => {
                workspace.edit_scenario(gesture, |scenario| {
                    scenario.replace_forces_like(position, force)
                });
            }
            Do::AddExpectation(mut expectation) => {
                if workspace.scenario.content.is_scene() {
                    expectation =
                        expectation.of_object(workspace.scenario.content.object().title());
                }
                self.selection =
                    Some(Selection::Expectation(workspace.scenario.content.expectations.len()));
                workspace.edit_scenario(None, |scenario| scenario.expectations.push(expectation));
            }
            Do::SetExpectation(position, expectation) => {
                workspace.edit_scenario(gesture, |scenario| {
                    if let Some(edited) = scenario.expectations.get_mut(position) {
                        *edited = expectation;
                    }
                })
            }

            Do::Select(selection) => self.select(selection, context),
            Do::SelectBeside(step) => self.select_beside(step, context),
            Do::ScrollToSelected => self.scrolls_to_selected = true,
            Do::DuplicateSelected => self.duplicate_selected(context),
            Do::MuteSelected => self.mute_selected(workspace),
            Do::RenameSelected => self.rename_selected(context),
            Do::RemoveSelected => self.remove_selected(workspace),

            Do::ShowSeams => self.asset_view.shows_seams = true,
            Do::MakeWayFor(tool) => self.make_way_for(tool, context),
        }
    }

    fn make_way_for(&mut self, tool: Tool, context: &mut HandlerContext<'_>) {
        if self.asset_view.is_painting_anchors {
            self.asset_view.is_painting_anchors = false;
            context.send(ViewCommand::SetOverlay(Overlay::Look));
        }
        if tool != Tool::Select {
            self.asset_view.explosion = 0.0;
        }
    }
}

fn set_family(family: Family, context: &mut HandlerContext<'_>) {
    let was_vehicle = context.workspace.scenario.content.family().front.is_some();
    let is_vehicle = family.front.is_some();
    // Rubble does not show where a vehicle was struck, as dents do.
    if is_vehicle && !was_vehicle && !family.crumples() {
        context.send(ViewCommand::SetOverlay(Overlay::Sections));
    }
    context.workspace.edit_scenario(context.gesture, |scenario| {
        scenario.replace_object(SceneObject { family, ..scenario.object().clone() });
    });
}
