//! Planes across the asset that can be dragged, and the one that cuts it open.

use blastlab_geometry::{Axis, Bounds, Plane};
use blastlab_runtime::{PieceId, Pose};
use egui::{Color32, Stroke};
use glam::DVec3;

use super::handles::Handles;
use crate::{
    editor::theme::palette,
    render::{Camera, Picture},
};

/// Leaves out of the picture what lies towards one side of the asset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ViewCut {
    pub side: Axis,
    /// How much is left out, as a share of the asset's size that way.
    pub share: f64,
}

impl ViewCut {
    /// Leaves out the half that is turned to the camera.
    pub fn facing(camera: &Camera) -> Self {
        let [_, _, back] = camera.axes();
        let nearness = |side: &Axis| side.vector().dot(back);
        let side = Axis::ALL.into_iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        Self { side: side.unwrap_or(Axis::MinusY), share: 0.5 }
    }

    pub fn plane(self, bounds: Bounds) -> Plane {
        let normal = self.side.vector();
        Plane::through(bounds.center() + normal * bounds.size() * (0.5 - self.share), normal)
    }

    pub fn show_handle(&mut self, handles: &Handles<'_>, picture: &Picture) {
        let bounds = picture.asset.bounds();
        let plane = self.plane(bounds);
        // The cut travels with a vehicle.
        let is_vehicle = picture.frame.totals.vehicle.is_some();
        let pose = if is_vehicle {
            picture.frame.poses[PieceId::MAIN.index()]
        } else {
            picture.start.pose
        };

        let color = palette(handles.ui).series[1];
        let gizmo = PlaneGizmo { name: "Move the cutting plane", plane, bounds, pose, color };
        if let Some(offset) = gizmo.show(handles) {
            let size = plane.normal.dot(bounds.size()).abs();
            self.share = (self.share + (plane.offset - offset) / size).clamp(0.0, 1.0);
        }
    }
}

/// The outline of a plane across an axis of the asset, with an arrow to drag it by.
pub(super) struct PlaneGizmo<'a> {
    pub name: &'a str,
    /// In the asset's coordinates, as `bounds` are.
    pub plane: Plane,
    pub bounds: Bounds,
    /// Where the asset is in the world.
    pub pose: Pose,
    pub color: Color32,
}

impl PlaneGizmo<'_> {
    /// Returns the plane's new offset while the arrow is dragged.
    pub fn show(&self, handles: &Handles<'_>) -> Option<f64> {
        let Self { name, plane, bounds, pose, color } = *self;
        let half = bounds.size() / 2.0 + 0.03 * bounds.size().max_element();
        let axis = plane.normal.abs().max_position();
        let across = DVec3::AXES[(axis + 1) % 3] * half;
        let up = DVec3::AXES[(axis + 2) % 3] * half;
        let middle = bounds.center().reject_from(plane.normal) + plane.normal * plane.offset;
        let corners = [across + up, up - across, -across - up, across - up]
            .map(|offset| pose.to_world(middle + offset));
        let outline = handles.lens.project_all(corners)?;
        handles.ui.painter().add(egui::Shape::closed_line(outline, Stroke::new(1.5, color)));

        // The arrow is at the lower right corner, where no toolbar is.
        let [right, upward, back] = handles.lens.camera.axes();
        let preference = |corner: &DVec3| corner.dot(right + (back - upward) / 2.0);
        let corner = corners.into_iter().max_by(|a, b| preference(a).total_cmp(&preference(b)))?;
        let normal = pose.turn_to_world(plane.normal);
        Some(plane.offset + handles.arrow(name, corner, normal, color)? - corner.dot(normal))
    }
}
