//! The 3D view, and what the mouse does in it.

mod asset;
mod brush;
mod cells;
pub(super) mod command;
mod compass;
mod force_gizmo;
mod forces;
mod handler;
mod handles;
mod legend;
mod lens;
mod marks;
mod navigation;
mod notices;
mod placing;
mod planes;
pub(super) mod state;
mod tool_options;
mod toolbar;

use std::sync::Arc;

use blastlab_core::{
    material::Color,
    sections::Cell,
    sim::{Frame, PieceId, Tick},
};
use egui::{
    Id, PaintCallback, PaintCallbackInfo, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2,
};

use self::{
    handles::{Handles, Steps},
    lens::Lens,
};
use super::{
    PanelContext, Run, Tab, Tool,
    shell::menus,
    theme::{GAP, palette},
    verdict,
};
use crate::render::{Camera, Overlay, Pick, Picture, Staging};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "3D view"));
    response.context_menu(|ui| menus::show(ui, panel, menus::scene(panel)));
    // Or the keys for the view would go on being typed into a field.
    if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed()) {
        ui.memory_mut(egui::Memory::stop_text_input);
    }
    ui.set_clip_rect(rect);
    ui.painter().rect_filled(rect, 0.0, palette(ui).well);

    let shown = panel.preview.shown.as_ref().zip(panel.frame()).filter(|_| rect.is_positive());
    let shown = shown.map(|(run, frame)| scene(ui, panel, &response, run, frame));
    notices::dim_if_outdated(ui, panel, rect);
    let free = rect.with_min_y(toolbar::show(ui, panel, rect));
    let below_options = free.with_min_y(tool_options::show(ui, panel, free));
    if let Some((picture, picked)) = shown {
        let corner = vec2(-1.0, 1.0) * (compass::RADIUS + 2.0 * GAP);
        compass::show(ui, panel, free.right_top() + corner, &picture.camera);
        let taken = verdict::show(ui, panel, free);
        legend::show(ui, panel, below_options, taken, &picture, picked.map(|pick| pick.chunk));
    }
    notices::show(ui, panel, free.with_max_x(free.right() - 2.0 * (compass::RADIUS + GAP)));
}

/// Draws the frame and what goes with it. Returns the picture, and what the pointer is on.
fn scene(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    run: &Run,
    frame: &Arc<Frame>,
) -> (Picture, Option<Pick>) {
    let rect = response.rect;
    navigation::frame_if_new(panel, &run.asset, Staging::of(frame), rect);
    let scene = &mut panel.view.scene;
    scene.camera = navigation::steered(
        ui,
        response,
        Lens { camera: scene.camera, rect },
        !scene.brush.is_down(),
    );
    let camera = scene.camera.following(panel.view.scenario.shown_explosion());
    let lens = Lens { camera: camera.shifted(Picture::pursuit(&run.asset, frame)), rect };
    let picture = picture_of(ui, panel, run, frame, lens.camera);
    paint(ui, panel, lens, picture.clone());
    panel.view.scene.picture = Some(picture.clone());
    if std::mem::take(&mut panel.view.scene.frames_selection) {
        navigation::frame_selection(panel, &picture, rect);
        ui.ctx().request_repaint();
    }

    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let picked = pointer.and_then(|pointer| picture.pick(lens.ray_through(pointer)));
    sections(ui, panel, response, lens, &picture, picked);
    marks::show(ui, panel, lens, &picture);
    gizmos(ui, panel, lens, &picture, run);

    if panel.view.scenario.is_picking_anchors() {
        brush::paint(ui, panel, response, lens, &picture);
    } else if panel.view.scene.tool == Tool::Select {
        marks::select(panel, response, lens, &picture, picked);
    } else {
        placing::show(ui, panel, response, lens, &picture, picked);
    }
    (picture, picked)
}

