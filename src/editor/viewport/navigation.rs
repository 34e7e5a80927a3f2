//! Moves the camera: by the mouse, and to take in the asset or what is selected.

use blastlab_core::{document::Slot, sim::PieceId, study::Subject};
use blastlab_geometry::{Asset, Bounds};
use egui::{PointerButton, Rect, Response, Ui};
use glam::DVec3;

use super::Lens;
use crate::{
    editor::PanelContext,
    render::{Camera, Picture, Staging},
};

pub(super) fn frame_if_new(
    panel: &mut PanelContext<'_>,
    asset: &Asset,
    staging: Staging,
    view: Rect,
) {
    let bounds = asset.bounds();
    let is_on_show = panel.preview.current().is_some() || panel.preview.obstacle.is_some();
    let fits =
        |framed: Bounds| framed.size().distance(bounds.size()) < 0.2 * bounds.size().length();
    if !panel.view.scene.framed.is_some_and(fits) && is_on_show {
        if panel.view.scene.staging.replace(staging) != Some(staging) {
            panel.view.scene.camera = staging.camera;
        }
        panel.view.scene.camera.frame(staging.to_frame(bounds), view.aspect_ratio().into());
        panel.view.scene.framed = Some(bounds);
    }
}

pub(super) fn frame_selection(panel: &mut PanelContext<'_>, picture: &Picture, view: Rect) {
    let Some(bounds) = selected_bounds(panel, picture) else {
        return panel.view.scene.framed = None;
    };
    // With some of what is round it, or a point would have no size.
    let bounds = bounds.grown(picture.asset.chunk_width());
    let (travel, growth) =
        (Picture::travel(&picture.asset, &picture.frame), Camera::growth(picture.explosion));
    let bounds = Bounds::around(bounds.corners().map(|it| (it - travel) / growth));
    panel.view.scene.camera.frame(bounds, view.aspect_ratio().into());
}

/// Of the selected section, chunk, bond or force, as it is drawn.
fn selected_bounds(panel: &PanelContext<'_>, picture: &Picture) -> Option<Bounds> {
    if let Some(((grid, _), cell)) = picture.sections.as_ref().zip(panel.view.heatmap.selected) {
        let ([min, max], pose) =
            (grid.local_bounds(cell).map(DVec3::from), picture.frame.poses[PieceId::MAIN.index()]);
        return Some(Bounds::around(
            Bounds { min, max }.corners().map(|it| pose.to_world(grid.to_world(it))),
        ));
    }
    let chunk = match panel.view.subject()? {
        Subject::Chunk(chunk) => chunk,
        Subject::Bond(bond) => picture.asset.bond(bond).chunk,
        Subject::Hit(force) => {
            let mut action =
                panel.scenario().forces.get(force.index())?.action_with(panel.weapons());
            let (reach, focus) = (action.radii().map_or(0.0, |[_, outer]| outer), action.focus()?);
            let points = action
                .parameters()
                .into_iter()
                .map(|(_, slot)| if let Slot::Point(point) = slot { *point } else { focus });
            return Some(Bounds::around(points).grown(reach));
        }
    };
    let corners = picture.asset.chunk(chunk).bounds.corners();
    Some(Bounds::around(corners.map(|it| picture.pose_of(chunk).to_world(it))))
}

/// The camera after this frame's dragging and scrolling.
pub(super) fn steered(ui: &Ui, response: &Response, lens: Lens, may_orbit: bool) -> Camera {
    let (mut camera, drag) = (lens.camera, lens.scaled(response.drag_delta()));
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        // In its first frame it is not known yet whether a drag is the brush's.
        if may_orbit && !response.drag_started() {
            camera.orbit(drag);
        }
    } else if response.dragged() {
        camera.pan(drag);
    }
    if response.contains_pointer() {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        camera.zoom(factor.into());
    }
    camera
}
