//! The Tune page, from a typed target to the run of a cell.

use std::fs;

use super::*;

/// Starts on the Tune page of a project whose only scenario is a small concrete wall.
fn on_a_small_wall() -> Session {
    let mut session = Session::on_project(|root| {
        fs::remove_dir_all(root.join("scenarios")).unwrap();
        fs::create_dir(root.join("scenarios")).unwrap();
        let wall = r#"(kind: "scenario", version: 3, duration: 0.2, family: (
            asset: BuiltIn(shape: Wall, size: (1.5, 0.2, 1), pattern: Voronoi, chunks: 24),
            parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)]))"#;
        fs::write(root.join("scenarios/wall.ron"), wall).unwrap();
    });
    session.control(Key::Num3);
    session.fill("Filter materials", "Wood");
    session.wait_for("Wood against Rocket: 1");
    session
}

#[test]
fn a_typed_target_is_solved_for_and_its_cell_plays_that_many_hits() {
    let mut session = on_a_small_wall();
    assert!(session.shows("Wood against Pistol: never"));

    session.fill("Target of Wood against Rifle", "3");
    session.wait_for("Targets met: 0 of 1");
    session.click("Solve");
    session.wait_for("These values keep every goal");
    session.click("Apply");
    session.wait_for("Targets met: 1 of 1");

    session.control(Key::S);
    session.wait_for("Targets met: 1 of 1");
    session.click("Wood against Rifle: 3");
    assert!(session.outcome().mass_loose > 0.0);
    let run = session.run();
    let first_loose = run.history.iter().find(|totals| totals.mass_loose > 0.0).unwrap().time;
    let forces = &session.scenario().forces;
    assert!(forces.len() == 3 && first_loose >= forces[2].time - 1e-9, "{first_loose}");
    session.wait_for("Targets met: 1 of 1");
}

#[test]
fn targets_have_undo_are_saved_and_follow_a_weapon_or_a_material_that_goes() {
    use crate::editor::{
        author::library::LibraryCommand, tune::weapons::WeaponCommand, workspace::Consent,
    };

    let mut session = on_a_small_wall();
    let targets = |session: &Session| {
        let list = &session.editor().workspace.configuration.content.targets.list;
        Vec::from_iter(list.iter().map(|target| format!("{} {}", target.weapon, target.hits)))
    };
    session.fill("Target of Wood against Rifle", "2-4");
    session.fill("Target of Wood against Rifle", "2.5");
    session.fill("Target of Wood against Pistol", "never");
    assert_eq!(targets(&session), ["Rifle 2 to 4", "Pistol never"]);
    session.control(Key::Z);
    session.send(WeaponCommand::Rename(2, "Carbine".to_owned()));
    session.control(Key::S);

    let mut session = session.restart();
    assert_eq!(targets(&session), ["Carbine 2 to 4"]);
    let wood = session.names().iter().position(|&name| name == "Wood").unwrap();
    session.send(LibraryCommand::Select(wood));
    session.send(LibraryCommand::Delete(Consent::Given));
    assert!(targets(&session).is_empty());
    session.control(Key::Z);
    assert_eq!(targets(&session), ["Carbine 2 to 4"]);
}
