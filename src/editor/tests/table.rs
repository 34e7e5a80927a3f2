//! The Table page.

use super::*;

#[test]
fn rows_are_sorted_edited_together_copied_and_pasted() {
    let mut session = Session::on_new_project();
    let before = session.library().clone();
    let health = |session: &Session, name: &str| session.library().by_name(name).unwrap().health;
    session.click("Table");
    session.click("Sort by Name");
    let top =
        |session: &Session, name: &str| session.node(&format!("Health of {name}")).rect().top();
    assert!(top(&session, "Brick") < top(&session, "Glass"));

    session.click("Stone");
    session.node("Brick").click_modifiers(Modifiers::COMMAND);
    session.settle();
    session.fill("Health of Stone", "77");
    assert_eq!(
        ["Stone", "Brick", "Glass"].map(|name| health(&session, name) == 77.0),
        [true, true, false]
    );

    session.harness.event(egui::Event::Copy);
    session.harness.step();
    let [egui::OutputCommand::CopyText(text)] =
        &session.harness.output().platform_output.commands[..]
    else {
        panic!()
    };
    assert_eq!(text.lines().count(), 3);
    let text = text.replace("\t77\t", "\t1 234,5\t") + "\t=Ice\t9\t\t\t\t\t\n";
    session.harness.event(egui::Event::Paste(text));
    session.settle();
    assert!(
        session.shows("Make 3 changes")
            && session.shows("77 → 1234.5")
            && health(&session, "Stone") == 77.0
    );
    session.click("Import");
    assert_eq!(["Brick", "=Ice"].map(|name| health(&session, name)), [1234.5, 9.0]);

    session.control(Key::Z);
    session.control(Key::Z);
    assert_eq!(*session.library(), before);
}
