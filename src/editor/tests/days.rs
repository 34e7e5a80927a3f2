//! A working day of each of the three users, from start to end.

use std::fs;

use blastlab_core::{
    document::{Action, Expectation},
    material::Property,
    sections::Location,
    sim::Simulation,
};
use blastlab_geometry::test_support::models::{cuboid, obj};

use super::*;
use crate::editor::tune::solve::SolverTask;

/// Two open-bottomed posts under a lintel of this height, with a door between them.
fn doorway(height: f64) -> String {
    let post = |x: f64| {
        let mut triangles = cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 3.0]).to_vec();
        // These two are the bottom.
        triangles.drain(8..10);
        triangles
    };
    let wall = [post(0.0), post(3.0), cuboid([0.0, 0.0, 2.9], [4.0, 1.0, height])].concat();
    obj(&[("Wall", wall), ("Door", cuboid([1.0, 0.4, 0.0], [3.0, 0.6, 2.9]))])
}

impl Session {
    fn import(&mut self, name: &str) {
        self.control(Key::I);
        self.give_path(name);
        self.wait_until(|session| name.starts_with(&session.editor().workspace.scenario.name));
        self.outcome();
    }

    fn asset(&self) -> &blastlab_geometry::Asset {
        &self.run().asset
    }
}

#[test]
fn an_artist_brings_in_a_doorway_and_makes_a_material_that_carries_it() {
    let mut session =
        Session::on_project(|root| fs::write(root.join("doorway.obj"), doorway(4.0)).unwrap());
    session.import("doorway.obj");
    assert!(
        session.shows("4 × 1 × 4 m")
            && session.shows("2 parts, 4 shells (2 open)")
            && session.shows("no units")
    );
    session.fill("Chunks", "60");
    session.fill("Longest side", "8");
    session.outcome();
    assert!((session.asset().volume() / (8.0 * (5.8 + 4.4 + 1.16)) - 1.0).abs() < 0.005);

    session.menu("Anchor plane", "No plane");
    session.wait_for("Not anchored");
    session.click("Paint anchors");
    session.click("3D view");
    session.outcome();
    assert_eq!(session.asset().anchor_count(), 1);
    session.click("Clear");
    session.wait_for("Anchor the base");
    session.click("Anchor the base");

    session.control(Key::D);
    session.enter("Old Brick");
    session.click("Put on the asset");
    session.fill("Minimum damage threshold", "10");
    session.wait_for("Does not stand");
    session.wait_until(|session| session.editor().features.verdict.is_current());
    assert!(session.outcome().bonds_broken > 0);
    session.click("Make it stand");
    session.wait_for("The asset gets variants");
    session.click("Apply");
    assert!(session.shows("The asset is now made of Old Brick (doorway)"));
    session.wait_for("Stands on its own, with a margin of 1.");
    assert_eq!(session.outcome().mean_health, 1.0);

    session.control(Key::S);
    session.give_path("scenarios/doorway.ron");
    assert!(
        fs::read_to_string(session.path("scenarios/doorway.ron"))
            .unwrap()
            .contains("file: \"../doorway.obj\"")
    );

    // The mesh is exported again, and then spoilt.
    fs::write(session.path("doorway.obj"), doorway(8.0) + "# taller\n").unwrap();
    session.wait_for("4 × 1 × 8 m");
    assert!(!session.editor().workspace.has_edits());
    fs::write(session.path("doorway.obj"), "v 0 0").unwrap();
    session.wait_for("doorway.obj:1: This line is cut off");
}

#[test]
fn a_mesh_that_cannot_be_read_changes_nothing() {
    let mut session =
        Session::on_project(|root| fs::write(root.join("empty.obj"), "v 0 0 0\n").unwrap());
    session.control(Key::I);
    session.give_path("empty.obj");
    session.wait_for("no triangles");
    assert_eq!(session.editor().workspace.scenario.name, "wall");
}

