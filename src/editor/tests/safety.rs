//! Nothing is lost: to a crash, to someone else's save, or to any sequence of commands.

use std::fs;

use blastlab_core::{
    document::{Action, Expectation, Force, Wind},
    material::{Property, RuleSet},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::editor::{
    author::{
        configuration::ConfigurationCommand,
        files::recovery::Recovery,
        library::LibraryCommand,
        scenario::{ScenarioCommand, Selection},
    },
    workspace::{Consent, Gesture},
};

const LIBRARY: &str = "libraries/starter.ron";

fn change_on_disk(session: &Session, health: &str) {
    let mut library = project::load_library(session.path(LIBRARY)).unwrap();
    library.materials[0].health = health.parse().unwrap();
    project::save_library(session.path(LIBRARY), &library).unwrap();
}

#[test]
fn unsaved_edits_come_back_after_a_crash_and_only_once() {
    let mut session = Session::on_project(|root| fs::create_dir(root.join(".drafts")).unwrap());
    session.fill("Health", "4321");
    session.fill("Duration", "1.25");
    let holds_both = |file: fs::DirEntry| {
        fs::read_to_string(file.path())
            .is_ok_and(|text| text.contains("4321") && text.contains("duration: 1.25"))
    };
    session.wait_until(|session| {
        fs::read_dir(session.path(".drafts")).unwrap().flatten().any(holds_both)
    });

    let offered = Recovery::start(&session.path(".drafts")).unwrap().abandoned_drafts();
    assert!(offered.is_empty(), "its editor still runs");

    let Session { harness, folder } = session;
    drop(harness);
    let mut session = Session::start_in(folder);
    session.click("Restore");
    assert_eq!((session.selected().health, session.scenario().duration), (4321.0, 1.25));
    session.control(Key::S);
    assert_eq!(project::load_scenario(session.path("scenarios/wall.ron")).unwrap().duration, 1.25);
    session.wait_until(|session| {
        !fs::read_dir(session.path(".drafts")).unwrap().flatten().any(holds_both)
    });
    let Session { harness, folder } = session;
    drop(harness);
    assert!(Session::start_in(folder).editor().dialog.is_none());
}

#[test]
fn a_file_changed_by_someone_else_reloads_or_asks() {
    let mut session = Session::on_new_project();
    let first_health = |session: &Session| session.library().materials[0].health;
    change_on_disk(&session, "11");
    session.wait_for("Reloaded starter");
    assert_eq!(first_health(&session), 11.0);

    session.fill("Health", "42");
    change_on_disk(&session, "222");
    session.wait_for("while you were editing");
    session.click("Keep my edits");
    session.control(Key::S);
    session.click("Cancel");
    assert_eq!(
        (
            project::load_library(session.path(LIBRARY)).unwrap().materials[0].health,
            session.selected().health
        ),
        (222.0, 42.0)
    );

    change_on_disk(&session, "3333");
    session.wait_for("while you were editing");
    session.click("Reload and lose them");
    assert!(first_health(&session) == 3333.0 && !session.editor().workspace.has_edits());

    fs::write(session.path(LIBRARY), "(\n<<<<<<< ours\n").unwrap();
    session.wait_for("merge-conflict marker");
    assert_eq!(first_health(&session), 3333.0);
}

#[test]
fn a_reload_loses_only_the_edits_that_it_asked_about() {
    let mut session = Session::on_new_project();
    session.fill("Health", "42");
    session.fill("Duration", "1.25");
    change_on_disk(&session, "222");
    session.wait_for("while you were editing");
    session.click("Keep my edits");
    let wall = session.path("scenarios/wall.ron");
    fs::write(&wall, fs::read_to_string(&wall).unwrap().replace("duration: 3.0", "duration: 2.25"))
        .unwrap();
    session.wait_for("while you were editing");
    session.click("Reload and lose them");
    assert_eq!((session.selected().health, session.scenario().duration), (42.0, 2.25));
}

#[test]
fn the_drafts_of_two_editors_are_both_offered() {
    let mut session = Session::on_project(|root| fs::create_dir(root.join(".drafts")).unwrap());
    for health in ["4321", "8765"] {
        session.fill("Health", health);
        let holds_health = |file: fs::DirEntry| {
            fs::read_to_string(file.path()).is_ok_and(|text| text.contains(health))
        };
        session.wait_until(|session| {
            fs::read_dir(session.path(".drafts")).unwrap().flatten().any(holds_health)
        });
        let Session { harness, folder } = session;
        drop(harness);
        session = Session::start_in(folder);
        session.click("Ask next time");
    }
    session.command("bring back");
    assert_eq!(session.harness.query_all_by_label("Restore").count(), 2);
    session.click("Discard");
    session.click("Restore");
    assert_eq!(session.selected().health, 8765.0);
}

#[test]
fn overwrite_covers_only_the_file_that_was_named() {
    let mut session = Session::on_new_project();
    session.fill("Health", "42");
    session.fill("Duration", "1.25");
    change_on_disk(&session, "222");
    session.wait_for("while you were editing");
    session.click("Keep my edits");
    session.control(Key::S);
    let wall = session.path("scenarios/wall.ron");
    fs::write(&wall, fs::read_to_string(&wall).unwrap().replace("duration: 3.0", "duration: 2.25"))
        .unwrap();
    session.click("Overwrite");
    assert!(session.shows("wall.ron") && project::load_scenario(&wall).unwrap().duration == 2.25);
}

#[test]
fn a_save_writes_no_document_until_it_can_write_all_of_them() {
    let mut session = Session::on_new_project();
    let mut permissions = fs::metadata(session.path(LIBRARY)).unwrap().permissions();
    let writable = permissions.clone();
    permissions.set_readonly(true);
    fs::set_permissions(session.path(LIBRARY), permissions).unwrap();
    fs::remove_dir_all(session.path("scenarios")).unwrap();
    session.wait_for("The scenario has unsaved changes");
    session.fill("Health", "42");
    session.control(Key::S);
    assert!(session.shows("read-only") && !session.path("scenarios").exists());
    session.click("OK");

    fs::set_permissions(session.path(LIBRARY), writable).unwrap();
    session.control(Key::S);
    assert!(
        session.path("scenarios/wall.ron").is_file() && !session.editor().workspace.has_edits()
    );
}

#[test]
fn a_save_keeps_the_comments_and_first_lists_the_scenarios_that_it_would_lose() {
    let by_name = r#"(kind: "scenario", version: 1, duration: 0.1, family: (
        asset: BuiltIn(shape: Wall, size: (1, 1, 1), chunks: 2),
        parts: [(name: "Wall", material: (name: "Brick"), density: 900)]))"#;
    let mut session = Session::on_project(|root| {
        fs::write(root.join("scenarios/wall.ron"), by_name).unwrap();
        fs::write(root.join("scenarios/yard.ron"), by_name).unwrap();
        let library = fs::read_to_string(root.join(LIBRARY)).unwrap();
        fs::write(root.join(LIBRARY), format!("// Ours\n{library}")).unwrap();
    });
    session.press(Modifiers::NONE, Key::F2);
    session.enter("Clay");
    assert!(session.editor().preview.missing_materials().is_empty());
    session.control(Key::S);
    assert!(session.shows("yard.ron knows \"Clay\" only as \"Brick\""));
    session.click("Save anyway");
    let saved = fs::read_to_string(session.path(LIBRARY)).unwrap();
    assert!(saved.starts_with("// Ours") && saved.contains("Clay"));
}

