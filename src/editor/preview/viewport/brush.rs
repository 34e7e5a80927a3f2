//! The brush that paints anchors on the asset.

use std::collections::BTreeSet;

use blastlab_core::document::Family;
use blastlab_geometry::Anchors;
use blastlab_runtime::ChunkId;
use egui::{CursorIcon, PointerButton, Pos2, Response, Stroke, Ui};

use super::lens::DrawnScene;
use crate::editor::{shell::PanelContext, theme::palette};

/// The pointer's way is sampled at least every so many points, so that a quick stroke leaves no gaps.
const SAMPLE_SPACING: f32 = 5.0;

#[derive(Default)]
pub(super) struct AnchorBrush {
    /// In points on screen. At 0 the brush takes only the chunk under the pointer.
    pub radius: f32,
    stroke: Option<BrushStroke>,
}

struct BrushStroke {
    anchors_before: Anchors,
    /// True if the stroke anchors chunks, and false if it frees them. It changes what its first chunk was.
    anchors: bool,
    chunks: BTreeSet<ChunkId>,
    last_pointer: Pos2,
}

impl AnchorBrush {
    pub fn is_down(&self) -> bool {
        self.stroke.is_some()
    }

    /// A drag that begins beside the asset is left to the camera.
    pub fn paint(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        response: &Response,
        scene: &DrawnScene,
    ) {
        let pointer = match ui.input(|input| input.pointer.latest_pos()) {
            Some(pointer) if response.hovered() || response.dragged() => pointer,
            _ => {
                self.stroke = None;
                return;
            }
        };
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        ui.painter().circle_stroke(pointer, self.radius, Stroke::new(1.5, palette(ui).accent));

        let family = panel.scenario().family();
        let is_dragged =
            response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        if response.clicked() || (is_dragged && response.drag_started()) {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            self.stroke = BrushStroke::begin(start, scene, family);
        }
        let Some(stroke) = &mut self.stroke else { return };

        let count_before = stroke.chunks.len();
        stroke.extend_to(pointer, self.radius, scene);
        if stroke.chunks.len() > count_before {
            let mut anchors = stroke.anchors_before.clone();
            anchors.set(&scene.picture.asset, &stroke.chunks, stroke.anchors);
            panel.send(Family { anchors: Some(anchors), ..family.clone() });
        }
        if !is_dragged {
            self.stroke = None;
        }
    }
}

impl BrushStroke {
    /// `None` if `start` is not on the asset.
    fn begin(start: Pos2, scene: &DrawnScene, family: &Family) -> Option<Self> {
        let asset = &scene.picture.asset;
        let first = scene.picture.pick(scene.lens.ray_through(start))?;
        Some(Self {
            anchors_before: family.anchors.clone().unwrap_or_else(|| Anchors::of(asset)),
            anchors: !asset.is_anchor(first.chunk),
            chunks: BTreeSet::new(),
            last_pointer: start,
        })
    }

    fn extend_to(&mut self, pointer: Pos2, radius: f32, scene: &DrawnScene) {
        let DrawnScene { lens, picture, .. } = scene;
        let from = std::mem::replace(&mut self.last_pointer, pointer);
        let samples = (from.distance(pointer) / SAMPLE_SPACING.max(radius / 2.0)) as u16 + 1;
        for sample in 0..=samples {
            let on_screen = from.lerp(pointer, f32::from(sample) / f32::from(samples));
            let Some(pick) = picture.pick(lens.ray_through(on_screen)) else { continue };

            let reach = lens
                .project_with_scale(pick.point)
                .map_or(0.0, |(_, scale)| f64::from(radius / scale));
            let point = picture.pose_of(pick.chunk).to_asset(pick.point);
            let is_reached = |&id: &ChunkId| {
                let chunk = picture.asset.chunk(id);
                id == pick.chunk
                    || (chunk.bounds.distance_to(point) < reach
                        && chunk.shape().distance_within(point, reach).is_some())
            };
            self.chunks.extend(picture.asset.support_ids().filter(is_reached));
        }
    }
}
