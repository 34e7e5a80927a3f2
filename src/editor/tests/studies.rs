//! Results of searches, batches and runs stay tied to what they were worked out from.

use std::fs;

use super::*;
use crate::editor::{
    author::{
        files::FileCommand,
        scenario::{ScenarioCommand, Selection},
    },
    check::compare::{BatchKind, CompareCommand, RunOutput},
    workspace::Opening,
};

/// Starts on a project with these scenarios alone, each a short copy of the wall with a seed of its own.
fn on_walls(names: &[&str]) -> Session {
    Session::on_project(|root| {
        let wall = fs::read_to_string(root.join("scenarios/wall.ron")).unwrap();
        fs::remove_dir_all(root.join("scenarios")).unwrap();
        for (seed, name) in (10..).zip(names) {
            let path = root.join(format!("scenarios/{name}.ron"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, &wall).unwrap();
            let mut scenario = project::load_scenario(&path).unwrap();
            scenario.seed = seed;
            scenario.duration = 0.2;
            project::Savable::save(&scenario, &path).unwrap();
        }
    })
}

#[test]
fn a_card_opens_its_own_file_among_scenarios_of_one_name() {
    let mut session = on_walls(&["a/wall", "wall"]);
    session.control(Key::R);
    let names: Vec<String> =
        session.finish_batch().iter().map(|entry| entry.name.clone()).collect();
    assert_eq!(names, ["a/wall", "wall"]);
    for (entry, seed) in [(1, 11), (0, 10)] {
        session.send(CompareCommand::OpenEntry(entry));
        session.click("Compare");
        assert!(!session.shows("out of date, run again"));
        assert!(
            session.scenario().seed == seed && session.editor().workspace.scenario.path.is_some()
        );
    }
}

#[test]
fn a_cancelled_batch_leaves_the_former_results_marked_as_old() {
    let mut session = on_walls(&["wall"]);
    session.control(Key::R);
    session.finish_batch();
    session.fill("Health", "20");
    session.send(CompareCommand::RunBatch);
    session.send(CompareCommand::Cancel);
    session.settle();
    assert!(session.shows("out of date, run again"));
}

#[test]
fn a_batch_that_is_out_of_date_gives_no_verdict_and_a_baseline_goes_with_its_batch() {
    let mut session = on_walls(&["wall", "other"]);
    session.control(Key::R);
    session.finish_batch();
    let baseline = session.path("baseline.json");
    session.send(CompareCommand::Write(RunOutput::Baseline, baseline.clone()));
    session.wait_until(|_| baseline.exists());
    session.send(CompareCommand::LoadBaseline(baseline));
    session.fill("Health", "20");
    assert!(session.shows("No verdict") && !session.shows("runs pass"));
    session.send(CompareCommand::Write(RunOutput::Html, session.path("report.html")));
    session.settle();
    assert!(!session.path("report.html").exists());
    session.click("OK");

    session.control(Key::R);
    assert!(session.finish_batch().iter().all(|entry| entry.comparison.is_some()));
    assert!(session.shows("of 2 runs pass") && session.shows("Health: "));
    fs::write(session.path("scenarios/other.ron"), "").unwrap();
    session.wait_for("No verdict");
    session.send(CompareCommand::Compare(BatchKind::Rules));
    assert!(session.finish_batch().iter().all(|entry| entry.comparison.is_none()));
}

#[test]
fn solve_mends_a_failing_expectation_in_one_undo_step_and_changes_no_other_material() {
    let mut session = on_walls(&["wall"]);
    fs::write(
        session.path("scenarios/cover.ron"),
        include_str!("../../../assets/scenarios/cover.ron"),
    )
    .unwrap();
    session.send(Opening::Path(session.path("scenarios/cover.ron")));
    session.settle();
    let cover = session.selected().id;
    session.fill("Health", "5000");
    let before = session.library().clone();

    session.command("solve");
    session.wait_for("The expectations of cover");
    session.click("Apply");
    let pairs = before.materials.iter().zip(&session.library().materials);
    let changed: Vec<_> = pairs.filter(|(old, new)| old != new).map(|(old, _)| old.id).collect();
    assert_eq!(changed, [cover]);
    session.outcome();
    assert!(session.editor().preview.outcome().unwrap().passed());
    session.control(Key::Z);
    assert_eq!(*session.library(), before);
}

#[test]
fn the_heatmap_of_an_earlier_run_is_called_that_and_is_not_exported() {
    let mut session = Session::on_new_project();
    session.control(Key::O);
    session.give_path("scenarios/car-front.ron");
    session.outcome();
    session.fill("Health", "-1");
    assert!(session.shows("An earlier run at"));
    session.command("sections as csv");
    session.give_path("sections.csv");
    assert!(session.shows("of an earlier run") && !session.path("sections.csv").exists());
}

#[test]
fn delete_takes_the_material_that_was_just_added_and_not_the_force_selected_before() {
    let mut session = Session::on_new_project();
    let forces = session.scenario().forces.len();
    let materials = session.names().len();
    session.send(ScenarioCommand::Select(Some(Selection::Force(0))));
    session.click("Add material");
    session.enter("");
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!((session.scenario().forces.len(), session.names().len()), (forces, materials));
}

#[test]
fn a_run_that_is_passed_on_needs_no_material_of_a_part_that_its_mesh_has_lost() {
    let scenario = r#"(kind: "scenario", version: 1, duration: 0.1, family: (
        asset: Mesh(file: "../step.obj", fracture: (pattern: Voronoi, chunks: 8)), parts: [
        (name: "Step", material: (name: "Stone"), density: 1000),
        (name: "Plinth", material: (name: "Steel"), density: 1000)]))"#;
    let mut session = Session::on_project(|root| {
        fs::write(root.join("step.obj"), include_str!("../../../tests/frozen/v1/more/step.obj"))
            .unwrap();
        fs::write(root.join("scenarios/wall.ron"), scenario).unwrap();
    });
    session.outcome();
    session.command("project to pass on");
    session.give_path("bug");
    let library = project::load_library(session.path("bug/materials.ron")).unwrap();
    let scenario = project::load_scenario(session.path("bug/scenarios/wall.ron")).unwrap();
    assert!(library.materials.len() == 1 && scenario.missing_materials(&library).is_empty());
}

#[test]
fn a_mesh_that_is_still_being_read_does_not_replace_the_asset_of_the_next_scenario() {
    let mut session = on_walls(&["first", "second"]);
    let mesh = session.path("step.obj");
    fs::write(&mesh, include_str!("../../../tests/frozen/v1/more/step.obj")).unwrap();
    let has_the_mesh = |session: &mut Session| {
        session.wait_until(|session| session.editor().features.files.awaited_file().is_none());
        session.scenario().family().asset.link().is_some()
    };

    // No frame comes between the two, so the mesh cannot have arrived.
    session.send(FileCommand::ReplaceAsset(mesh.clone()));
    session.send(Opening::Path(session.path("scenarios/second.ron")));
    assert!(!has_the_mesh(&mut session));

    session.send(FileCommand::ReplaceAsset(mesh));
    assert!(has_the_mesh(&mut session));
}
