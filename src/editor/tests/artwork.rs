//! An artist's mesh: its import settings, its cuts and its textures.

use blastlab_geometry::{PartCut, test_support::models};

use super::*;

#[test]
fn a_building_is_hollowed_cut_by_part_and_given_two_levels_and_all_of_it_is_saved() {
    let mut session = Session::on_project(|folder| {
        let parts = [
            ("House", models::cuboid([0.0; 3], [6.0, 4.0, 3.0])),
            ("Porch", models::cuboid([6.0, 0.0, 0.0], [7.0, 1.0, 0.3])),
        ];
        std::fs::write(folder.join("home.obj"), models::obj(&parts)).unwrap();
    });
    session.control(Key::I);
    session.give_path("home.obj");
    session.wait_for("make it hollow");
    session.click("Hollow");
    session.wait_until(|session| {
        session.editor().preview.current().is_some_and(|run| run.asset.volume() < 30.0)
    });
    session.click("Levels");
    session.click("Two: large and small");
    session.wait_for("Depth of the chunks");
    session.node("Cut of Porch").scroll_to_me();
    session.harness.run_steps(30);
    session.click("Cut of Porch");
    session.node("Unbreakable").scroll_to_me();
    session.harness.run_steps(30);
    session.click("Unbreakable");

    session.control(Key::S);
    session.give_path("scenarios/home.ron");
    let saved = blastlab_core::project::load_scenario(session.path("scenarios/home.ron")).unwrap();
    let mesh = saved.family().asset.mesh_asset().unwrap();
    assert_eq!(
        (mesh.import.hollow, mesh.fracture.levels, mesh.fracture.parts["Porch"]),
        (Some(0.2), 2, PartCut::Unbreakable)
    );
}

#[test]
fn a_missing_texture_is_located_undone_and_saved_as_a_relative_link() {
    let mut session = Session::on_project(|folder| {
        let cube = models::obj(&[("Crate", models::cuboid([0.0; 3], [1.0; 3]))]);
        std::fs::write(folder.join("crate.obj"), format!("mtllib crate.mtl\nusemtl Paint\n{cube}"))
            .unwrap();
        std::fs::write(folder.join("crate.mtl"), "newmtl Paint\nmap_Kd D:\\old\\paint.png\n")
            .unwrap();
        std::fs::create_dir(folder.join("art")).unwrap();
        image::RgbImage::new(2, 2).save(folder.join("art/new paint.png")).unwrap();
    });
    let is_painted = |session: &Session| {
        session.editor().preview.current().is_some_and(|run| run.asset.looks[1].color_map.is_some())
    };
    session.control(Key::I);
    session.give_path("crate.obj");
    session.wait_for("No image for paint.png");
    session.click("Locate…");
    session.give_path("art/new paint.png");
    session.wait_until(is_painted);
    assert!(!session.shows("No image for"));

    session.control(Key::Z);
    session.wait_for("No image for paint.png");
    session.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    session.wait_until(is_painted);

    session.control(Key::S);
    session.give_path("scenarios/crate.ron");
    let path = session.path("scenarios/crate.ron");
    assert!(std::fs::read_to_string(&path).unwrap().contains(r#""../art/new paint.png""#));
    let saved = blastlab_core::project::load_scenario(path).unwrap();
    assert!(
        saved.family().asset.mesh_asset().unwrap().mesh().unwrap().looks[1].color_map.is_some()
    );
}
