//! Places a new force where the pointer is.

use blastlab_geometry::{Plane, Ray};
use egui::{CursorIcon, Response, Ui};
use glam::DVec3;

use super::{forces::ForcePainter, lens::DrawnScene};
use crate::{
    editor::{
        author::scenario::{ClickedSpot, ScenarioCommand, Tool},
        shell::PanelContext,
        theme::palette,
    },
    render::{Pick, Picture},
};

/// The ground takes a click within this many times the asset's size. Beyond, the click is meant for the sky.
const GROUND_REACH: f64 = 3.0;

/// Outlines the force that a click would make, and makes it on a click.
pub(super) fn show(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    scene: &DrawnScene,
    tool: Tool,
) {
    if response.dragged() {
        return;
    }
    let Some(pointer) = response.hover_pos() else { return };
    let Some(spot) = spot_of(scene.lens.ray_through(pointer), &scene.picture) else {
        return;
    };

    // The selected force comes last, so that it is the one that a new force is like.
    let forces = &panel.scenario().forces;
    let earlier = forces.iter().chain(panel.selected_force().map(|position| &forces[position]));
    let Some(force) = tool.aim(earlier, panel.weapons(), &spot, &scene.lens.camera) else { return };

    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    ForcePainter::new(ui, scene).outline(&force.action_with(panel.weapons()), palette(ui).text);
    if response.clicked() {
        panel.send(ScenarioCommand::Strike(force));
    }
}

/// Where `ray` lands: on a chunk, or else on the ground near the objects.
pub(super) fn spot_of(ray: Ray, picture: &Picture) -> Option<ClickedSpot> {
    if let Some((object, Pick { chunk, point, normal })) = picture.pick_any(ray) {
        let picture = &picture.objects[object];
        // A force is aimed at where the chunk really is, and not where an exploded view draws it.
        let point = picture.frame.pose_of(chunk).to_world(picture.pose_of(chunk).to_asset(point));
        return Some(ClickedSpot { point, normal, direction: ray.direction });
    }

    let point = ray.at(Plane::through(DVec3::ZERO, DVec3::Z).crossing(ray)?);
    let bounds = picture.bounds();
    let gap = bounds.distance_to(point - picture.travel());
    if gap < GROUND_REACH * bounds.size().max_element() {
        Some(ClickedSpot { point, normal: DVec3::Z, direction: ray.direction })
    } else {
        None
    }
}
