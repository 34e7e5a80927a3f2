//! The window does what was typed, and shows no pass for what was not checked.

use super::*;
use crate::editor::author::scenario::{ScenarioCommand, Selection};

fn on_case(name: &str) -> Session {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    Session::start(tempfile::tempdir().unwrap(), Some(Workspace::open(&path).unwrap()))
}

#[test]
fn a_typed_number_is_taken_as_meant_or_the_old_one_stays() {
    let mut session = Session::on_new_project();
    let typings = [
        ("12,000", 12e3),
        ("2k", 2e3),
        ("1,5", 1.5),
        ("3000/2", 1500.0),
        ("1,250", 1500.0),
        ("7 apples", 1500.0),
    ];
    for (text, health) in typings {
        session.node("Health").focus();
        session.settle();
        session.control(Key::A);
        // A frame for each key, as when a person types.
        for letter in text.chars() {
            session.harness.event(egui::Event::Text(letter.into()));
            session.harness.step();
        }
        session.enter("");
        assert_eq!(session.selected().health, health, "{text}");
    }
    assert!(session.shows("It stays 1500"));
    session.fill("Duration", "9999");
    assert_eq!(session.scenario().duration, 3.0);
}

#[test]
fn the_keys_act_on_the_force_that_was_selected_last() {
    let mut session = Session::on_new_project();
    let forces = session.scenario().forces.clone();
    let materials = session.names().len();
    session.send(ScenarioCommand::Select(Some(Selection::Force(0))));
    session.control(Key::D);
    session.press(Modifiers::NONE, Key::ArrowDown);
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!(session.scenario().forces, [forces[0].clone(), forces[0].clone()]);
    assert_eq!(session.names().len(), materials);
}

#[test]
fn a_force_that_misses_is_marked_and_the_plot_shows_each_forces_damage() {
    let mut session = on_case("runs/two-blows.ron");
    session.outcome();
    assert!(session.shows("Damage by force") && !session.shows("misses"));
    let mut wide = session.scenario().forces[1].clone();
    let blastlab_core::document::Action::Impulse(blow) = &mut wide.action else { panic!() };
    blow.point.x = 9.0;
    session.send(ScenarioCommand::SetForce(1, wide));
    session.outcome();
    assert!(session.shows("misses, 0.20 s"));
    assert!(!session.editor().preview.outcome().unwrap().passed());
}

#[test]
fn a_floating_part_is_named_and_what_is_left_out_comes_back_with_a_tick() {
    on_case("meshes/stands/scenario.ron").wait_for("Does not stand: nothing holds up");

    let mut session = on_case("meshes/lod-collision/mesh.obj");
    let volume = |session: &mut Session| {
        session.outcome();
        (session.run().asset.volume() * 100.0).round()
    };
    session.wait_for("UCX_Wall_01 (collision)");
    assert_eq!(volume(&mut session), 300.0);
    session.node("Keep UCX_Wall_01").click_accesskit();
    assert_eq!(volume(&mut session), 360.0);
}
