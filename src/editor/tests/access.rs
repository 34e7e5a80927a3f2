//! Every control has a name for screen readers, and what the mouse does has a menu.

use super::*;

#[test]
fn every_control_on_every_page_has_a_name() {
    const CONTROLS: [Role; 8] = [
        Role::Button,
        Role::CheckBox,
        Role::ComboBox,
        Role::Slider,
        Role::SpinButton,
        Role::TextInput,
        Role::MultilineTextInput,
        Role::ColorWell,
    ];
    let mut session = Session::on_samples();
    let mut seen = 0;
    session.outcome();
    let steps: [&dyn Fn(&mut Session); 11] = [
        &|session| session.click("Projectile at 0.80 s"),
        &|session| session.click("Asset"),
        &|session| session.click("Check"),
        &|session| session.click("Vehicles"),
        &|session| session.click("Variations"),
        &|session| session.click("Game logs"),
        &|session| session.click("Tune"),
        &|session| session.click("Table"),
        &|session| session.click("Preview"),
        &|session| {
            session.command("car-front-left");
            session.outcome();
        },
        &|session| session.control(Key::Comma),
    ];
    for (index, step) in steps.into_iter().enumerate() {
        step(&mut session);
        session.settle();
        for control in session.harness.query_all_by(|node| CONTROLS.contains(&node.role())) {
            let node = control.accesskit_node();
            assert!(
                node.label().is_some_and(|label| label.chars().any(char::is_alphanumeric)),
                "{:?} at {:?} in step {index}",
                node.role(),
                control.rect()
            );
            seen += 1;
        }
    }
    assert!(seen > 300, "{seen}");
}

#[test]
fn a_force_has_a_context_menu() {
    let mut session = Session::on_new_project();
    session.node("Projectile at 0.80 s").click_secondary();
    session.settle();
    session.click("Repeat it a second later");
    assert_eq!(session.scenario().forces.last().unwrap().time, 1.8);
}
