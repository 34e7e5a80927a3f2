//! Places a new force where the pointer is.

use blastlab_geometry::{Plane, Ray};
use egui::{CursorIcon, Response, Ui};
use glam::DVec3;

use super::{Lens, forces};
use crate::{
    editor::{PanelContext, ScenarioCommand, scenario::tools::Spot, theme::palette},
    render::{Pick, Picture},
};

/// The ground counts within so many times the asset's size; beyond, a click is meant for the sky.
const GROUND_REACH: f64 = 3.0;

pub(super) fn show(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    lens: Lens,
    picture: &Picture,
    picked: Option<Pick>,
) {
    let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
    let Some(spot) = spot_of(lens.ray_through(pointer), picture, picked) else { return };
    let all = &panel.scenario().forces;
    // The selected force comes last, so that it is the one that a new force is like.
    let earlier = all.iter().chain(panel.view.scenario.selected_force().map(|it| &all[it]));
    if let Some(force) = panel.view.scene.tool.aim(earlier, panel.weapons(), &spot, &lens.camera) {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        forces::outline(ui, panel, lens, &force.action_with(panel.weapons()), palette(ui).text);
        if response.clicked() {
            panel.send(ScenarioCommand::Strike(force));
        }
    }
}

pub(super) fn spot_of(ray: Ray, picture: &Picture, picked: Option<Pick>) -> Option<Spot> {
    let (point, normal) = match picked {
        // A force is aimed at where the chunk really is.
        Some(Pick { chunk, point, normal }) => {
            (picture.frame.pose_of(chunk).to_world(picture.pose_of(chunk).to_asset(point)), normal)
        }
        None => {
            let (point, bounds) = (
                ray.at(Plane::through(DVec3::ZERO, DVec3::Z).crossing(ray)?),
                picture.asset.bounds(),
            );
            let gap = bounds.distance_to(point - Picture::travel(&picture.asset, &picture.frame));
            (gap < GROUND_REACH * bounds.size().max_element()).then_some((point, DVec3::Z))?
        }
    };
    Some(Spot { point, normal, direction: ray.direction })
}
