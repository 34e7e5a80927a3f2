//! Draws the run's frame with its marks and gizmos, and gives the pointer to the tool in hand.

use std::sync::Arc;

use blastlab_core::{material::Color, sections::Cell};
use blastlab_runtime::{PieceId, Tick};
use egui::{Id, PaintCallback, PaintCallbackInfo, Response, Stroke, Ui};
use glam::DVec3;

use super::{
    Viewport, ViewportInputs, asset_gizmos,
    cells::SectionBox,
    force_gizmo,
    forces::ForcePainter,
    handles::{DragSteps, Handles},
    lens::{DrawnScene, Lens},
    marks, navigation, placing,
};
use crate::{
    editor::{
        author::scenario::Tool,
        preview::{heatmap::HeatmapCommand, run::PreviewRun},
        shell::{Graphics, PanelContext},
        theme::palette,
    },
    render::{Overlay, Picture, Staging},
};

/// For a part of the run on show that the documents no longer have.
const UNKNOWN_PART_COLOR: Color = Color([170; 3]);

impl Viewport {
    pub(super) fn show_scene(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        response: &Response,
        run: &PreviewRun,
    ) -> DrawnScene {
        let rect = response.rect;
        let frame = run.frame(panel.now);
        // An earlier run is not framed while the new one is on its way.
        if panel.preview.current().is_some() || panel.preview.obstacle().is_some() {
            self.navigator.frame_if_new(&run.asset, Staging::of(frame), rect);
        }
        self.navigator.steer(ui, response, !self.brush.is_down());

        let picture = self.picture_of(ui, panel, inputs, run);
        let lens = Lens { camera: picture.camera, rect };
        paint(ui, inputs.graphics, lens, picture.clone());
        self.picture = Some(picture.clone());
        if std::mem::take(&mut self.navigator.frames_selection) {
            let bounds = navigation::selected_bounds(
                panel,
                &picture,
                inputs.heatmap.selected_cell(),
                inputs.subject,
            );
            self.navigator.frame_selection(bounds, &picture, rect);
            ui.ctx().request_repaint();
        }

        let pointer = if response.dragged() { None } else { response.hover_pos() };
        let picked = pointer.and_then(|pointer| picture.pick(lens.ray_through(pointer)));
        let scene = DrawnScene { lens, picture, picked };
        self.sections(ui, panel, inputs, response, &scene);
        marks::show(ui, &scene, inputs.marked_subject(), inputs.verdict.stand());
        self.gizmos(ui, panel, inputs, &scene, run);

        if inputs.is_painting_anchors() {
            self.brush.paint(ui, panel, response, &scene);
        } else if self.tool == Tool::Select {
            marks::select(panel, response, &scene);
        } else {
            placing::show(ui, panel, response, &scene, self.tool);
        }
        scene
    }

    fn picture_of(
        &self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        run: &PreviewRun,
    ) -> Picture {
        let asset = &run.asset;
        let frame = run.frame(panel.now);
        let asset_view = inputs.asset_view.unwrap_or_default();
        let swatches = panel.preview.swatches();
        let color_of =
            |part: usize| swatches.get(part).map_or(UNKNOWN_PART_COLOR, |swatch| swatch.color);
        let part_count =
            asset.support_chunks().iter().map(|chunk| chunk.part.index() + 1).max().unwrap_or(0);

        let mut sections = None;
        if self.overlay == Overlay::Sections
            && let Some(reading) = inputs.heatmap.reading()
            && let Some(vehicle) = &reading.vehicle
        {
            sections = Some((vehicle.grid, Cell::all().map(|cell| reading.color(cell)).collect()));
        }

        Picture {
            asset: asset.clone(),
            meshes: run.staged.meshes.clone(),
            frame: frame.clone(),
            part_colors: (0..part_count).map(color_of).collect(),
            material_sets: swatches.iter().map(|swatch| swatch.finish.clone()).collect(),
            shows_seams: asset_view.shows_seams,
            depth: asset_view.depth,
            overlay: self.overlay,
            sections,
            camera: self
                .navigator
                .camera
                .fitted_to_explosion(asset_view.explosion)
                .shifted(Picture::camera_shift(asset, frame)),
            explosion: asset_view.explosion,
            clip_plane: self.cut.map(|cut| cut.plane(asset.bounds())),
            dark: ui.visuals().dark_mode,
            highlights: marks::highlighted_chunks(inputs.marked_subject(), asset),
        }
    }

    /// With the Sections overlay, draws the cells and lets the pointer pick one.
    fn sections(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        response: &Response,
        scene: &DrawnScene,
    ) {
        let picture = &scene.picture;
        let Some((grid, _)) = picture.sections else { return };
        if let Some(pick) = &scene.picked {
            self.pointed_cell =
                Some(grid.cell_at(picture.pose_of(pick.chunk).to_asset(pick.point).into()));
        }

        let pose = picture.frame.poses[PieceId::MAIN.index()];
        SectionBox { lens: scene.lens, grid, pose }.show(ui, inputs.heatmap);
        if response.clicked() && self.tool == Tool::Select {
            panel.send(HeatmapCommand::SelectCell(self.pointed_cell));
        }
    }

    fn gizmos(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        scene: &DrawnScene,
        run: &PreviewRun,
    ) {
        let picture = &scene.picture;
        let snaps = self.snaps != ui.input(|input| input.modifiers.command);
        let steps = DragSteps::new(picture.grid_step(), snaps);
        let handles = Handles { ui, lens: scene.lens, steps, id: Id::unique("scene") };

        if let Some(cut) = &mut self.cut {
            cut.show_handle(&handles, picture);
        }
        if let Some(asset_view) = inputs.asset_view {
            asset_gizmos::show(&handles, panel, picture, asset_view.is_painting_anchors);
            return;
        }

        let has_gizmo = self.tool == Tool::Select;
        ForcePainter::new(ui, scene).show_scenario(panel, inputs.is_playing, has_gizmo);
        if has_gizmo {
            let intact = Picture { frame: run.frame(Tick(0)).clone(), ..picture.clone() };
            force_gizmo::show(&handles, panel, &intact);
        }
    }
}

/// Has the renderer draw the picture when egui paints this frame.
fn paint(ui: &Ui, graphics: &Graphics, lens: Lens, picture: Picture) {
    if graphics.error().is_some() {
        return;
    }
    let graphics = graphics.clone();
    let draw = move |info: PaintCallbackInfo, _: &eframe::egui_glow::Painter| {
        let viewport = gl_viewport(&info.viewport_in_pixels());
        let clip = gl_viewport(&info.clip_rect_in_pixels());
        if let Some(mut renderer) = graphics.renderer() {
            renderer.show(&picture, info.screen_size_px, viewport, clip.into());
        }
    };
    let callback = Arc::new(eframe::egui_glow::CallbackFn::new(draw));
    ui.painter().add(PaintCallback { rect: lens.rect, callback });

    // Seen edge-on, the ground would vanish, so a line stands for it.
    let is_level = lens.camera.is_orthographic() && lens.backward().z < 0.01;
    if is_level && let Some(ground) = lens.project(DVec3::ZERO) {
        ui.painter().hline(lens.rect.x_range(), ground.y, Stroke::new(1.0, palette(ui).weak));
    }
}

fn gl_viewport(area: &egui::epaint::ViewportInPixels) -> three_d::Viewport {
    three_d::Viewport {
        x: area.left_px,
        y: area.from_bottom_px,
        width: area.width_px.unsigned_abs(),
        height: area.height_px.unsigned_abs(),
    }
}