#[test]
#[ignore = "a long sweep"]
fn a_designer_tunes_cover_to_ignore_pistols_and_fall_to_the_third_grenade() {
    let mut session = Session::on_new_project();
    session.add_scenario("mine");
    session.fill("Chunks", "60");
    let hit = |session: &mut Session, name: &str, [damage, time, copies, interval]: [&str; 4]| {
        session.outcome();
        session.click("Reset");
        session.click("Explosion");
        session.click("3D view");
        for (field, value) in [("Name of the force", name), ("Damage", damage), ("Time", time)] {
            session.fill(field, value);
        }
        session.click("Repeat force");
        session.fill("Copies", copies);
        session.fill("Every", interval);
        session.click("Add them");
    };
    hit(&mut session, "Pistol", ["2000", "0.1", "19", "0.05"]);
    session.wait_for("against health");
    session.menu("Add expectation", "Pistol does no damage");
    session.wait_for("did damage, the first at 0.10 s");

    session.outcome();
    session.click("Pin this run");
    session.fill("Minimum damage threshold", "2500");
    session.wait_for("Holds: 20 of 20 did nothing");
    session.click("Against the pinned run");
    assert!(session.shows("1500") && session.shows("never"));

    hit(&mut session, "Grenade", ["90000", "2", "2", "1"]);
    session.fill("Maximum damage threshold", "3000");
    assert_eq!(
        session
            .scenario()
            .forces
            .iter()
            .filter(|force| matches!(force.action, Action::ShockWave(_)))
            .count(),
        23
    );
    session.outcome();
    session.click("Go to the first break");
    assert_eq!(session.editor().features.timeline.now(), Tick::nearest(3.0));
    session.menu("Add expectation", "Stands until now");
    session.fill("Time", "3.9");
    session.menu("Add expectation", "Pieces by now");
    for (field, value) in [("Time", "4"), ("At most", "999"), ("At least", "2")] {
        session.fill(field, value);
    }
    assert_eq!(
        session.scenario().expectations[2],
        Expectation::Pieces { time: 4.0, min: 2, max: 999 }
    );

    session.fill("Health", "20000");
    session.send(SolverTask::FindValue(Property::Health));
    session.wait_for("Holds from 60");
    session.click("Apply");
    session.outcome();
    let editor = session.editor();
    let selected = editor.features.library.selected();
    let ranges = editor.features.solver.ranges_for(&editor.preview, selected, Property::Health);
    let [[low, high]] = *ranges else { panic!("there should be one range") };
    assert!(
        (6000.0..6040.0).contains(&low) && (8950.0..=9000.0).contains(&high),
        "{low} to {high}"
    );
    assert!((low..high).contains(&session.selected().health));

    session.command("compare fracture seeds");
    let seeds = session.finish_batch();
    assert!(seeds.len() == 6 && seeds.iter().all(|entry| entry.passes(0.0)));
}

#[test]
#[ignore = "a long sweep"]
fn qa_crashes_an_imported_car_and_finds_what_a_library_change_did() {
    let wheels = [[-0.2, -0.35], [0.14, -0.35], [-0.2, 0.2], [0.14, 0.2]]
        .map(|[x, y]| cuboid([x, y, 0.0], [x + 0.06, y + 0.15, 0.15]));
    let body = [
        cuboid([-0.19, -0.47, 0.05], [0.19, 0.47, 0.2]),
        cuboid([-0.17, -0.15, 0.19], [0.17, 0.3, 0.31]),
    ];
    let car = obj(&[("Body", body.concat()), ("Wheels", wheels.concat())]);
    let mut session = Session::on_project(|root| fs::write(root.join("car.obj"), car).unwrap());
    session.import("car.obj");
    session.fill("Longest side", "4.5");
    session.menu("Vehicle", "Yes");
    assert_eq!(session.scenario().family().parts[1].material.name, "Car tyre");
    assert_eq!(session.outcome().sections(), Some(&Default::default()));

    session.command("run crashes");
    for (field, speed) in [("Speed 1", "0"), ("Speed 3", "0")] {
        session.fill(field, speed);
    }
    session.click("Run");
    let place = |entry: &BatchEntry| {
        entry.outcome.as_ref().unwrap().assessment().unwrap().most_damaged().unwrap()
    };
    let places: Vec<Location> = session.finish_batch().iter().map(place).collect();
    let sides = ["Front", "Left", "Left", "Rear"];
    assert!(
        places.len() == 5
            && places.iter().zip(sides).all(|(place, side)| place.name().contains(side)),
        "{places:?}"
    );
    session.menu("Save results", "As a baseline…");
    session.give_path("yesterday.json");
    session.wait_until(|session| session.path("yesterday.json").exists());
    session.click("Compare with a baseline…");
    session.give_path("yesterday.json");
    assert!(session.shows("5 of 5 runs pass") && session.shows("Identical to the baseline"));

    session.command("material car frame");
    session.fill("Health", "20");
    assert!(session.shows("out of date, run again"));
    session.click("Run");
    let changes: Vec<f64> = session
        .finish_batch()
        .iter()
        .map(|entry| entry.comparison.as_ref().unwrap().largest())
        .collect();
    assert!(
        changes[0] > 5.0
            && changes.is_sorted_by(|earlier, later| earlier >= later)
            && session.shows("Change by section"),
        "{changes:?}"
    );

    session.click("Open");
    session.click("Discard");
    let hash = session.hash();
    session.command("project to pass on");
    session.give_path("bug");
    fs::remove_file(session.path("car.obj")).unwrap();
    let folder = ProjectFolder::at(&session.path("bug"));
    let scenario = project::load_scenario(&folder.scenarios().files[0]).unwrap();
    let library = project::load_library(folder.resolve("materials.ron")).unwrap();
    let mut simulation = Simulation::new(
        &scenario,
        &library,
        &project::load_configuration(folder.configuration_path()).unwrap(),
    )
    .unwrap();
    while !simulation.is_finished() {
        simulation.step();
    }
    assert_eq!(simulation.hash(), hash);
}
