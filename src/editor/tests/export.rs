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