#[test]
fn the_user_is_told_when_no_copy_of_edits_can_be_kept() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".drafts"), "not a folder").unwrap();
    assert!(Session::start(folder, None).shows("No copy of your edits can be kept"));
}

#[test]
fn a_panic_in_a_job_is_reported_and_the_documents_can_be_saved() {
    let mut session = Session::on_new_project();
    session.fill("Health", "42");
    session.click("Check");
    session.harness.state_mut().features.compare.start_panicking_job("on purpose");
    session.wait_for("a fault of its own (on purpose)");
    session.control(Key::S);
    assert!(fs::read_to_string(session.path(LIBRARY)).unwrap().contains("health: 42.0"));
}

/// Any of the commands that edit documents, with arguments that may be out of range or not finite.
/// Also returns whether the command is to be part of a gesture.
fn random_command(random: &mut Pcg64) -> (Command, bool) {
    let index = random.random_range(0..20);
    let number = random.random_range(0.0..9.0);
    let gale = Force::new(
        number,
        Action::Wind(Wind { direction: glam::DVec3::X, speed: number, duration: 1.0 }),
    );
    let health = if index == 3 { f32::NAN } else { number as f32 };
    let commands: [Command; _] = [
        LibraryCommand::Select(index).into(),
        LibraryCommand::Add.into(),
        LibraryCommand::Duplicate.into(),
        LibraryCommand::Delete(Consent::Given).into(),
        LibraryCommand::Move { from: index, to: number as usize }.into(),
        LibraryCommand::SetValues {
            materials: vec![index, 0],
            values: vec![(Property::Health, health)],
        }
        .into(),
        ScenarioCommand::AssignSelected.into(),
        ScenarioCommand::Strike(gale.clone()).into(),
        ScenarioCommand::SetForce(index % 3, gale).into(),
        ScenarioCommand::Repeat { force: index % 3, copies: 2, interval: number }.into(),
        ScenarioCommand::AddExpectation(Expectation::NoDamage { hit: "Projectile".to_owned() })
            .into(),
        ScenarioCommand::Select(Some(Selection::Force(index % 4))).into(),
        ScenarioCommand::RemoveSelected.into(),
        ScenarioCommand::SetSeed(index as u64).into(),
        ConfigurationCommand::SetIterations(index as u32).into(),
        ConfigurationCommand::SetRules(RuleSet::ALL[index % 2]).into(),
        Command::Undo,
        Command::Redo,
    ];
    let is_in_a_gesture = random.random_bool(0.4);
    (commands[random.random_range(0..commands.len())].clone(), is_in_a_gesture)
}

#[test]
fn undo_takes_back_any_sequence_of_commands_and_redo_repeats_it() {
    let mut session = Session::on_new_project();
    let window = session.harness.ctx.clone();
    let editor = session.harness.state_mut();
    let documents = |Editor { workspace, .. }: &Editor| {
        (
            workspace.library.content.clone(),
            workspace.scenario.content.clone(),
            workspace.configuration.content.clone(),
        )
    };
    let repeat = |editor: &mut Editor, command: Command, times: usize| {
        for _ in 0..times {
            editor.execute(&window, command.clone(), None);
        }
    };
    for seed in 0..40 {
        let before = documents(editor);
        let mut random = Pcg64::seed_from_u64(seed);
        for _ in 0..60 {
            let (command, is_in_a_gesture) = random_command(&mut random);
            editor.execute(&window, command, is_in_a_gesture.then_some(Gesture(seed)));
        }

        let after = documents(editor);
        let mut steps = 0;
        while editor.workspace.undo_name().is_some() {
            editor.execute(&window, Command::Undo, None);
            steps += 1;
        }
        assert_eq!(documents(editor), before, "seed {seed}");
        repeat(editor, Command::Redo, steps);
        assert_eq!(documents(editor), after, "seed {seed}");
        repeat(editor, Command::Undo, steps);
    }
}
