//! Draws the run's frame with its marks and gizmos, and gives the pointer to the tool in hand.

use std::sync::Arc;

use blastlab_core::{material::Color, sections::Cell, sim::Frame};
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
    marks, navigation, object_gizmo, placing,
};
use crate::{
    editor::{
        author::scenario::{ScenarioCommand, Tool},
        preview::{heatmap::HeatmapCommand, run::PreviewRun},
        shell::{Graphics, PanelContext},
        theme::palette,
    },
    render::{ObjectPicture, Overlay, Picture},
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
        let mut picture = self.picture_of(ui, panel, inputs, run);
        // An earlier run is not framed while the new one is on its way.
        if panel.preview.current().is_some() || panel.preview.obstacle().is_some() {
            self.navigator.frame_if_new(&picture, rect);
        }
        self.navigator.steer(ui, response, !self.brush.is_down());
        picture.camera = self.navigator.camera.shifted(picture.camera_shift());
        let picture = picture.with_explosion(inputs.asset_view.unwrap_or_default().explosion);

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
        let (picked, pointed_other) =
            match pointer.and_then(|pointer| picture.pick_any(lens.ray_through(pointer))) {
                Some((object, pick)) if object == picture.active => (Some(pick), None),
                Some((object, _)) => (None, Some(object)),
                None => (None, None),
            };
        let scene = DrawnScene { lens, picture, picked, pointed_other };
        if scene.picture.objects.len() > 1 && scene.picture.sections.is_none() && !inputs.is_playing
        {
            object_gizmo::mark_active(ui, &scene);
        }
        self.sections(ui, panel, inputs, response, &scene);
        marks::show(ui, &scene, inputs.marked_subject(), inputs.verdict.stand());
        self.gizmos(ui, panel, inputs, &scene, run);

        if inputs.is_painting_anchors() {
            self.brush.paint(ui, panel, response, &scene);
        } else if self.tool != Tool::Select {
            placing::show(ui, panel, response, &scene, self.tool);
        } else if let Some(other) = scene.pointed_other.filter(|_| response.clicked()) {
            panel.send(ScenarioCommand::Activate(other));
        } else if inputs.is_arranging && scene.picked.is_some() && response.clicked() {
            panel.send(ScenarioCommand::Activate(scene.picture.active));
        } else {
            marks::select(panel, response, &scene);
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
        let objects = (0..run.assets.len()).map(|index| object_picture(panel, inputs, run, index));
        let mut picture = Picture {
            objects: objects.collect(),
            active: run.active,
            camera: self.navigator.camera,
            dark: ui.visuals().dark_mode,
        };

        if self.overlay == Overlay::Sections
            && let Some(reading) = inputs.heatmap.reading()
            && let Some(vehicle) = &reading.vehicle
        {
            let colors = Cell::all().map(|cell| reading.color(cell)).collect();
            picture.sections = Some((vehicle.grid, colors));
        }
        let asset_view = inputs.asset_view.unwrap_or_default();
        picture.shows_seams = asset_view.shows_seams;
        picture.depth = asset_view.depth;
        picture.clip_plane = self.cut.map(|cut| cut.plane(run.asset.bounds()));
        picture.highlights = marks::highlighted_chunks(inputs.marked_subject(), &run.asset);
        picture.with_overlay(self.overlay)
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
        if inputs.is_arranging && has_gizmo {
            object_gizmo::show(&handles, panel, picture);
            return;
        }
        ForcePainter::new(ui, scene).show_scenario(panel, inputs.is_playing, has_gizmo);
        if has_gizmo {
            let intact = picture.at(&run.scene, Tick(0), None);
            force_gizmo::show(&handles, panel, &intact);
        }
    }
}

/// The run's object at `index`, in the colours that the library has now.
fn object_picture(
    panel: &PanelContext<'_>,
    inputs: &ViewportInputs<'_>,
    run: &PreviewRun,
    index: usize,
) -> ObjectPicture {
    let recording = &run.scene.objects[index];
    let mut picture = ObjectPicture::new(recording, panel.now, run.assets[index].meshes.clone());
    let swatches = panel.preview.swatches_of(index);
    for (part, color) in picture.part_colors.iter_mut().enumerate() {
        *color = swatches.get(part).map_or(UNKNOWN_PART_COLOR, |swatch| swatch.color);
    }
    picture.material_sets = swatches.iter().map(|swatch| swatch.finish.clone()).collect();

    let objects = &panel.scenario().objects;
    if objects.len() != run.assets.len() {
        return picture;
    }
    picture.is_hidden = inputs.hidden.contains(&objects[index].title());
    // An object that is dragged follows the pointer at once, without waiting for its new run.
    let pose = objects[index].placement.pose();
    if pose != picture.start.pose {
        let first = recording.frame(Tick(0));
        let poses = Arc::new(vec![pose; first.poses.len()]);
        picture.frame = Arc::new(Frame { poses, ..Frame::clone(first) });
        picture.start.pose = pose;
    }
    picture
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
