//! Marks the active object of a scene, and moves and turns it in the 3D view.

use blastlab_core::document::Placement;
use blastlab_geometry::{Plane, Ray};
use blastlab_runtime::PieceId;
use egui::{Id, Popup, Stroke, Ui};
use glam::DVec3;

use super::{handles::Handles, lens::DrawnScene};
use crate::{
    editor::{
        author::scenario::{self, ScenarioCommand, Selection},
        shell::{PanelContext, menu},
        theme::palette,
    },
    render::Picture,
};

/// The share of each edge of the object's box that is drawn, from either of its corners.
const BRACKET: f64 = 0.14;

/// Draws brackets at the corners of the active object's box, where its main piece is now.
pub(super) fn mark_active(ui: &Ui, DrawnScene { lens, picture, .. }: &DrawnScene) {
    let pose = picture.frame.poses[PieceId::MAIN.index()];
    let corners = Vec::from_iter(picture.asset.bounds().corners().map(|at| pose.to_world(at)));
    let stroke = Stroke::new(1.3, palette(ui).accent.gamma_multiply(0.8));
    for (index, &corner) in corners.iter().enumerate() {
        // Two corners share an edge if their indices differ in one bit.
        for neighbour in [1, 2, 4].map(|bit| corners[index ^ bit]) {
            if let Some(ends) = lens.project_all([corner, corner.lerp(neighbour, BRACKET)]) {
                ui.painter().line_segment([ends[0], ends[1]], stroke);
            }
        }
    }
}

/// The ring slides the object over the ground, the arrows move it along an axis, and the dial turns it.
pub(super) fn show(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let scenario = panel.scenario();
    let before = scenario.object();
    let handles = Handles { id: Id::unique(("object", scenario.active())), ..*handles };
    let Placement { position, turn, .. } = before.placement;
    let mut placement = before.placement;

    let front = before.family.front.map_or(DVec3::NEG_Y, |front| front.vector());
    let spoke = front * (0.55 * picture.asset.bounds().size().truncate().length());
    if let Some(turn) =
        handles.dial("Turn the object", position, [spoke, DVec3::Z.cross(spoke)], turn)
    {
        placement = placement.turned_to(turn);
    }
    if let Some(moved) = handles.arrows(position) {
        placement.position = moved;
    }

    let level = |ray: Ray| Some(ray.at(Plane::through(position, DVec3::Z).crossing(ray)?));
    if let Some(ring) = handles.ring("Move the object", position, &level) {
        if let Some(center) = handles.lens.project(position) {
            let stroke = Stroke::new(2.0, palette(handles.ui).accent);
            handles.ui.painter().circle_stroke(center, 7.0, stroke);
        }
        if let Some(moved) = ring.moved_to {
            placement.position = moved.with_z(position.z);
        }
        if ring.response.secondary_clicked() {
            panel.send(ScenarioCommand::Select(Some(Selection::Object)));
        }
        Popup::context_menu(&ring.response).show(|ui| {
            menu::show(ui, panel, scenario::menus::selection(scenario, Selection::Object))
        });
    }

    if !before.is_fixed {
        placement.position.z = placement.position.z.max(position.z.min(0.0));
    }
    let mut object = before.clone();
    object.placement = placement;
    if object != *before && object.placement_flaws().len() <= before.placement_flaws().len() {
        panel.send(ScenarioCommand::SetObject(Box::new(object)));
    }
}
