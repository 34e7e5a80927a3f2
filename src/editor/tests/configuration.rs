//! Tools > Blast Configuration, and the choice of the project's library.

use std::fs;

use blastlab_runtime::Source;

use super::*;

#[test]
fn the_iterations_reach_the_preview_at_once_and_are_saved() {
    let mut session = Session::on_new_project();
    assert!(session.outcome().damage.by(Source::Projectile) > 0.0);
    session.menu("Tools", "Blast Configuration");
    session.fill("Stress solver iterations", "0");
    assert_eq!(session.outcome().damage.by(Source::Projectile), 0.0);
    assert!(session.shows("Impacts do no damage"));

    session.fill("Stress solver iterations", "2");
    session.outcome();
    assert!(session.shows("only roughly") && !session.shows("residual"));
    session.harness.get_by_label_contains("Chunks 80").click();
    session.settle();
    assert!(session.shows("cut short") && session.shows("residual"));
    session.press(Modifiers::NONE, Key::Escape);

    session.fill("Stress solver iterations", "50,000");
    session.fill("Stress solver iterations", "60000");
    session.click("Save project");
    let saved = project::load_configuration(session.path("blastlab.ron")).unwrap();
    assert_eq!(saved.stress_solver_iterations, 50_000);
}

#[test]
fn choosing_another_library_changes_the_list_and_the_preview_and_can_be_undone() {
    let other = r#"(kind: "library", version: 1, materials: [(name: "Concrete", health: 1e9)])"#;
    let mut session =
        Session::on_project(|root| fs::write(root.join("libraries/hard.ron"), other).unwrap());
    let hash = session.hash();
    session.menu("Tools", "Blast Configuration");
    session.click("Choose the library");
    session.give_path("libraries/hard.ron");
    assert_eq!(session.names(), ["Concrete"]);
    assert_eq!(session.outcome().bonds_broken, 0);

    session.control(Key::Z);
    assert_eq!(session.hash(), hash);
    assert!(!session.editor().workspace.has_edits());

    session.fill("Library path", "libraries/hard.ron");
    session.control(Key::S);
    assert_eq!(
        project::load_configuration(session.path("blastlab.ron")).unwrap().library,
        "libraries/hard.ron"
    );
    assert_eq!(session.restart().names(), ["Concrete"]);
}

#[test]
fn a_missing_library_asks_for_its_new_place() {
    let mut session =
        Session::on_project(|root| fs::rename(root.join("libraries"), root.join("moved")).unwrap());
    assert!(session.shows("Where is the project's library?"));
    session.click("Locate…");
    session.give_path("moved/starter.ron");
    assert!(session.outcome().bonds_broken > 0);

    session.control(Key::S);
    let session = session.restart();
    assert!(session.editor().dialog.is_none() && session.names().contains(&"Steel"));
}

#[test]
fn undo_never_puts_one_librarys_materials_into_another() {
    let other = r#"(kind: "library", version: 1, materials: [(name: "Concrete", health: 1e9)])"#;
    let mut session = Session::on_samples();
    fs::write(session.path("hard.ron"), other).unwrap();
    session.fill("Health", "42");
    session.menu("Tools", "Blast Configuration");
    session.click("Choose the library");
    session.give_path("hard.ron");
    session.click("Discard");
    session.fill("Health", "7");
    session.control(Key::S);
    session.give_path("project");
    for _ in 0..3 {
        session.control(Key::Z);
    }
    assert_eq!((session.names(), session.selected().health), (vec!["Concrete"], 1e9));
}
