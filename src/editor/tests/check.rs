//! The Check workspace: the standard batch of several vehicles, its summary, and what counts as a pass.

use std::fs;

use super::*;
use crate::editor::{
    check::compare::{CompareCommand, RunOutput},
    workspace::Opening,
};

/// Starts on a project of a short wall, two scenarios of one coarse sedan, and a van. Only the wall
/// has an expectation.
fn on_a_wall_and_cars() -> Session {
    Session::on_project(|root| {
        let load = |name: &str| {
            project::load_scenario(root.join(format!("scenarios/{name}.ron"))).unwrap()
        };
        let (mut wall, mut car) = (load("wall"), load("car-front"));
        fs::remove_dir_all(root.join("scenarios")).unwrap();
        fs::create_dir(root.join("scenarios")).unwrap();
        wall.duration = 0.2;
        wall.expectations = vec![blastlab_core::document::Expectation::StandsUntil { time: 0.1 }];
        car.duration = 0.1;
        car.expectations.clear();
        for (name, scenario) in [("wall", &wall), ("sedan", &car), ("sedan-again", &car)] {
            project::Savable::save(scenario, &root.join(format!("scenarios/{name}.ron"))).unwrap();
        }
        for name in ["sedan", "sedan-again"] {
            let path = root.join(format!("scenarios/{name}.ron"));
            fs::write(
                &path,
                fs::read_to_string(&path).unwrap().replace("chunks: 500", "chunks: 60"),
            )
            .unwrap();
        }
        let sedan = fs::read_to_string(root.join("scenarios/sedan.ron")).unwrap();
        fs::write(root.join("scenarios/van.ron"), sedan.replace("Sedan", "Van")).unwrap();
    })
}

#[test]
fn runs_that_check_nothing_are_not_said_to_pass() {
    let mut session = on_a_wall_and_cars();
    session.control(Key::R);
    assert_eq!(session.finish_batch().len(), 4);
    assert!(session.shows("1 of 1 run passes") && session.shows("3 more with nothing to check"));

    // Each tab keeps its own results.
    session.click("Vehicles");
    assert!(!session.shows("1 of 1 run passes"));
    session.click("Every scenario");
    assert!(session.shows("1 of 1 run passes"));
}

#[test]
#[ignore = "a long sweep"]
fn every_vehicle_is_shot_at_and_one_sentence_says_what_an_edit_did() {
    let mut session = on_a_wall_and_cars();
    session.command("run crashes");
    for field in ["Speed 1", "Speed 2", "Speed 3"] {
        session.fill(field, "0");
    }
    session.click("Run");
    let names = Vec::from_iter(session.finish_batch().iter().map(|entry| entry.name.clone()));
    assert_eq!(names.len(), 6, "{names:?}");
    assert_eq!([&names[0], &names[5]], ["sedan-again, Pistol, 10 shots", "van, Grenade, 1 m away"]);
    assert!(
        session.shows("Left Center, Minor\nDamage ")
            && session.shows(", crush 0.")
            && session.shows("window")
    );

    let baseline = session.path("baseline.json");
    session.send(CompareCommand::Write(RunOutput::Baseline, baseline.clone()));
    session.wait_until(|_| baseline.exists());
    session.send(CompareCommand::LoadBaseline(baseline));
    session.command("material car body");
    session.fill("Minimum damage threshold", "300");
    session.click("Run");
    session.finish_batch();
    session.wait_for("Pistol shots do");
    assert!(session.shows("because Car body's Minimum damage threshold rose from 30 to 300"));

    // A card opens its own test, and not the scenario that lent the vehicle.
    session.click("Open");
    assert_eq!(session.scenario().forces.len(), 10);
}

#[test]
fn a_car_tells_what_it_lost_before_any_statistics() {
    let mut session = Session::on_new_project();
    session.send(Opening::Path(session.path("scenarios/car-front.ron")));
    session.outcome();
    session.send(TimelineCommand::Seek(Tick(120)));
    session.settle();
    assert!(session.shows("the front bumper") && session.shows("The cabin held."));
    assert!(!session.shows("Sort by Score"));
}

#[test]
fn letters_that_arrive_in_the_frame_of_the_search_keys_are_searched_for() {
    let mut session = Session::on_new_project();
    let key = |key, modifiers| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    let text = |text: &str| egui::Event::Text(text.to_owned());
    let frames = [
        vec![key(Key::P, Modifiers::COMMAND), text("material ")],
        vec![text("car g")],
        vec![text("lass")],
    ];
    for events in frames {
        session.harness.input_mut().events.extend(events);
        session.harness.step();
    }
    session.enter("");
    assert_eq!(session.selected().name, "Car glass");
}
