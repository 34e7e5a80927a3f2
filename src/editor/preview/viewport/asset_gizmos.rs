//! What the 3D view adds while the asset is being set up: its measures, its anchor plane and the focus
//! of its fracture.

use blastlab_core::{document::Family, figures::compact};
use blastlab_geometry::{AnchorPlane, Anchors, Bounds, PartCut, Plane};
use blastlab_runtime::Pose;
use egui::{Id, Rect, Stroke, Ui, vec2};
use glam::DVec3;
use lucide_icons::Icon;

use super::{command::ViewCommand, handles::Handles, lens::Lens, planes::PlaneGizmo};
use crate::{
    editor::{
        author::scenario::ScenarioCommand,
        shell::PanelContext,
        theme::{self, palette},
        widgets::{self, ViewportLabel},
    },
    render::{ANCHOR_COLORS, Overlay, Picture},
};

pub(super) fn show(
    handles: &Handles<'_>,
    panel: &mut PanelContext<'_>,
    picture: &Picture,
    is_painting_anchors: bool,
) {
    if picture.explosion > 0.0 || picture.overlay == Overlay::Sections {
        return;
    }
    anchor_plane(handles, panel, picture);

    let is_intact = picture.frame.totals.bonds_broken == 0;
    let is_in_place = picture.drive().length() < 0.05;
    if is_intact && is_in_place {
        measures(handles.ui, handles.lens, picture.asset.bounds(), picture.start.pose);
    }
    if !is_painting_anchors {
        fracture_focus(&Handles { id: Id::unique("focus"), ..*handles }, panel, picture);
    }
}

/// The lengths run along the ground on the near sides, and the height up a corner of the outline.
fn measures(ui: &Ui, lens: Lens, bounds: Bounds, pose: Pose) {
    let eye = pose.to_asset(lens.camera.eye()) - bounds.center();
    let half = bounds.size() / 2.0;
    let outside = (half + 0.04 * bounds.size().max_element()).copysign(eye);
    let ground = bounds.center().with_z(bounds.min.z);
    let far_corner = bounds.center() + DVec3::X * outside.x - DVec3::Y * half.y.copysign(eye.y);

    let near_side = if eye.y < 0.0 { "Front, " } else { "Back, " };
    let draw = |middle: DVec3, half: DVec3, prefix: &str| {
        measure(ui, lens, pose.to_world(middle), pose.turn_to_world(half), prefix);
    };
    draw(ground + DVec3::Y * outside.y, DVec3::X * half.x, near_side);
    draw(ground + DVec3::X * outside.x, DVec3::Y * half.y, "");
    draw(far_corner, DVec3::Z * half.z, "");
}

/// Draws a line from `middle - half` to `middle + half`, with its length after `prefix`.
fn measure(ui: &Ui, lens: Lens, middle: DVec3, half: DVec3, prefix: &str) {
    let (Some(from), Some(to)) = (lens.project(middle - half), lens.project(middle + half)) else {
        return;
    };
    let stroke = Stroke::new(1.0, palette(ui).text.gamma_multiply(0.55));
    ui.painter().line_segment([from, to], stroke);
    for end in [from, to] {
        ui.painter().circle_filled(end, 1.8, stroke.color);
    }

    let length = from.distance(to);
    if length > 8.0 {
        // The tag would hide a short line.
        let aside = if length < 60.0 { vec2(28.0, 8.0) } else { vec2(0.0, 0.0) };
        let text = format!("{prefix}{} m", compact(2.0 * half.length()));
        ViewportLabel::centered(ui, from.lerp(to, 0.5) + aside, text).paint(ui, &[]);
    }
}

fn anchor_plane(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let family = panel.scenario().family();
    let bounds = picture.asset.bounds();
    let anchors = family.anchor_override().unwrap_or_else(|| Anchors::of(&picture.asset));
    let Some(plane @ AnchorPlane { side, depth }) = anchors.plane else { return };

    let (anchored_color, _) = ANCHOR_COLORS[0];
    let mut color = theme::color(anchored_color);
    if picture.overlay != Overlay::Anchors {
        color = color.gamma_multiply(0.7);
    }
    let inward = Plane { normal: -side.vector(), offset: -plane.offset(&picture.asset) };
    let gizmo = PlaneGizmo {
        name: "Move the anchor plane",
        plane: inward,
        bounds,
        pose: picture.start.pose,
        color,
    };
    let Some(offset) = gizmo.show(handles) else { return };

    let deepest = side.vector().dot(bounds.size()).abs();
    let depth = handles.steps.round_length(depth + offset - inward.offset).clamp(0.0, deepest);
    let anchors = Anchors { plane: Some(AnchorPlane { side, depth }), ..anchors };
    panel.send(Family { anchors: Some(anchors), ..family.clone() });
    panel.send(ViewCommand::SetOverlay(Overlay::Anchors));
}

fn fracture_focus(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let family = panel.scenario().family();
    let Some(mut fracture) = family.asset.fracture() else { return };
    let has_focus =
        |cut: &PartCut| matches!(cut, PartCut::Cut { pattern, .. } if pattern.has_focus());
    if !fracture.pattern.has_focus() && !fracture.parts.values().any(has_focus) {
        return;
    }

    // The focus is stored as shares of the asset's size.
    let bounds = picture.asset.bounds();
    let pose = picture.start.pose;
    let point = pose.to_world(bounds.min + bounds.size() * fracture.focus);
    let moved_by_arrow = handles.arrows(point);
    if let Some(center) = handles.lens.project(point) {
        let palette = palette(handles.ui);
        handles.ui.painter().circle_filled(center, 10.0, palette.bar.gamma_multiply(0.85));
        widgets::paint_icon(handles.ui, Rect::from_pos(center), Icon::Locate, 13.0, palette.accent);
    }
    let ring =
        handles.ring("Move the focus", point, &|ray| picture.pick(ray).map(|pick| pick.point));
    let Some(moved) = moved_by_arrow.or(ring.and_then(|ring| ring.moved_to)) else { return };

    let shares =
        ((pose.to_asset(moved) - bounds.min) / bounds.size()).clamp(DVec3::ZERO, DVec3::ONE);
    fracture.focus = (shares * 1000.0).round() / 1000.0;
    let mut family = family.clone();
    family.asset.set_fracture(fracture);
    panel.send(ScenarioCommand::ShowSeams);
    panel.send(family);
}
