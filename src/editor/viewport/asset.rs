//! What the 3D view adds while the asset is being set up: its measures, its anchor plane and the focus of its fracture.

use blastlab_core::{document::Family, figures::compact};
use blastlab_geometry::{AnchorPlane, Anchors, Asset, PartCut, Plane};
use egui::{Id, Stroke, Ui, vec2};
use glam::DVec3;

use super::{Lens, handles::Handles, planes};
use crate::{
    editor::{
        PanelContext, SceneCommand,
        theme::{self, palette},
        widgets::{Tag, paint_icon},
    },
    render::{ANCHOR_COLORS, Overlay, Picture},
};

pub(super) fn show(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let is_intact = picture.frame.totals.bonds_broken == 0
        && Picture::travel(&picture.asset, &picture.frame).length() < 0.05;
    if picture.explosion > 0.0 || picture.overlay == Overlay::Sections {
        return;
    }
    anchor_plane(handles, panel, picture);
    if is_intact {
        measures(handles.ui, handles.lens, &picture.asset);
    }
    if !panel.view.scenario.is_picking_anchors() {
        focus(&Handles { id: Id::unique("focus"), ..*handles }, panel, picture);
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

fn anchor_plane(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let (family, asset) = (&panel.scenario().family, &picture.asset);
    let anchors = family.anchoring().unwrap_or_else(|| Anchors::of(asset));
    let Some(plane @ AnchorPlane { side, depth }) = anchors.plane else { return };
    let color = theme::color(ANCHOR_COLORS[0].0);
    let color = if picture.overlay == Overlay::Anchors { color } else { color.gamma_multiply(0.7) };
    let inward = Plane { normal: -side.vector(), offset: -plane.offset(asset) };
    let Some(offset) = planes::handle(
        handles,
        "Move the anchor plane",
        (asset.bounds(), Default::default()),
        inward,
        color,
    ) else {
        return;
    };
    let deepest = side.vector().dot(asset.bounds().size()).abs();
    let depth = handles.steps.length(depth + offset - inward.offset).clamp(0.0, deepest);
    let anchors = Anchors { plane: Some(AnchorPlane { side, depth }), ..anchors };
    panel.send(Family { anchors: Some(anchors), ..family.clone() });
    panel.send(SceneCommand::SetOverlay(Overlay::Anchors));
}

fn focus(handles: &Handles<'_>, panel: &mut PanelContext<'_>, picture: &Picture) {
    let (family, bounds) = (&panel.scenario().family, picture.asset.bounds());
    let Some(mut fracture) = family.asset.fracture() else { return };
    let has_focus =
        |cut: &PartCut| matches!(cut, PartCut::Cut { pattern, .. } if pattern.has_focus());
    if !fracture.pattern.has_focus() && !fracture.parts.values().any(has_focus) {
        return;
    }
    let point = bounds.min + bounds.size() * fracture.focus;
    let along_an_axis = handles.arrows(point);
    if let Some((at, _)) = handles.lens.project(point) {
        let palette = palette(handles.ui);
        handles.ui.painter().circle_filled(at, 10.0, palette.bar.gamma_multiply(0.85));
        paint_icon(
            handles.ui,
            egui::Rect::from_pos(at),
            lucide_icons::Icon::Locate,
            13.0,
            palette.accent,
        );
    }
    let (_, slid) =
        handles.slider("Move the focus", point, &|ray| picture.pick(ray).map(|it| it.point));
    if let Some(point) = along_an_axis.or(slid) {
        let shares = ((point - bounds.min) / bounds.size()).clamp(DVec3::ZERO, DVec3::ONE);
        fracture.focus = (shares * 1000.0).round() / 1000.0;
        let mut family = family.clone();
        family.asset.set_fracture(fracture);
        panel.view.scenario.shows_seams = true;
        panel.send(family);
    }
}
