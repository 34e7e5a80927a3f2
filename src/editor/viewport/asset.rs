//! What the 3D view adds while the asset is being set up: its measures, its front and its anchors.

use egui::{CursorIcon, Pos2, Response, Shape, Stroke, Ui, vec2};
use glam::DVec3;

use super::Lens;
use crate::{
    asset::{AnchorPlane, Anchors, Asset},
    editor::{
        PanelContext,
        theme::{self, palette},
        widgets::Tag,
    },
    figures::compact,
    project::Family,
    render::{ANCHOR_COLORS, Overlay, Pick, Picture},
};

pub(super) fn show(ui: &Ui, panel: &PanelContext<'_>, lens: Lens, picture: &Picture) {
    let is_intact = picture.frame.totals.bonds_broken == 0
        && Picture::travel(&picture.asset, &picture.frame).length() < 0.05;
    if picture.explosion > 0.0 || !is_intact || picture.overlay == Overlay::Sections {
        return;
    }
    measures(ui, lens, &picture.asset);
    let plane = panel.scenario().family.anchoring().and_then(|anchors| anchors.plane);
    if let Some(plane) = plane.filter(|_| picture.overlay == Overlay::Anchors) {
        anchor_plane(ui, lens, &picture.asset, plane);
    }
}

fn measures(ui: &Ui, lens: Lens, asset: &Asset) {
    let (palette, bounds) = (palette(ui), asset.bounds());
    // The lengths run along the ground on the near sides, and the height up a corner of the outline.
    let (eye, half) = (lens.camera.eye() - bounds.center(), bounds.size() / 2.0);
    let out = (half + 0.04 * bounds.size().max_element()).copysign(eye);
    let ground = bounds.center().with_z(bounds.min.z);
    let front = if eye.y < 0.0 { "Front, " } else { "Back, " };
    let lines = [
        (ground + DVec3::Y * out.y, DVec3::X * half.x, front),
        (ground + DVec3::X * out.x, DVec3::Y * half.y, ""),
        (
            bounds.center() + DVec3::X * out.x - DVec3::Y * half.y.copysign(eye.y),
            DVec3::Z * half.z,
            "",
        ),
    ];
    for (middle, reach, name) in lines {
        let [Some((from, _)), Some((to, _))] =
            [middle - reach, middle + reach].map(|it| lens.project(it))
        else {
            continue;
        };
        let stroke = Stroke::new(1.0, palette.text.gamma_multiply(0.55));
        ui.painter().line_segment([from, to], stroke);
        for end in [from, to] {
            ui.painter().circle_filled(end, 1.8, stroke.color);
        }
        if from.distance(to) > 8.0 {
            let aside = if from.distance(to) < 60.0 { vec2(28.0, 8.0) } else { vec2(0.0, 0.0) };
            let text = format!("{name}{} m", compact(2.0 * reach.length()));
            Tag::centered(ui, from.lerp(to, 0.5) + aside, text).paint(ui, &[]);
        }
    }
}

fn anchor_plane(ui: &Ui, lens: Lens, asset: &Asset, plane: AnchorPlane) {
    let (bounds, normal) = (asset.bounds(), plane.side.vector());
    let half = bounds.size() / 2.0 + 0.03 * bounds.size().max_element();
    let axis = normal.abs().max_position();
    let [across, up] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * half);
    let middle = bounds.center().reject_from(normal) + normal * plane.offset(asset);
    let corners = [across + up, up - across, -across - up, across - up];
    let corners: Option<Vec<Pos2>> =
        corners.iter().map(|&it| Some(lens.project(middle + it)?.0)).collect();
    let stroke = Stroke::new(1.5, theme::color(ANCHOR_COLORS[0].0));
    ui.painter().extend(corners.map(|corners| Shape::closed_line(corners, stroke)));
}

pub(super) fn pick_anchor(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    asset: &Asset,
    picked: Option<Pick>,
) {
    let Some(pick) = picked else { return };
    ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    if response.clicked() {
        let family = &panel.scenario().family;
        let mut anchors = family.anchors.clone().unwrap_or_else(|| Anchors::of(asset));
        anchors.toggle(asset, pick.chunk);
        panel.send(Family { anchors: Some(anchors), ..family.clone() });
    }
}
