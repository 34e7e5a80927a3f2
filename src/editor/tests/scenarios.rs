//! The project's list of scenarios, and the ways of bringing in a file.

use blastlab_core::material::Reference;

use super::*;

const MENU: &str = "Add, rename or delete scenarios";

fn listed(session: &Session, project: &str) -> Vec<String> {
    let files = ProjectFolder::at(&session.path(project)).scenarios().files;
    files.iter().map(|file| file.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}

#[test]
fn an_empty_project_gets_scenarios_that_are_duplicated_renamed_and_deleted() {
    let mut session = Session::on_samples();
    session.menu("File", "New empty project…");
    session.give_path("game");
    assert!(listed(&session, "game").is_empty() && session.names().contains(&"Concrete"));

    session.add_scenario("gate");
    session.fill("Chunks", "30");
    session.menu(MENU, "Duplicate the scenario…");
    session.enter("");
    let chunks = |session: &Session, name: &str| {
        let scenario = project::load_scenario(session.path(&format!("game/scenarios/{name}.ron")));
        scenario.unwrap().family().asset.wanted_chunks()
    };
    assert_eq!([chunks(&session, "gate"), chunks(&session, "gate-2")], [Some(400), Some(30)]);

    for (name, complaint) in
        [("gate", "already"), ("../gate", "cannot begin with a dot"), ("NUL", "Windows")]
    {
        session.menu(MENU, "Rename the scenario…");
        session.enter(name);
        assert!(session.shows(complaint), "{name}");
        session.click("Cancel");
    }
    session.fill("Chunks", "40");
    session.menu(MENU, "Rename the scenario…");
    session.enter("tor 1.5");
    session.control(Key::S);
    assert_eq!(
        (listed(&session, "game"), chunks(&session, "tor 1.5")),
        (vec!["gate".into(), "tor 1.5".into()], Some(40))
    );

    session.menu(MENU, "Delete the scenario…");
    session.click("Keep it");
    assert_eq!(listed(&session, "game").len(), 2);
    session.menu(MENU, "Delete the scenario…");
    session.click("Delete");
    assert_eq!(listed(&session, "game"), ["gate"]);
    assert_eq!(session.editor().workspace.scenario.name, "gate");
}

#[test]
fn variants_follow_a_scenario_that_is_renamed() {
    let mut session = Session::on_project(|root| {
        let file = root.join("libraries/starter.ron");
        let mut library = project::load_library(&file).unwrap();
        let like =
            Reference::Scenario { file: "scenarios/wall.ron".into(), rules: RuleSet::Documented };

        let variant = blastlab_core::material::Variant {
            parent: library.materials[1].id,
            scenario: "wall".to_owned(),
            rules: RuleSet::Documented,
            like,
            parent_digest: Default::default(),
            asset_digest: Default::default(),
            reference_digest: None,
            fitted: None,
            basis: None,
        };
        library.materials[0].variant = Some(variant.into());
        project::save_library(&file, &library).unwrap();
    });
    session.menu(MENU, "Rename the scenario…");
    session.enter("rampart");
    let variant = session.editor().workspace.material(0).unwrap().variant.clone().unwrap();
    assert_eq!(variant.scenario, "rampart");
    assert!(
        matches!(&variant.like, Reference::Scenario { file, .. } if file == "scenarios/rampart.ron")
    );
}

#[cfg(unix)]
#[test]
fn a_file_that_was_copied_in_a_file_manager_opens_when_it_is_pasted() {
    let mut session = Session::on_project(|root| {
        std::fs::copy(root.join("scenarios/wall.ron"), root.join("scenarios/my wall.ron")).unwrap();
    });
    let address = format!("copy\nfile://{}\r\n", session.path("scenarios/my%20wall.ron").display());
    for (text, opened) in [("no file at all", "wall"), (&address, "my wall")] {
        session.harness.event(egui::Event::Paste(text.to_owned()));
        session.settle();
        assert_eq!(session.editor().workspace.scenario.name, opened);
    }
}

#[test]
fn a_status_message_goes_by_itself() {
    let mut session = Session::on_new_project();
    session.fill("Health", "900");
    session.control(Key::Z);
    assert!(session.shows("Undone"));
    session.harness.run_steps(105);
    assert!(!session.shows("Undone"));
}
