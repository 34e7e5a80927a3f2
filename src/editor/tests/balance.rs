//! The Balance page, from a typed target to the run of a cell.

use super::*;

#[test]
fn a_typed_target_is_solved_for_and_its_cell_plays_that_many_hits() {
    let mut session = Session::on_new_project();
    session.fill("Filter materials", "Wood");
    session.control(Key::Num5);
    session.wait_for("Wood against Rocket: 1");
    assert!(session.shows("Wood against Pistol: never"));

    session.fill("Target of Wood against Grenade", "3");
    session.wait_for("Targets met: 0 of 1");
    session.click("Solve");
    session.wait_for("These values meet every target");
    session.click("Apply");
    session.wait_for("Targets met: 1 of 1");

    session.control(Key::S);
    session.click("Wood against Grenade: 3");
    assert!(session.outcome().mass_loose > 0.0);
    let run = session.run();
    let first_loose = run.history.iter().find(|totals| totals.mass_loose > 0.0).unwrap().time;
    let forces = &session.scenario().forces;
    assert!(forces.len() == 3 && first_loose >= forces[2].time, "{first_loose}");
}
