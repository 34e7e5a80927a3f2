//! Hands on the 3D view: gizmos, the brush, the camera and the room that the view has.

use blastlab_core::document::{Action, Force};
use egui::Vec2;
use glam::{DVec3, dvec3};

use super::*;

impl Session {
    /// Starts on a plain wall of 6 by 3 m, seen from the front.
    fn facing_a_wall() -> Self {
        let mut session = Self::on_new_project();
        session.add_scenario("plain");
        session.fill("Chunks", "60");
        session.outcome();
        session.key(Key::Y);
        session
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn on_screen(&self, point: DVec3) -> Pos2 {
        let view = self.node("3D view").rect();
        let (place, _) = self.editor().features.viewport.camera().project(point).unwrap();
        view.center() + vec2(place.x as f32, -place.y as f32) * view.height() / 2.0
    }

    /// Drags a handle by so many metres to the right and up.
    fn pull(&mut self, handle: &str, right: f64, up: f64) {
        let way: Vec2 = self.on_screen(dvec3(right, 0.0, up)) - self.on_screen(DVec3::ZERO);
        let from = self.node(handle).rect().center();
        self.drag_and_drop(from, from + way);
    }

    /// Places a force with the tool of this key, and puts the tool down. The time cursor is then reset, or
    /// what the next click meets would depend on the worker's speed.
    fn place(&mut self, tool: Key, point: DVec3) {
        self.key(tool);
        self.drag_and_drop(self.on_screen(point), self.on_screen(point));
        self.key(Key::Escape);
        self.outcome();
        self.key(Key::Home);
    }

    /// The selected force.
    fn force(&self) -> Force {
        let selection = self.editor().features.scenario.selection().unwrap();
        self.scenario().forces[selection.force().unwrap()].clone()
    }

    /// The share of the window that the 3D view takes.
    fn view_share(&self) -> f32 {
        self.node("3D view").rect().area() / (1280.0 * 720.0)
    }
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3) {
    assert!(found.abs_diff_eq(expected, 0.015), "found {found}, expected {expected}");
}

#[test]
fn a_force_is_moved_sized_and_snapped_by_its_handles_and_each_drag_is_one_undo_step() {
    let mut session = Session::facing_a_wall();
    session.place(Key::Num2, dvec3(-1.0, 0.0, 1.0));
    let center = |session: &Session| session.force().action.focus().unwrap();
    assert_near(center(&session), dvec3(-1.0, -0.225, 1.0));
    session.pull("Move along X", 1.53, 0.4);
    assert_near(center(&session), dvec3(0.53, -0.225, 1.0));
    session.pull("Move the force", 0.5, 0.77);
    assert_near(center(&session), dvec3(1.03, -0.225, 1.77));
    session.control(Key::Z);
    assert_near(center(&session), dvec3(0.53, -0.225, 1.0));

    session.key(Key::S);
    session.pull("Move along Z", 0.0, 0.53);
    session.pull("Outer radius", 0.22, 0.22);
    assert_eq!((center(&session).z, session.force().action.radii()), (1.5, Some([0.3, 1.5])));
    session.pull("Inner radius", -1.2, -1.2);
    assert_eq!(session.force().action.radii(), Some([1.5, 1.5]));
}

#[test]
fn a_force_that_is_dragged_off_the_asset_stays_above_the_ground() {
    let mut session = Session::facing_a_wall();
    session.place(Key::Num2, dvec3(-1.0, 0.0, 1.0));
    session.pull("Move the force", 0.0, -1.4);
    assert_near(session.force().action.focus().unwrap(), dvec3(-1.0, -0.225, 0.0));
}

#[test]
fn a_projectile_is_aimed_and_a_line_has_its_ends() {
    let mut session = Session::facing_a_wall();
    session.place(Key::Num3, dvec3(0.0, 0.0, 1.5));
    session.key(Key::S);
    // Half the length of its arrow to the left is 30° round.
    let knob = session.node("Aim").rect().center();
    session.drag_and_drop(knob, knob - vec2(48.0, 0.0));
    assert_near(session.force().action.direction().unwrap(), dvec3(0.5, 0.866, 0.0));

    session.place(Key::Num4, dvec3(-1.0, 0.0, 0.5));
    session.pull("Start", 0.0, 1.0);
    let Action::Capsule(line) = session.force().action else { panic!() };
    assert_near(line.start, dvec3(-2.0, -0.125, 1.5));
    assert_near(line.end, dvec3(0.0, -0.125, 0.5));
}

#[test]
fn a_force_is_duplicated_muted_and_deleted_from_the_view() {
    let mut session = Session::facing_a_wall();
    session.place(Key::Num2, dvec3(0.0, 0.0, 1.5));
    let once = session.outcome();
    let hash = session.hash();
    session.click("Duplicate the force");
    assert!(session.outcome().mean_health < once.mean_health);
    session.click("Mute the force");
    assert_eq!(session.hash(), hash);
    session.control(Key::S);
    let saved = project::load_scenario(session.path("scenarios/plain.ron")).unwrap();
    assert_eq!(Vec::from_iter(saved.forces.iter().map(|force| force.muted)), [false, true]);
    session.click("Delete the force");
    assert_eq!(session.scenario().forces, saved.forces[..1]);
}

#[test]
fn placing_forces_leaves_the_duration_alone_and_works_on_the_ground() {
    let mut session = Session::facing_a_wall();
    session.key(Key::Z);
    session.click("Play");
    session.wait_until(|session| !session.editor().features.timeline.is_playing());
    session.place(Key::Num2, dvec3(1.0, -1.0, 0.0));
    assert_eq!((session.scenario().duration, session.force().time), (6.0, 5.25));
    assert_near(session.force().action.focus().unwrap(), dvec3(1.0, -1.0, 0.1));
}

#[test]
fn anchors_are_painted_and_their_plane_and_the_focus_are_dragged() {
    let mut session = Session::facing_a_wall();
    let held_above = |session: &mut Session, height: f64| {
        session.outcome();
        let asset = &session.run().asset;
        asset
            .support_ids()
            .filter(|&chunk| asset.is_anchor(chunk) && asset.chunk(chunk).bounds.min.z > height)
            .count()
    };
    session.key(Key::S);
    session.pull("Move the anchor plane", 0.0, 0.52);
    assert_eq!(session.scenario().family().anchors.as_ref().unwrap().plane.unwrap().depth, 0.5);

    session.click("Paint anchors");
    let camera = session.editor().features.viewport.camera();
    let left = session.on_screen(dvec3(-2.5, 0.0, 2.3));
    let right = session.on_screen(dvec3(2.5, 0.0, 2.3));
    session.drag_and_drop(left, right);
    assert!((7..20).contains(&held_above(&mut session, 1.0)));
    assert_eq!(session.editor().features.viewport.camera(), camera);
    session.drag_and_drop(left, right);
    assert_eq!(held_above(&mut session, 1.0), 0);

    session.key(Key::Escape);
    session.menu("Pattern", "Radial");
    session.outcome();
    session.pull("Move the focus", 1.5, 0.6);
    assert_near(session.scenario().family().asset.fracture().unwrap().focus, dvec3(0.75, 0.5, 0.7));
}

#[test]
fn the_camera_looks_along_the_axes_and_frames_the_selection() {
    let mut session = Session::facing_a_wall();
    let camera = |session: &Session| session.editor().features.viewport.camera();
    for (end, back) in [("Side view", DVec3::X), ("Top view", DVec3::Z)] {
        session.click(end);
        assert!(camera(&session).is_orthographic());
        assert_near(camera(&session).axes()[2], back);
    }
    session.key(Key::Y);
    session.place(Key::Num7, dvec3(2.0, 0.0, 2.0));
    session.key(Key::F);
    let view = session.node("3D view").rect();
    let point = session.on_screen(dvec3(2.0, 0.0, 2.0));
    assert!(point.distance(view.center()) < 0.1 * view.height());

    session.key(Key::C);
    let cut = session.editor().features.viewport.picture().unwrap().clip_plane.unwrap();
    assert_eq!((cut.normal, cut.offset.abs() < 1e-6), (DVec3::NEG_Y, true));
}

#[test]
fn the_view_has_its_share_of_a_small_window() {
    let mut session = Session::on_new_project();
    session.harness.state_mut().preferences.two_sides = None;
    session.outcome();
    assert!(session.view_share() >= 0.45, "{}", session.view_share());
    session.command("car-rear");
    session.wait_for("Structural");
    assert!(session.view_share() >= 0.35, "{}", session.view_share());

    let before = session.view_share();
    session.key(Key::V);
    assert!(session.view_share() > 0.85 && !session.shows("Structural"));
    session.key(Key::V);
    assert_eq!(session.view_share(), before);
    session.command("heatmap panel");
    assert!(session.view_share() >= 0.45);
}

#[test]
fn a_debris_budget_is_set_beside_its_plot_and_saved() {
    let mut session = Session::on_new_project();
    session.outcome();
    let most = |session: &Session| session.run().most_moving();
    assert!(most(&session) > 5);
    session.click("Debris");
    session.harness.get_by_role_and_label(Role::CheckBox, "Most moving").click();
    session.settle();
    session.fill("Most moving", "5");
    session.outcome();
    assert!(most(&session) == 5 && session.shows("5 pieces at the peak"));
    session.control(Key::S);
    assert_eq!(session.restart().scenario().debris.most_moving, Some(5));
}
