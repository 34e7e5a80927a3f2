//! The Game logs tab of the Check workspace.

use serde_json::json;

use super::*;

/// The front left corner takes `damage` at 1 s, and as much again at 3 s.
fn write_log(session: &Session, name: &str, damage: f64) {
    let line = |(time, count): (f64, f64)| {
        let cell = |index: usize| {
            let damage = if index == 6 { count * damage } else { 0.0 };
            json!({ "sectionBeamDamage": damage, "sectionCollisionDamage": damage })
        };
        format!("{}\n", json!({ "time": time, "sections": Vec::from_iter((0..27).map(cell)) }))
    };
    std::fs::create_dir_all(session.path(name).parent().unwrap()).unwrap();
    std::fs::write(session.path(name), [(0.0, 0.0), (1.0, 1.0), (3.0, 2.0)].map(line).concat())
        .unwrap();
}

#[test]
fn two_folders_of_logs_are_listed_together_and_a_row_plays() {
    let mut session = Session::on_new_project();
    for (name, damage) in
        [("old/a.jsonl", 100.0), ("old/b.jsonl", 20_000.0), ("new/a.jsonl", 6000.0)]
    {
        write_log(&session, name, damage);
    }
    std::fs::write(session.path("new/bad.json"), "{").unwrap();
    session.click("Check");
    session.click("Game logs");
    session.click("Open a folder…");
    session.give_path("old");
    session.wait_for("old: 2 logs");
    session.click("Compare with a folder…");
    session.give_path("new");
    session.wait_for("Not read: bad.json");
    assert_eq!(session.editor().features.logs.rows(), [(0, 1), (1, 0), (0, 0)]);
    session.click("Sort by Overall damage");
    assert_eq!(session.editor().features.logs.rows(), [(0, 0), (1, 0), (0, 1)]);

    session.click("Log new/a.jsonl");
    session.wait_for("2 impacts");
    session.click("Play the log");
    session.wait_for("Minor, 6k");
}

#[test]
fn a_series_that_is_opened_like_any_file_shows_as_a_log() {
    let mut session = Session::on_new_project();
    write_log(&session, "drive.json", 20_000.0);
    session.control(Key::O);
    session.give_path("drive.json");
    session.wait_for("Severe, 40k");
}

#[test]
fn a_folder_of_logs_that_is_opened_like_any_file_shows_its_logs_even_inside_a_project() {
    let mut session = Session::on_new_project();
    write_log(&session, "monday/a.jsonl", 100.0);
    session.control(Key::O);
    session.give_path("monday");
    session.wait_for("monday: 1 log");

    // The project's own folder has those logs too, and still opens as the project.
    session.control(Key::O);
    session.give_path("");
    assert!(!session.shows("monday: 1 log") && session.shows("3D view"));
}
