//! Fitting materials to an asset, and following a mesh that changes.

use super::*;
use crate::editor::shell::WaitingDialog;

#[test]
fn a_change_of_chunk_count_offers_a_fit_that_is_one_undo_step() {
    let mut session = Session::on_new_project();
    let documents = |session: &Session| (session.library().clone(), session.scenario().clone());
    session.wait_for("Stands on its own");
    assert!(!session.shows("Fit to asset"));
    session.click("Asset");
    session.fill("Chunks", "16");
    session.outcome();
    session.wait_until(|session| session.editor().features.verdict.is_current());
    let before = documents(&session);

    session.click("Fit to asset");
    session.wait_for("The asset gets variants");
    assert!(session.shows("Reference") && documents(&session) == before);
    session.click("Apply");
    assert_eq!(session.scenario().family().parts[0].material.name, "Concrete (wall)");
    let (library_before, _) = &before;
    assert_eq!(session.library().by_name("Concrete"), library_before.by_name("Concrete"));

    session.control(Key::Z);
    assert!(documents(&session) == before);
}

#[test]
fn solve_makes_the_asset_stand_under_the_rules_in_force_with_a_variant_that_can_go_out_of_date() {
    let mut session = Session::on_project(|root| {
        let path = root.join("blastlab.ron");
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, text.replace("documented", "o3de")).unwrap();
        std::fs::remove_dir_all(root.join("scenarios")).unwrap();
        std::fs::create_dir(root.join("scenarios")).unwrap();
        let wall = r#"(kind: "scenario", version: 3, duration: 0.2, family: (
            asset: BuiltIn(shape: Wall, size: (4, 0.3, 3), pattern: Voronoi, chunks: 60),
            parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)]))"#;
        std::fs::write(root.join("scenarios/wall.ron"), wall).unwrap();
    });
    session.wait_for("Does not stand");
    session.command("solve");
    session.wait_for("The asset of wall stands");
    session.press(Modifiers::NONE, Key::Enter);
    session.wait_for("Stands on its own");

    let is_outdated = |session: &Session| {
        let case = session.editor().preview.case().unwrap();
        let folder = session.editor().workspace.folder();
        !blastlab_core::project::variants::outdated_in(case, &folder).is_empty()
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
    let library = session.library();
    assert_eq!(library.by_name("Concrete (wall)").unwrap().health, 600.0);
}

#[test]
fn a_value_that_may_be_the_users_own_is_refitted_only_on_request() {
    let mut session = Session::on_new_project();
    session.wait_for("Stands on its own");
    session.click("Asset");
    session.fill("Chunks", "16");
    session.outcome();
    session.wait_for("Fit to asset");
    session.click("Fit to asset");
    session.wait_for("The asset gets variants");
    session.click("Apply");

    // A variant of format version 2 has no record of what was fitted.
    let position =
        session.library().materials.iter().position(|material| material.variant.is_some()).unwrap();
    session.harness.state_mut().workspace.edit_library(None, |library| {
        let material = &mut library.materials[position];
        material.force_divider = 12_345.0;
        std::sync::Arc::make_mut(material.variant.as_mut().unwrap()).fitted = None;
    });
    session.fill("Chunks", "30");
    session.outcome();

    session.command("refit all");
    session.wait_for("No values were found");
    assert_eq!(session.library().materials[position].force_divider, 12_345.0);
    session.click("Fit every value…");
    session.wait_for("The materials change wherever");
    session.click("Apply");
    assert_ne!(session.library().materials[position].force_divider, 12_345.0);
}

#[test]
fn enter_does_not_cancel_a_job_and_escape_says_that_it_has() {
    let mut session = Session::on_new_project();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let work = move |_: &blastlab_geometry::Progress| Err(format!("{:?}", released.recv()).into());
    let waiting =
        WaitingDialog::spawn(&egui::Context::default(), "Waiting for ever".to_owned(), work);
    session.harness.state_mut().dialog = Some(Box::new(waiting));
    session.wait_for("Waiting for ever");
    session.press(Modifiers::NONE, Key::Enter);
    assert!(session.editor().dialog.is_some());
    session.press(Modifiers::NONE, Key::Escape);
    session.wait_for("Cancelled: Waiting for ever");
    assert!(session.editor().dialog.is_none());
    drop(release);
}

#[test]
fn renamed_parts_keep_their_materials_or_are_asked_about() {
    /// Three cubes on top of each other.
    fn stack(names: [&str; 3]) -> String {
        let cube = |(level, name): (usize, &str)| {
            let corners = (0..8)
                .map(|bits| format!("v {} {} {}\n", bits >> 2, (bits >> 1 & 1) + level, bits & 1));
            let faces = "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\n\
                         f -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n";
            format!("o {name}\n{}{faces}", String::from_iter(corners))
        };
        names.into_iter().enumerate().map(cube).collect()
    }
    let mut session = Session::on_project(|root| {
        let part = |name: &str, material: &str| {
            format!("(name: {name:?}, material: (name: {material:?}), density: 900)")
        };
        let parts = [part("Wall", "Brick"), part("Door", "Wood"), part("Pane", "Glass")].join(",");
        let asset = "Mesh(file: \"../stack.obj\", fracture: (pattern: Voronoi, chunks: 6))";
        let family = format!("(asset: {asset}, parts: [{parts}])");
        let text = format!("(kind: \"scenario\", version: 2, duration: 0.1, family: {family})");
        std::fs::write(root.join("scenarios/wall.ron"), text).unwrap();
        std::fs::write(root.join("stack.obj"), stack(["Wall", "Door", "Window"])).unwrap();
    });
    let materials = |session: &Session| {
        let parts = session.scenario().family().parts_by_id();
        Vec::from_iter(parts.into_iter().map(|part| part.material.name))
    };
    session.wait_for("Pane is now called Window and stays Glass");
    assert_eq!(materials(&session), ["Brick", "Wood", "Glass"]);

    std::fs::write(session.path("stack.obj"), stack(["Wall", "Skylight", "Hatch"])).unwrap();
    session.wait_for("Which part is which?");
    assert!(!session.shows("Apply"));
    session.click("Not now");
    session.click("Say which is which…");
    session.menu("Former part of Skylight", "was Window, of Glass");
    session.menu("Former part of Hatch", "was Door, of Wood");
    session.click("Apply");
    assert_eq!(materials(&session), ["Brick", "Glass", "Wood"]);
    session.outcome();
}
