//! Building a scene of several objects in the window.

use glam::dvec3;

use super::*;

impl Session {
    /// Starts on a small plain wall, with the Scene tab open.
    fn arranging() -> Self {
        let mut session = Self::on_new_project();
        session.add_scenario("yard");
        session.fill("Chunks", "30");
        session.click("Scene");
        session
    }

    fn titles(&self) -> Vec<String> {
        self.scenario().objects.iter().map(|object| object.title()).collect()
    }
}

#[test]
fn an_object_is_duplicated_moved_hidden_renamed_and_removed_with_undo() {
    let mut session = Session::arranging();
    session.click("Duplicate object");
    assert_eq!(session.titles(), ["Wall", "Wall 2"]);
    assert_eq!(session.scenario().object().placement.position, dvec3(6.5, 0.0, 0.0));
    session.outcome();
    let assets = &session.run().assets;
    assert!(Arc::ptr_eq(&assets[0].asset, &assets[1].asset));

    let ring = session.node("Move the object").rect().center();
    session.drag_and_drop(ring, ring + vec2(0.0, 60.0));
    let moved = session.scenario().object().placement.position;
    assert!(moved.y < -0.5 && moved.z == 0.0, "{moved}");
    session.control(Key::Z);
    assert_eq!(session.scenario().object().placement.position, dvec3(6.5, 0.0, 0.0));

    session.click("Hide Wall");
    session.outcome();
    let picture = session.editor().features.viewport.picture().unwrap();
    assert_eq!(Vec::from_iter(picture.shown_objects().map(|(index, _)| index)), [1]);

    session.fill("Name of the object", "Gate");
    assert_eq!(session.titles(), ["Wall", "Gate"]);
    session.fill("Name of the object", "Wall");
    assert!(session.shows("Another object is called Wall already"));

    session.click("Remove object");
    assert_eq!(session.titles(), ["Wall"]);
    session.control(Key::Z);
    assert_eq!(session.titles(), ["Wall", "Gate"]);
}

#[test]
fn overlapping_objects_are_shown_with_a_message_and_not_run() {
    let mut session = Session::arranging();
    session.click("Duplicate object");
    let mut inside = session.scenario().object().clone();
    inside.placement.position = dvec3(2.0, 0.0, 0.0);
    session.send(crate::editor::author::scenario::ScenarioCommand::SetObject(inside.into()));
    session.wait_for("Wall 2 overlaps Wall");
    assert_eq!(session.run().latest_tick().0, 0);
}

#[test]
fn choosing_an_object_is_no_edit_and_the_figures_follow_it() {
    let mut session = Session::on_project(|root| {
        let text = std::fs::read_to_string(root.join("scenarios/car-through-wall.ron")).unwrap();
        let short = text.replace("duration: 3.0", "duration: 0.7");
        std::fs::write(root.join("scenarios/wall.ron"), short).unwrap();
    });
    assert!(session.outcome().vehicle.is_some());
    assert!(session.editor().features.heatmap.reading().is_some());
    let hash = session.hash();

    session.send(crate::editor::author::scenario::ScenarioCommand::Activate(1));
    let wall = session.outcome();
    assert!(wall.vehicle.is_none() && wall.mass_loose > 0.0);
    assert!(session.editor().features.heatmap.reading().is_none());
    session.wait_for("Stands");
    assert_eq!(session.hash(), hash);
    assert!(!session.editor().workspace.has_edits());
}

#[test]
fn why_names_the_other_objects_that_a_hit_has_damaged() {
    let scenario = r#"(kind: "scenario", version: 3, duration: 0.3, objects: [
        (name: "Near", family: (
            asset: BuiltIn(shape: Wall, size: (4, 0.3, 2.5), chunks: 40),
            parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)])),
        (name: "Far", copy_of: "Near", position: (20, 0, 0))], forces: [
        (time: 0.1, name: "Grenade", action: Weapon(point: (20, -0.15, 1.1), direction: (0, 1, 0)))])"#;
    let mut session = Session::on_project(|root| {
        std::fs::write(root.join("scenarios/wall.ron"), scenario).unwrap();
    });
    session.outcome();
    session.click("Grenade at 0.10 s");
    session.click("Why");
    assert!(session.shows("In Near, it did no damage. It damaged Far."));
}
