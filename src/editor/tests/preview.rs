//! The run follows the documents, and the timeline and the tools work on it.

use blastlab_core::{document::Action, sim::Simulation};
use blastlab_runtime::Source;

use super::*;
use crate::{
    editor::{author::scenario::Tool, words},
    render::Overlay,
};

fn cursor(session: &Session) -> Tick {
    session.editor().features.timeline.now()
}

#[test]
fn editing_or_swapping_the_material_changes_the_run() {
    let mut session = Session::on_new_project();
    let concrete = session.outcome();
    session.fill("Health", "1500");
    assert!(session.outcome().bonds_broken > concrete.bonds_broken);

    session.click("Steel");
    session.click("Put on the asset");
    assert_eq!(session.outcome().bonds_broken, 0);

    session.click("Asset");
    session.click("Material of Wall");
    session.click("Glass");
    assert!(session.outcome().percent_broken() > 80.0);
}

#[test]
fn the_window_gets_the_same_hash_as_a_run_from_the_saved_files() {
    let mut session = Session::on_new_project();
    session.click("Asset");
    session.fill("Density of Wall", "1800");
    session.fill("Size Z", "2.5");
    session.click("Next seed");
    session.control(Key::S);

    let scenario = project::load_scenario(session.path("scenarios/wall.ron")).unwrap();
    let library = project::load_library(session.path("libraries/starter.ron")).unwrap();
    let mut simulation = Simulation::new(&scenario, &library, &Default::default()).unwrap();
    while !simulation.is_finished() {
        simulation.step();
    }
    assert!((simulation.asset().volume() - 6.0 * 0.25 * 2.5).abs() < 1e-6);
    assert_eq!((scenario.seed, scenario.family().parts[0].density), (2, 1800.0));
    assert_eq!(session.hash(), simulation.hash());
}

#[test]
fn a_hit_is_clicked_edited_retimed_saved_and_removed() {
    let mut session = Session::on_new_project();
    session.add_scenario("mine");
    assert_eq!(session.outcome().bonds_broken, 0);

    session.click("Reset");
    session.press(Modifiers::NONE, Key::Num2);
    session.click("3D view");
    let forces = |session: &Session| session.scenario().forces.clone();
    let Action::ShockWave(wave) = &forces(&session)[0].action else { panic!() };
    // In front of the middle of the wall, which the camera looks at.
    assert!(wave.center.distance(glam::dvec3(0.0, -0.225, 1.4)) < 0.3, "{wave:?}");
    let strong = session.outcome();
    assert!(strong.bonds_broken > 0);

    session.fill("Damage", "3000");
    let weak = session.outcome();
    assert!(weak.damage.by(Source::ShockWave) < strong.damage.by(Source::ShockWave));

    let marker = session.node("Explosion at 0.05 s").rect().center();
    session.drag_and_drop(marker, session.node("Timeline").rect().center());
    assert!((forces(&session)[0].time - 3.0).abs() < 0.05);
    session.fill("Time", "1.5");
    session.outcome();
    let history = &session.run().history;
    assert_eq!(history.iter().position(|totals| totals.mean_health < 1.0), Some(90));

    session.control(Key::S);
    assert_eq!(
        project::load_scenario(session.path("scenarios/mine.ron")).unwrap().forces,
        forces(&session)
    );
    session.click("Remove force");
    assert_eq!(session.outcome().mean_health, 1.0);
}

#[test]
fn every_tool_damages_a_weak_wall_and_a_click_on_the_sky_does_nothing() {
    let mut session = Session::on_new_project();
    session.add_scenario("mine");
    session.click("Glass");
    session.click("Put on the asset");
    session.fill("Minimum damage threshold", "0");
    session.fill("Chunks", "80");
    session.click("Forces");
    session.click("Self-weight");
    session.fill("Duration", "1");
    for tool in &Tool::BUILT_IN[1..] {
        session.outcome();
        session.click("Reset");
        session.click(tool.label());
        let sky = session.node("3D view").rect().center_top() + vec2(150.0, 45.0);
        session.drag_and_drop(sky, sky);
        assert!(session.scenario().forces.is_empty());

        session.click("3D view");
        let totals = session.outcome();
        let source = Source::ALL
            .into_iter()
            .find(|source| words::of_source(*source) == tool.label())
            .unwrap();
        assert!(totals.damage.by(source) > 0.0, "{tool:?}");
        session.control(Key::Z);
    }
}

#[test]
fn playback_plays_pauses_steps_slows_and_resets() {
    let mut session = Session::on_new_project();
    session.outcome();
    let ticks_in_a_second = |session: &mut Session| {
        let before = cursor(session).0;
        session.harness.run_steps(10);
        cursor(session).0 - before
    };
    assert_eq!(ticks_in_a_second(&mut session), 0);
    session.click("Play");
    assert_eq!(ticks_in_a_second(&mut session), 60);
    session.click("Pause");

    let paused = cursor(&session);
    session.click("Step forward");
    session.press(Modifiers::NONE, Key::Period);
    session.click("Step back");
    assert_eq!(cursor(&session).0, paused.0 + 1);

    session.click("Reset");
    assert_eq!(cursor(&session), Tick(0));
    assert!(session.shows("Mean 100%") && session.shows("Broken 0"));
    session.menu("Playback speed", "0.1×");
    session.press(Modifiers::NONE, Key::Space);
    assert_eq!(ticks_in_a_second(&mut session), 6);
}

