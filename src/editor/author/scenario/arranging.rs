//! Adds, changes, hides and chooses the objects of a scene.

use blastlab_core::document::{Scenario, SceneObject};
use blastlab_runtime::Tick;

use super::{ScenarioEditor, ScenarioTab, command::Selection};
use crate::editor::{
    preview::{timeline::TimelineCommand, viewport::ViewCommand, why::WhyCommand},
    shell::HandlerContext,
    workspace::{Incoming, Opening},
};

impl ScenarioEditor {
    pub(super) fn activate(&mut self, index: usize, context: &mut HandlerContext<'_>) {
        context.workspace.activate_object(index);
        context.send(WhyCommand::FollowSelection);
        if self.tab == ScenarioTab::Scene {
            self.selection = Some(Selection::Object);
        }
    }

    pub(super) fn add_objects_of(&mut self, scenario: &Opening, context: &mut HandlerContext<'_>) {
        match context.workspace.read(scenario) {
            Ok(Incoming::Scenario(document)) => {
                let mut other = Scenario::clone(&document.content);
                // An object's size, and so a free place for it, is known only once its file is read.
                context.workspace.load_geometry_of(&mut other);
                for object in &mut other.objects {
                    object.seed = object.seed.or(Some(other.seed));
                }
                self.add_objects(other.objects, context);
            }
            Ok(_) => {}
            Err(error) => context.status.raise_alert(error.to_string()),
        }
    }

    /// Puts the objects at their own places, or at the nearest free ones beside those.
    pub(super) fn add_objects(
        &mut self,
        objects: Vec<SceneObject>,
        context: &mut HandlerContext<'_>,
    ) {
        let count = context.workspace.scenario.content.objects.len() + objects.len();
        if count > Scenario::MOST_OBJECTS {
            let limit = Scenario::MOST_OBJECTS;
            context.status.tell(format!("A scenario can have at most {limit} objects"));
            return;
        }
        context.workspace.edit_scenario(None, |scenario| scenario.add_clear_of_others(objects));

        self.tab = ScenarioTab::Scene;
        self.selection = Some(Selection::Object);
        context.send(TimelineCommand::Seek(Tick(0)));
        context.send(ViewCommand::FrameAsset);
    }

    pub(super) fn set_object(&mut self, object: SceneObject, context: &mut HandlerContext<'_>) {
        let scenario = &context.workspace.scenario.content;
        let title = object.title();
        if scenario.object_titled(&title).is_some_and(|other| other != scenario.active()) {
            context.status.tell(format!("Another object is called {title} already"));
            return;
        }
        if self.hidden.remove(&scenario.object().title()) {
            self.hidden.insert(title);
        }
        // A placement is where the object starts, so that is the moment to look at.
        if object.placement != scenario.object().placement {
            context.send(TimelineCommand::Seek(Tick(0)));
        }
        context
            .workspace
            .edit_scenario(context.gesture, |scenario| scenario.replace_object(object));
    }

    pub(super) fn toggle_hidden(&mut self, object: &SceneObject) {
        if !self.hidden.remove(&object.title()) {
            self.hidden.insert(object.title());
        }
    }
}
