//! Paints anchors on the asset.

use std::collections::BTreeSet;

use blastlab_core::document::Family;
use blastlab_geometry::{Anchors, ChunkId};
use egui::{CursorIcon, Pos2, Response, Stroke, Ui};

use super::{
    Lens,
    state::{Brush, BrushStroke},
};
use crate::{
    editor::{PanelContext, theme::palette},
    render::Picture,
};

/// The pointer's way is sampled this many points apart, so that a quick stroke leaves no gaps.
const SAMPLING: f32 = 5.0;

/// A drag that begins beside the asset is left to the camera.
pub(super) fn paint(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    lens: Lens,
    picture: &Picture,
) {
    let (family, asset) = (&panel.scenario().family, &picture.asset);
    let Brush { radius, stroke } = &mut panel.view.scene.brush;
    let (origin, pointer) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
    let (Some(pointer), true) = (pointer, response.hovered() || response.dragged()) else {
        return *stroke = None;
    };
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    ui.painter().circle_stroke(pointer, *radius, Stroke::new(1.5, palette(ui).accent));

    let pick = |place: Pos2| picture.pick(lens.ray_through(place));
    let is_dragged =
        response.dragged_by(egui::PointerButton::Primary) && !ui.input(|it| it.modifiers.shift);
    if response.clicked() || is_dragged && response.drag_started() {
        let latest = origin.unwrap_or(pointer);
        *stroke = pick(latest).map(|first| BrushStroke {
            before: family.anchors.clone().unwrap_or_else(|| Anchors::of(asset)),
            holds: !asset.is_anchor(first.chunk),
            chunks: BTreeSet::new(),
            latest,
        });
    }
    let Some(BrushStroke { before, holds, chunks, latest }) = stroke else { return };
    let (known, from) = (chunks.len(), std::mem::replace(latest, pointer));
    let samples = (from.distance(pointer) / SAMPLING.max(*radius / 2.0)) as u16 + 1;
    for pick in
        (0..=samples).filter_map(|it| pick(from.lerp(pointer, f32::from(it) / f32::from(samples))))
    {
        let reach = lens.project(pick.point).map_or(0.0, |(_, scale)| f64::from(*radius / scale));
        let point = picture.pose_of(pick.chunk).to_asset(pick.point);
        let is_reached = |&id: &ChunkId| {
            let chunk = asset.chunk(id);
            id == pick.chunk
                || chunk.bounds.distance_to(point) < reach
                    && chunk.distance_within(point, reach).is_some()
        };
        chunks.extend(asset.support_ids().filter(is_reached));
    }
    let painted = (chunks.len() > known).then(|| {
        let mut anchors = before.clone();
        anchors.set(asset, chunks, *holds);
        Family { anchors: Some(anchors), ..family.clone() }
    });
    stroke.take_if(|_| !is_dragged);
    painted.into_iter().for_each(|family| panel.send(family));
}
