//! Planes across the asset that can be dragged, and the one that cuts it open.

use blastlab_core::sim::{PieceId, Pose};
use blastlab_geometry::{Axis, Bounds, Plane};
use egui::{Color32, Shape, Stroke};
use glam::DVec3;

use super::handles::Handles;
use crate::{
    editor::theme::palette,
    render::{Camera, Picture},
};

/// Leaves out of the picture what lies towards one side of the asset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub side: Axis,
    /// How much is left out, as a share of the asset's size that way.
    pub share: f64,
}

impl Cut {
    /// The half that is turned to the camera.
    pub fn facing(camera: &Camera) -> Self {
        let nearness = |side: &Axis| side.vector().dot(camera.axes()[2]);
        let side = Axis::ALL.into_iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        Self { side: side.unwrap_or(Axis::MinusY), share: 0.5 }
    }

    pub(super) fn plane(self, bounds: Bounds) -> Plane {
        let normal = self.side.vector();
        Plane::through(bounds.center() + normal * bounds.size() * (0.5 - self.share), normal)
    }

    pub(super) fn show_handle(&mut self, handles: &Handles<'_>, picture: &Picture) {
        let (bounds, is_a_vehicle) =
            (picture.asset.bounds(), picture.frame.totals.vehicle.is_some());
        let pose =
            if is_a_vehicle { picture.frame.poses[PieceId::MAIN.index()] } else { Pose::default() };
        let (plane, color) = (self.plane(bounds), palette(handles.ui).series[1]);
        if let Some(offset) =
            handle(handles, "Move the cutting plane", (bounds, pose), plane, color)
        {
            let size = plane.normal.dot(bounds.size()).abs();
            self.share = (self.share + (plane.offset - offset) / size).clamp(0.0, 1.0);
        }
    }
}

/// The outline of a plane across an axis of `bounds`, with an arrow at its lower right corner,
/// where no toolbar is. Gives the plane's new offset while that is dragged.
pub(super) fn handle(
    handles: &Handles<'_>,
    name: &str,
    (bounds, pose): (Bounds, Pose),
    plane: Plane,
    color: Color32,
) -> Option<f64> {
    let half = bounds.size() / 2.0 + 0.03 * bounds.size().max_element();
    let axis = plane.normal.abs().max_position();
    let [across, up] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * half);
    let middle = bounds.center().reject_from(plane.normal) + plane.normal * plane.offset;
    let corners =
        [across + up, up - across, -across - up, across - up].map(|it| pose.to_world(middle + it));
    let outline = handles.lens.project_all(corners)?;
    handles.ui.painter().add(Shape::closed_line(outline, Stroke::new(1.5, color)));

    let [right, upward, back] = handles.lens.camera.axes();
    let nearness = |corner: &DVec3| corner.dot(right + (back - upward) / 2.0);
    let corner = corners.into_iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b)))?;
    let normal = pose.turn_to_world(plane.normal);
    Some(plane.offset + handles.arrow(name, corner, normal, color)? - corner.dot(normal))
}