fn picture_of(
    ui: &Ui,
    panel: &PanelContext<'_>,
    run: &Run,
    frame: &Arc<Frame>,
    camera: Camera,
) -> Picture {
    let (asset, scene, scenario) = (&run.asset, &panel.view.scene, &panel.view.scenario);
    let reading = panel.reading.filter(|_| scene.overlay == Overlay::Sections);
    // The run on show can be of an asset with more parts than the documents now have.
    let color =
        |part: usize| panel.preview.swatches.get(part).map_or(Color([170; 3]), |it| it.color);
    let parts =
        asset.support_chunks().iter().map(|chunk| chunk.part.index() + 1).max().unwrap_or(0);
    Picture {
        asset: asset.clone(),
        meshes: run.stage.meshes.clone(),
        frame: frame.clone(),
        materials: (0..parts).map(color).collect(),
        finishes: panel.preview.swatches.iter().map(|it| it.finish.clone()).collect(),
        shows_seams: scenario.shows_seams && scenario.tab == Tab::Asset,
        depth: scenario.depth.filter(|_| scenario.tab == Tab::Asset),
        overlay: scene.overlay,
        sections: reading.and_then(|it| {
            Some((it.vehicle.as_ref()?.grid, Cell::all().map(|cell| it.color(cell)).collect()))
        }),
        camera,
        explosion: scenario.shown_explosion(),
        cut: scene.cut.map(|it| it.plane(asset.bounds())),
        dark: ui.visuals().dark_mode,
        highlights: marks::highlights(panel, asset),
    }
}

fn sections(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    lens: Lens,
    picture: &Picture,
    picked: Option<Pick>,
) {
    let grid = picture.sections.as_ref().map(|(grid, _)| *grid);
    let pointed = grid
        .zip(picked)
        .map(|(grid, pick)| grid.cell_at(picture.pose_of(pick.chunk).to_asset(pick.point).into()));
    if let Some((reading, grid)) = panel.reading.zip(grid) {
        cells::show(ui, panel, lens, reading, grid, picture.frame.poses[PieceId::MAIN.index()]);
        if response.clicked() && panel.view.scene.tool == Tool::Select {
            panel.view.heatmap.selected = pointed;
        }
    }
    // For the next frame, in which the flat heatmap is drawn first and may name a cell itself.
    panel.view.heatmap.hovered = pointed;
}

fn gizmos(ui: &Ui, panel: &mut PanelContext<'_>, lens: Lens, picture: &Picture, run: &Run) {
    let snaps = panel.view.scene.snaps != ui.input(|input| input.modifiers.command);
    let handles =
        Handles { ui, lens, steps: Steps::of(picture.grid_step(), snaps), id: Id::unique("scene") };
    panel.view.scene.cut.iter_mut().for_each(|cut| cut.show_handle(&handles, picture));
    if panel.view.scenario.tab == Tab::Asset {
        return asset::show(&handles, panel, picture);
    }
    forces::of_scenario(ui, panel, lens);
    if panel.view.scene.tool == Tool::Select {
        force_gizmo::show(
            &handles,
            panel,
            &Picture { frame: run.frame(Tick(0)).clone(), ..picture.clone() },
        );
    }
}

fn paint(ui: &Ui, panel: &PanelContext<'_>, lens: Lens, picture: Picture) {
    let Ok(renderer) = panel.graphics.clone() else { return };
    let draw = move |info: PaintCallbackInfo, _: &eframe::egui_glow::Painter| {
        let [viewport, clip] =
            [info.viewport_in_pixels(), info.clip_rect_in_pixels()].map(|it| three_d::Viewport {
                x: it.left_px,
                y: it.from_bottom_px,
                width: it.width_px.unsigned_abs(),
                height: it.height_px.unsigned_abs(),
            });
        if let Ok(mut renderer) = renderer.lock() {
            renderer.show(&picture, info.screen_size_px, viewport, clip.into());
        }
    };
    let (rect, callback): (Rect, _) =
        (lens.rect, Arc::new(eframe::egui_glow::CallbackFn::new(draw)));
    ui.painter().add(PaintCallback { rect, callback });
    // Seen edge-on, the ground would vanish.
    let is_level = lens.camera.is_orthographic() && lens.camera.axes()[2].z < 0.01;
    if let Some((ground, _)) = lens.project(glam::DVec3::ZERO).filter(|_| is_level) {
        ui.painter().hline(rect.x_range(), ground.y, Stroke::new(1.0, palette(ui).weak));
    }
}
