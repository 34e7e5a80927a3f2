//! Exporting the asset.

use super::*;

#[test]
fn an_asset_is_exported_again_with_one_key_and_other_work_is_asked_about() {
    let mut session = Session::on_new_project();
    session.outcome();
    session.control(Key::E);
    session.click("Choose where…");
    session.give_path("game");
    session.wait_for("Exported to");
    let first = std::fs::read(session.path("game.glb")).unwrap();

    std::fs::remove_file(session.path("game.glb")).unwrap();
    session.control(Key::E);
    session.wait_until(|session| session.path("game.glb").exists());
    assert!(std::fs::read(session.path("game.glb")).unwrap() == first);

    std::fs::write(session.path("game.glb"), "an artist's").unwrap();
    session.control(Key::E);
    session.wait_for("replaces other work");
    session.press(Modifiers::NONE, Key::Enter);
    assert_eq!(std::fs::read(session.path("game.glb")).unwrap(), b"an artist's");
    session.control(Key::E);
    session.wait_for("Replace it");
    session.click("Replace it");
    assert!(std::fs::read(session.path("game.glb")).unwrap() == first);
}

#[test]
fn the_dialog_bakes_a_run_as_bones_and_exports_into_a_godot_project() {
    let mut session = Session::on_project(|root| {
        std::fs::create_dir(root.join("game")).unwrap();
        std::fs::write(root.join("game/project.godot"), "").unwrap();
    });
    session.outcome();
    session.control(Key::E);
    for control in [
        "Bake the run as an animation",
        "Bake as",
        "Bones",
        "List the breaks in a file beside it",
        "Include the intact mesh",
        "Choose where…",
    ] {
        session.click(control);
    }
    session.give_path("run");
    session.wait_for("Exported to");
    let file = gltf::Gltf::open(session.path("run.glb")).unwrap();
    assert_eq!((file.skins().len(), file.animations().len(), file.meshes().len()), (1, 1, 2));
    assert!(session.path("run.events.json").is_file());

    session.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    for control in ["Format", "Into a Godot project", "Choose where…"] {
        session.click(control);
    }
    session.give_path("game");
    session.wait_for("Jolt");
    session.click("Write");
    assert!(session.path("game/destructibles/wall.tscn").is_file());
}
