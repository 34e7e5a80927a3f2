//! Moves the camera: by the mouse, and to take in the asset or what is selected.

use blastlab_core::{
    document::{Action, ParameterValue},
    sections::Cell,
    study::LedgerSubject,
};
use blastlab_geometry::Bounds;
use blastlab_runtime::PieceId;
use egui::{PointerButton, Rect, Response, Ui};
use glam::DVec3;

use super::lens::Lens;
use crate::{
    editor::shell::PanelContext,
    render::{Camera, Picture, Staging},
};

#[derive(Default)]
pub(super) struct Navigator {
    pub camera: Camera,
    /// Asks for the camera to be pointed at what is selected, when the view is next drawn.
    pub frames_selection: bool,
    /// The asset's bounds when the camera was last pointed at it.
    framed: Option<Bounds>,
    /// The staging that the camera last took its angle from.
    staging: Option<Staging>,
}

impl Navigator {
    /// Has the camera pointed at the asset when the view is next drawn.
    pub fn frame_asset(&mut self) {
        self.framed = None;
    }

    /// Points the camera at a lone asset, unless its size is within a fifth of what was last framed. A
    /// scene is framed only when that is asked for, so that the view keeps still while it is arranged.
    pub fn frame_if_new(&mut self, picture: &Picture, view: Rect) {
        let bounds = picture.asset.bounds();
        let staging = picture.staging();
        let is_similar =
            |framed: Bounds| framed.size().distance(bounds.size()) < 0.2 * bounds.size().length();
        if self.framed.is_some_and(|framed| picture.is_scene() || is_similar(framed)) {
            return;
        }
        if self.staging != Some(staging) {
            self.staging = Some(staging);
            self.camera = staging.camera;
        }
        picture.frame_with(&mut self.camera, view.aspect_ratio().into());
        self.framed = Some(bounds);
    }

    /// `selected` is where the selection is in `picture`. Without one the asset is framed.
    pub fn frame_selection(&mut self, selected: Option<Bounds>, picture: &Picture, view: Rect) {
        let Some(selected) = selected else {
            self.frame_asset();
            return;
        };
        // Some of the surroundings are taken in too, as a point has no size.
        let bounds = selected.grown(picture.asset.chunk_width());
        // The drawn camera follows a vehicle and backs off from an exploded view. This one does neither.
        let travel = picture.travel();
        let growth =
            if picture.is_scene() { 1.0 } else { Camera::explosion_growth(picture.explosion) };
        let bounds = Bounds::around(bounds.corners().map(|corner| (corner - travel) / growth));
        self.camera.frame(bounds, view.aspect_ratio().into());
    }

    /// Follows this frame's dragging and scrolling.
    pub fn steer(&mut self, ui: &Ui, response: &Response, may_orbit: bool) {
        let drag = Lens { camera: self.camera, rect: response.rect }
            .to_camera_units(response.drag_delta());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            // In a drag's first frame it is not known yet whether the brush takes it.
            if may_orbit && !response.drag_started() {
                self.camera.orbit(drag);
            }
        } else if response.dragged() {
            self.camera.pan(drag);
        }
        if response.contains_pointer() {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            self.camera.zoom(factor.into());
        }
    }
}

/// The bounds of the selected section, or else of the chunk, bond or force that is the `subject`, as
/// drawn. In a scene with neither, they are those of the active object.
pub(super) fn selected_bounds(
    panel: &PanelContext<'_>,
    picture: &Picture,
    cell: Option<Cell>,
    subject: Option<LedgerSubject>,
) -> Option<Bounds> {
    if let (Some((grid, _)), Some(cell)) = (&picture.sections, cell) {
        let [min, max] = grid.local_bounds(cell).map(DVec3::from);
        let pose = picture.frame.poses[PieceId::MAIN.index()];
        let corners = Bounds { min, max }.corners();
        return Some(Bounds::around(corners.map(|corner| pose.to_world(grid.to_world(corner)))));
    }
    if subject.is_none() && picture.objects.len() > 1 {
        return Some(picture.asset.bounds().to_world(picture.frame.poses[PieceId::MAIN.index()]));
    }
    let chunk = match subject? {
        LedgerSubject::Chunk(chunk) => chunk,
        LedgerSubject::Bond(bond) => picture.asset.bond(bond).chunk,
        LedgerSubject::Hit(force) => {
            return bounds_of_action(
                panel.scenario().forces.get(force.index())?.action_with(panel.weapons()),
            );
        }
    };
    let corners = picture.asset.chunk(chunk).bounds.corners();
    Some(Bounds::around(corners.map(|corner| picture.pose_of(chunk).to_world(corner))))
}

/// `None` for an action that has no place, such as wind.
fn bounds_of_action(mut action: Action) -> Option<Bounds> {
    let reach = action.radii().map_or(0.0, |[_, outer]| outer);
    let mut points = vec![action.focus()?];
    for (_, slot) in action.parameters() {
        if let ParameterValue::Point(point) = slot {
            points.push(*point);
        }
    }
    Some(Bounds::around(points).grown(reach))
}
