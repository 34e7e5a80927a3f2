use super::*;
use crate::editor::{Prompt, Waiting};

#[test]
fn a_change_of_chunk_count_offers_a_fit_that_is_one_undo_step() {
    let mut session = Session::on_new_project();
    let documents =
        |it: &Session| (it.editor().workspace.library.content.clone(), it.scenario().clone());
    session.wait_for("Stands on its own");
    assert!(!session.shows("Fit to asset"));
    session.click("Asset");
    session.fill("Chunks", "16");
    session.outcome();
    session.wait_until(|it| it.editor().studies.verdict.is_current());
    let before = documents(&session);

    session.click("Fit to asset");
    session.wait_for("The asset gets variants");
    assert!(session.shows("Reference") && documents(&session) == before);
    session.click("Apply");
    assert_eq!(session.scenario().family.parts[0].material.name, "Concrete (wall)");
    let library = documents(&session).0;
    assert_eq!(library.by_name("Concrete"), before.0.by_name("Concrete"));

    session.control(Key::Z);
    assert!(documents(&session) == before);
}

#[test]
fn a_preset_arrives_fitted_to_the_rules_in_force_and_goes_out_of_date_with_the_asset() {
    let mut session = Session::on_project(|root| {
        let path = root.join("blastlab.ron");
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, text.replace("documented", "o3de")).unwrap();
    });
    session.wait_for("Does not stand");
    // The list has a Brick too.
    session.fill("Filter materials", "Concrete");
    session.menu("Add material", "Brick");
    session.wait_for("Added Brick (wall)");
    session.click("Put on the asset");
    session.wait_for("Stands on its own");
    assert_eq!(session.scenario().family.parts[0].density, 1900.0);

    let is_outdated = |it: &Session| {
        let (case, folder) =
            (it.editor().preview.case.as_ref().unwrap(), it.editor().workspace.folder());
        !crate::variants::outdated_in(case, &folder).is_empty()
    };
    assert!(!is_outdated(&session));
    session.click("Asset");
    session.fill("Chunks", "30");
    session.outcome();
    assert!(is_outdated(&session));
    session.fill("Health", "600");
    session.outcome();
    session.command("refit all");
    session.wait_for("Health stays 600, as you set it");
    assert!(is_outdated(&session));
    session.click("Apply");
    session.outcome();
    assert!(!is_outdated(&session));
    let library = &session.editor().workspace.library.content;
    assert_eq!(library.by_name("Brick (wall)").unwrap().health, 600.0);
}

#[test]
fn enter_does_not_cancel_a_job_and_escape_says_that_it_has() {
    let mut session = Session::on_new_project();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let work = move |_: &crate::progress::Progress| Err(format!("{:?}", released.recv()));
    let waiting = Waiting::spawn(&egui::Context::default(), "Waiting for ever".to_owned(), work);
    session.harness.state_mut().prompt = Some(Prompt::Waiting(waiting));
    session.wait_for("Waiting for ever");
    session.press(Modifiers::NONE, Key::Enter);
    assert!(session.editor().prompt.is_some());
    session.press(Modifiers::NONE, Key::Escape);
    session.wait_for("Cancelled: Waiting for ever");
    assert!(session.editor().prompt.is_none());
    drop(release);
}
