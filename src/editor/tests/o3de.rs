//! An O3DE project, edited in place.

use std::fs;

use blastlab_core::{
    document::Configuration,
    material::{Form, Origin, RuleSet},
    project::Savable,
};

use super::*;
use crate::editor::author::files::FileCommand;

/// Starts on an O3DE project with Stone and Oak in a library or, as later engines have it, in single files.
fn o3de_project(form: Form) -> Session {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("Assets")).unwrap();
    let place = if form == Form::WithLibrary { "Assets/Game.blastmaterial" } else { "Assets" };
    Library::new(["Oak", "Stone"].map(Material::new).to_vec())
        .save(&folder.path().join(place))
        .unwrap();
    let mut configuration = Configuration::default();
    configuration.library = if form == Form::WithLibrary { place } else { "" }.to_owned();
    configuration.origin = Some(Origin { form, crlf: false, kept: None });
    configuration.rules = RuleSet::O3de;
    configuration.save(&folder.path().join("default.blastconfiguration")).unwrap();
    fs::write(folder.path().join("Assets/cubes.blast"), formats::two_cubes(false)).unwrap();
    let mut session = Session::start_in(folder);
    session.control(Key::O);
    session.give_path("Assets/cubes.blast");
    session.wait_for("Chunks by depth: 1, 2, 2");
    session
}

#[test]
fn a_project_is_edited_in_place_and_what_would_be_lost_is_asked_about() {
    for (form, file) in [
        (Form::WithLibrary, "Assets/Game.blastmaterial"),
        (Form::IterationsOnly, "Assets/Oak.blastmaterial"),
    ] {
        let mut session = o3de_project(form);
        let read = |session: &Session, name: &str| fs::read_to_string(session.path(name)).unwrap();
        let before = read(&session, file);
        let configuration = read(&session, "default.blastconfiguration");
        assert_eq!(session.names(), ["Oak", "Stone"]);
        session.fill("Health", "4e-8");
        session.control(Key::Comma);
        assert!(session.shows("180 iterations mean 90 sweeps"));
        session.fill("Stress solver iterations", "3");
        assert!(session.shows("a single sweep"));

        session.control(Key::S);
        assert!(session.shows("becomes 0") && read(&session, file) == before);
        session.click("Save anyway");
        session.give_path("cubes");
        assert!(session.path("cubes.ron").is_file(), "the imported asset's scenario is saved too");
        assert_eq!(read(&session, file), before.replacen("\"1.0000000\"", "\"0.0000000\"", 1));
        assert_eq!(
            read(&session, "default.blastconfiguration"),
            configuration.replace("\"180\"", "\"3\"")
        );
    }
}

#[test]
fn an_asset_without_world_bonds_is_offered_anchors_and_runs_under_both_rules() {
    let mut session = o3de_project(Form::WithLibrary);
    session.wait_for("Not anchored");
    assert_eq!(session.outcome().bonds, 1);
    session.click("Anchor it");
    assert_eq!(session.outcome().bonds, 3);

    session.menu("Rules in force", "Compare both rule sets");
    let broken = session
        .finish_batch()
        .iter()
        .map(|entry| (entry.name.clone(), entry.outcome.as_ref().unwrap().end().bonds_broken > 0));
    // Their weight wears the documented anchors through. The engine's anchors take no stress.
    assert_eq!(
        broken.collect::<Vec<_>>(),
        [("documented rules".to_owned(), true), ("o3de rules".to_owned(), false)]
    );
}

#[test]
fn a_change_to_the_settings_beside_the_engines_configuration_is_noticed() {
    let mut session = o3de_project(Form::WithLibrary);
    let file = session.path("default.blastconfiguration");
    let mut theirs = project::load_configuration(&file).unwrap();
    theirs.rules = RuleSet::Documented;
    theirs.save(&file).unwrap();
    session.wait_until(|session| {
        session.editor().workspace.configuration.content.rules == RuleSet::Documented
    });
}

#[test]
fn an_export_to_a_folder_asks_before_it_replaces_materials() {
    let mut session = o3de_project(Form::WithLibrary);
    let exported =
        |session: &Session| project::load_library(session.path("out")).unwrap().materials[0].health;
    session.command("a file each");
    session.give_path("out");
    session.fill("Health", "5");
    session.command("a file each");
    session.give_path("out");
    assert_eq!(exported(&session), 1.0);
    session.click("Replace");
    assert_eq!(exported(&session), 5.0);
}

#[test]
fn edits_to_one_material_of_a_folder_and_changes_to_another_are_both_kept() {
    let mut session = o3de_project(Form::IterationsOnly);
    let healths = |session: &Session| -> Vec<f32> {
        project::load_library(session.path("Assets"))
            .unwrap()
            .materials
            .iter()
            .map(|material| material.health)
            .collect()
    };
    session.fill("Health", "5");
    session.control(Key::D);
    session.enter("Pine");
    let stone = session.path("Assets/Stone.blastmaterial");
    fs::write(&stone, fs::read_to_string(&stone).unwrap().replacen("1.0000000", "77.000000", 1))
        .unwrap();
    for health in ["6", "7", "8"] {
        session.fill("Health", health);
        session.send(FileCommand::SaveEdits {
            overwrite: Vec::new(),
            then: Some(FileCommand::SetTypePaths(true).into()),
        });
        assert!(session.editor().dialog.is_none());
    }
    assert_eq!(healths(&session), [5.0, 8.0, 77.0]);
}