#[test]
fn a_click_on_a_plot_moves_the_cursor_and_an_edit_keeps_it_and_the_camera() {
    let mut session = Session::on_new_project();
    session.outcome();
    session.click("Bond health over time");
    assert!((cursor(&session).seconds() - 1.5).abs() < 0.1);

    let view = session.node("3D view").rect().center();
    let framed = session.editor().features.viewport.camera();
    session.drag_and_drop(view, view + vec2(80.0, 20.0));
    let tick = cursor(&session);
    let camera = session.editor().features.viewport.camera();
    assert_ne!(camera, framed);
    session.fill("Health", "900");
    session.outcome();
    assert_eq!((cursor(&session), session.editor().features.viewport.camera()), (tick, camera));
}

#[test]
fn each_overlay_has_its_legend() {
    let mut session = Session::on_new_project();
    session.outcome();
    let legends = [
        "Mean health of",
        "Highest stress",
        "of the minimum threshold",
        "Other pieces",
        "thick bonds",
    ];
    for (overlay, legend) in Overlay::FOR_STRUCTURES[2..].iter().zip(legends) {
        assert!(!session.shows(legend));
        session.menu("Overlay", overlay.label());
        assert!(session.shows(legend), "{overlay:?}");
    }
}

#[test]
fn a_window_at_rest_asks_for_no_frames() {
    let mut session = Session::on_new_project();
    session.outcome();
    assert!(session.harness.try_run().is_ok());
}

#[test]
fn hits_of_one_name_are_tuned_together_unless_that_is_turned_off() {
    // This scenario's hits are plain forces, and no weapon's.
    let mut session = Session::on_project(|root| {
        let cover = include_str!("../../../tests/frozen/release-0.1/scenarios/cover.ron");
        std::fs::write(root.join("scenarios/cover.ron"), cover).unwrap();
    });
    session.command("cover");
    let damages = |session: &Session, damage| {
        session
            .scenario()
            .forces
            .iter()
            .filter(|force| force.action.damage() == Some(damage))
            .count()
    };
    let places = |session: &Session| {
        Vec::from_iter(
            session.scenario().forces.iter().map(|force| (force.time, force.action.focus())),
        )
    };
    let before = places(&session);
    session.click("Pistol at 0.20 s");
    session.fill("Damage", "170");
    assert_eq!((damages(&session, 170.0), places(&session)), (20, before));
    session.fill("Name of the force", "Grenade launcher");
    let called =
        |name: &str| session.scenario().forces.iter().filter(|force| force.name == name).count();
    assert_eq!(["Grenade launcher", "Pistol"].map(called), [20, 0]);

    // A new force starts like them, but becomes something else alone.
    session.click("Reset");
    for make in [
        |session: &mut Session| session.control(Key::D),
        |session: &mut Session| {
            session.click("Explosion");
            session.click("3D view");
        },
    ] {
        session.click("Grenade launcher at 0.20 s");
        make(&mut session);
        session.fill("Damage", "900");
        assert_eq!((damages(&session, 170.0), damages(&session, 900.0)), (20, 1));
        session.click("Remove force");
    }

    session.click("Grenade launcher at 0.20 s");
    session.click("Change all 20 of this name");
    session.fill("Damage", "180");
    assert_eq!((damages(&session, 170.0), damages(&session, 180.0)), (19, 1));
}

#[test]
fn escape_puts_a_tool_down() {
    let mut session = Session::on_new_project();
    session.click("Asset");
    session.click("Paint anchors");
    let is_painting = |session: &Session| {
        session.editor().features.scenario.asset_view().unwrap().is_painting_anchors
    };
    assert!(is_painting(&session));
    session.press(Modifiers::NONE, Key::Escape);
    assert!(!is_painting(&session));
}

#[test]
fn why_leads_with_the_hit_itself_and_folds_like_rows() {
    let scenario = r#"(kind: "scenario", version: 3, duration: 1, family: (
        asset: BuiltIn(shape: Wall, size: (4, 0.3, 2.5), chunks: 200),
        parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)]), forces: [
        (time: 0.1, name: "Grenade", action: Weapon(point: (0, -0.15, 1.1), direction: (0, 1, 0))),
        (time: 0.3, name: "Grenade", action: Weapon(point: (0, -0.15, 1.1), direction: (0, 1, 0)))])"#;
    let mut session = Session::on_project(|root| {
        std::fs::write(root.join("scenarios/wall.ron"), scenario).unwrap();
    });
    let end = session.outcome();
    assert!(end.cover_left.unwrap() < 0.8 && session.shows("Cover left 100%"));

    // The first grenade has left 2500 of Concrete's 5000.
    session.click("Grenade at 0.30 s");
    session.click("Why");
    assert!(session.harness.query_by_label("Grenade dealt 2500 against health 2500.").is_some());
    let same_rows = |session: &Session| {
        session.harness.query_all_by_label("Hit of 2500 against health 2500").count()
    };
    assert_eq!(same_rows(&session), 1);

    let own = session.run().frame(Tick(18)).entries.iter();
    let broken = own.filter(|entry| entry.after == 0.0 && entry.cause.is_first_hand()).count();
    session.click(&format!("{broken} bonds"));
    assert!(same_rows(&session) > 2);
}
