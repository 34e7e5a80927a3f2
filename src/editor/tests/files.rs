//! Opening, saving and closing, and the questions that come with them.

use std::fs;

use super::*;

#[test]
fn a_new_library_is_saved_by_typed_path_and_comes_back_from_recent() {
    let mut session = Session::on_samples();
    session.menu("File", "New library");
    session.fill("Health", "77");
    session.control(Key::S);
    session.give_path("mine");
    assert_eq!(project::load_library(session.path("mine.ron")).unwrap().materials[0].health, 77.0);

    session.menu("File", "Open the samples");
    assert_eq!(session.selected().name, "Concrete");
    session.click("File");
    session.harness.get_by_label_contains("Recent").click();
    session.settle();
    session.click(&session.path("mine.ron").display().to_string());
    assert_eq!(session.selected().health, 77.0);
}

#[test]
fn work_is_not_lost_without_a_question() {
    let mut session = Session::on_new_project();
    let on_disk = |session: &Session| {
        let library = project::load_library(session.path("libraries/starter.ron")).unwrap();
        library.by_name("Concrete").unwrap().health
    };
    session.fill("Health", "42");
    session.fill("Duration", "2");
    session.control(Key::N);
    assert!(session.shows("unsaved changes to the library “starter”"));
    assert!(session.shows("Save also writes your changes to the scenario “wall”"));
    session.click("Cancel");
    assert_eq!(session.selected().health, 42.0);

    session.control(Key::N);
    session.click("Save");
    assert_eq!((session.names(), on_disk(&session)), (vec!["Material"], 42.0));

    session.click("Go back");
    session.fill("Health", "43");
    session.control(Key::N);
    session.click("Discard");
    assert_eq!((session.names(), on_disk(&session)), (vec!["Material"], 42.0));
}

#[test]
fn closing_the_window_asks_first() {
    let mut session = Session::on_new_project();
    session.click("Asset");
    session.fill("Seed", "9");
    let window = session.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    window.events.push(egui::ViewportEvent::Close);
    session.harness.step();
    let commands = &session.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));

    session.settle();
    session.click("Save");
    assert!(session.editor().features.files.may_close());
    assert_eq!(project::load_scenario(session.path("scenarios/wall.ron")).unwrap().seed, 9);
}

#[test]
fn a_failed_open_names_the_line_and_changes_nothing() {
    let mut session = Session::on_new_project();
    fs::write(
        session.path("bad.ron"),
        "(\nkind: \"library\", version: 1,\nmaterials: [(helth: 1)])",
    )
    .unwrap();
    session.fill("Health", "42");
    session.control(Key::O);
    session.give_path("bad.ron");
    assert!(session.shows("bad.ron, line 3") && session.shows("did you mean `health`"));
    session.click("OK");
    assert_eq!(session.selected().health, 42.0);
    assert!(session.editor().workspace.undo_name().is_some());
}

#[test]
fn a_failed_save_keeps_the_edits_and_the_window() {
    let mut session = Session::on_new_project();
    fs::remove_dir_all(session.path("libraries")).unwrap();
    fs::write(session.path("libraries"), "a file in the folder's place").unwrap();
    session.fill("Health", "42");
    session.control(Key::Q);
    session.click("Save");
    assert!(session.shows("Cannot be made") && !session.editor().features.files.may_close());
    assert!(session.editor().workspace.has_edits());
}

#[test]
fn save_as_asks_before_it_replaces_a_file() {
    let mut session = Session::on_new_project();
    fs::write(session.path("taken.ron"), "precious").unwrap();
    session.menu("File", "Save library as…");
    session.give_path("taken");
    assert_eq!(fs::read_to_string(session.path("taken.ron")).unwrap(), "precious");
    session.click("Replace");
    assert!(project::load_library(session.path("taken.ron")).is_ok());
}

#[test]
fn an_o3de_library_is_previewed_and_saved_in_place() {
    let mut session = Session::on_project(|root| {
        let library = blastlab_core::material::Library::new(vec![Material::new("Soft")]);
        project::save_library(root.join("game.blastmaterial"), &library).unwrap();
    });
    session.control(Key::O);
    session.give_path("game.blastmaterial");
    assert!(session.shows("the selected Soft stands in"));
    assert!(session.outcome().percent_broken() > 90.0);

    session.fill("Health", "5");
    session.control(Key::S);
    assert_eq!(
        project::load_library(session.path("game.blastmaterial")).unwrap().materials[0].health,
        5.0
    );
}

#[test]
fn edited_samples_are_saved_as_a_project() {
    let mut session = Session::on_samples();
    session.fill("Health", "42");
    session.click("Asset");
    session.fill("Chunks", "50");
    session.control(Key::S);
    session.give_path("");
    assert!(session.editor().dialog.is_none() && !session.editor().workspace.has_edits());

    let mut session = session.restart();
    session.outcome();
    assert_eq!(session.selected().health, 42.0);
    assert!(session.shows("Chunks 50 "));
}

#[test]
fn a_save_does_not_replace_someone_elses_change_unasked() {
    let mut session = Session::on_new_project();
    let file = session.path("libraries/starter.ron");
    let theirs = fs::read_to_string(&file).unwrap().replace("Steel", "Iron");
    session.fill("Health", "42");
    fs::write(&file, &theirs).unwrap();
    session.wait_for("while you were editing");
    session.click("Keep my edits");
    session.control(Key::S);
    session.click("Cancel");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);

    session.control(Key::S);
    session.click("Overwrite");
    assert_eq!(project::load_library(&file).unwrap().by_name("Concrete").unwrap().health, 42.0);
    session.fill("Health", "43");
    session.control(Key::S);
    assert!(!session.editor().workspace.has_edits());
}

#[test]
fn a_mistyped_path_can_be_corrected() {
    let mut session = Session::on_new_project();
    session.control(Key::O);
    session.give_path("scenarios/tower");
    assert!(session.shows("There is no such file"));
    session.enter(".ron");
    assert_eq!(session.editor().workspace.scenario.name, "tower");
}
