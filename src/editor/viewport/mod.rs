//! The 3D view, and what the mouse does in it.

pub(super) mod asset;
pub(super) mod cells;
pub(super) mod command;
pub(super) mod gizmos;
mod handler;
pub(super) mod legend;
pub(super) mod marks;
pub(super) mod notices;
pub(super) mod state;
pub(super) mod toolbar;

use std::sync::Arc;

use egui::{
    CursorIcon, PaintCallback, PaintCallbackInfo, PointerButton, Pos2, Rect, Response, Role, Sense,
    Ui, WidgetInfo, vec2,
};
use glam::{DVec2, DVec3, dvec2};

use super::{
    PanelContext, ScenarioCommand, Selection, Tab, Tool, shell::menus, theme::palette, verdict,
};
use crate::{
    asset::{Asset, Bounds, Ray},
    material::Color,
    render::{Camera, Overlay, Pick, Picture, Staging},
    sections::Cell,
    sim::PieceId,
};

/// The camera and the rectangle that it draws into.
#[derive(Clone, Copy)]
struct Lens {
    camera: Camera,
    rect: Rect,
}

impl Lens {
    /// From points on screen to the camera's units.
    fn scaled(&self, offset: egui::Vec2) -> DVec2 {
        dvec2(offset.x.into(), (-offset.y).into()) / f64::from(self.rect.height() / 2.0)
    }

    fn ray_through(&self, pointer: Pos2) -> Ray {
        self.camera.ray_through(self.scaled(pointer - self.rect.center()))
    }

    /// Where a point of the world is on screen, and how long a metre is there.
    fn project(&self, point: DVec3) -> Option<(Pos2, f32)> {
        let (place, scale) = self.camera.project(point)?;
        let half = self.rect.height() / 2.0;
        Some((
            self.rect.center() + vec2(place.x as f32, -place.y as f32) * half,
            scale as f32 * half,
        ))
    }
}

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "3D view"));
    response.context_menu(|ui| menus::show(ui, panel, menus::scene(panel)));
    ui.set_clip_rect(rect);
    ui.painter().rect_filled(rect, 0.0, palette(ui).well);

    if let (Some(run), Some(frame), true) =
        (&panel.preview.shown, panel.frame(), rect.is_positive())
    {
        let asset = &run.asset;
        frame_if_new(panel, asset, Staging::of(frame), rect);
        panel.view.scene.camera =
            steered(ui, &response, Lens { camera: panel.view.scene.camera, rect });
        let camera = panel.view.scene.camera.following(panel.view.scenario.shown_explosion());
        let lens = Lens { camera: camera.shifted(Picture::pursuit(asset, frame)), rect };
        let sections = panel.reading.filter(|_| panel.view.scene.overlay == Overlay::Sections);
        let sections = sections.and_then(|reading| Some((reading, reading.vehicle.as_ref()?.grid)));

        // The run on show can be of an asset with more parts than the documents now have.
        let color =
            |part: usize| panel.preview.swatches.get(part).map_or(Color([170; 3]), |it| it.color);
        let parts =
            asset.support_chunks().iter().map(|chunk| chunk.part.index() + 1).max().unwrap_or(0);
        let is_picking = panel.view.scenario.is_picking_anchors();
        let lit = panel
            .view
            .scene
            .pointed_chunk
            .filter(|it| is_picking && it.index() < asset.support_chunks().len());
        let picture = Picture {
            asset: asset.clone(),
            meshes: run.stage.meshes.clone(),
            frame: frame.clone(),
            materials: (0..parts).map(color).collect(),
            finishes: panel.preview.swatches.iter().map(|it| it.finish.clone()).collect(),
            shows_seams: panel.view.scenario.shows_seams && panel.view.scenario.tab == Tab::Asset,
            depth: panel.view.scenario.depth.filter(|_| panel.view.scenario.tab == Tab::Asset),
            overlay: panel.view.scene.overlay,
            sections: sections.map(|(reading, grid)| {
                (grid, Cell::all().map(|cell| reading.color(cell)).collect())
            }),
            camera: lens.camera,
            explosion: panel.view.scenario.shown_explosion(),
            dark: ui.visuals().dark_mode,
            highlights: marks::highlights(panel, asset).into_iter().chain(lit).collect(),
        };
        paint(ui, panel, rect, picture.clone());
        panel.view.scene.picture = Some(picture.clone());
        marks::show(ui, panel, lens, &picture);

        match panel.view.scenario.tab {
            Tab::Asset => asset::show(ui, panel, lens, &picture),
            Tab::Forces => gizmos::of_scenario(ui, panel, lens),
        }
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let picked = pointer.and_then(|pointer| picture.pick(lens.ray_through(pointer)));
        let pointed = sections.zip(picked).map(|((_, grid), pick)| {
            grid.cell_at(picture.pose_of(pick.chunk).to_asset(pick.point).into())
        });
        if let Some((reading, grid)) = sections {
            cells::show(ui, panel, lens, reading, grid, frame.poses[PieceId::MAIN.index()]);
            if response.clicked() && panel.view.scene.tool == Tool::Select {
                panel.view.heatmap.selected = pointed;
            }
        }
        // For the next frame, in which the flat heatmap is drawn first and may name a cell itself.
        panel.view.heatmap.hovered = pointed;
        panel.view.scene.pointed_chunk = picked.map(|pick| pick.chunk);
        if is_picking {
            if panel.view.scene.pointed_chunk != lit {
                ui.ctx().request_repaint();
            }
            asset::pick_anchor(ui, panel, &response, asset, picked);
        } else {
            // A force is aimed at where the chunk really is.
            let real = |pick: Pick| Pick {
                point: frame
                    .pose_of(pick.chunk)
                    .to_world(picture.pose_of(pick.chunk).to_asset(pick.point)),
                ..pick
            };
            match panel.view.scene.tool {
                Tool::Select => marks::select(panel, &response, lens, &picture, picked),
                _ => use_tool(ui, panel, &response, lens, picked.map(real)),
            }
        }
        let taken = verdict::show(ui, panel, rect);
        legend::show(ui, panel, rect, taken, &picture, picked.map(|pick| pick.chunk));
    }
    notices::show(ui, panel, rect);
}

fn frame_if_new(panel: &mut PanelContext<'_>, asset: &Asset, staging: Staging, view: Rect) {
    let bounds = asset.bounds();
    let is_on_show = panel.preview.current().is_some() || panel.preview.obstacle.is_some();
    let fits =
        |framed: Bounds| framed.size().distance(bounds.size()) < 0.2 * bounds.size().length();
    if !panel.view.scene.framed.is_some_and(fits) && is_on_show {
        if panel.view.scene.staging.replace(staging) != Some(staging) {
            panel.view.scene.camera = staging.camera;
        }
        panel.view.scene.camera.frame(staging.to_frame(bounds), view.aspect_ratio().into());
        panel.view.scene.framed = Some(bounds);
    }
}

/// The camera after this frame's dragging and scrolling.
fn steered(ui: &Ui, response: &Response, lens: Lens) -> Camera {
    let (mut camera, drag) = (lens.camera, lens.scaled(response.drag_delta()));
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        camera.orbit(drag);
    } else if response.dragged() {
        camera.pan(drag);
    }
    if response.hovered() {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        camera.zoom(factor.into());
    }
    camera
}

fn paint(ui: &Ui, panel: &PanelContext<'_>, rect: Rect, picture: Picture) {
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
    ui.painter()
        .add(PaintCallback { rect, callback: Arc::new(eframe::egui_glow::CallbackFn::new(draw)) });
}

fn use_tool(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    response: &Response,
    lens: Lens,
    picked: Option<Pick>,
) {
    let forces = &panel.scenario().forces;

    // The selected force comes last, so that it is the one that a new force is like.
    let selected = match panel.view.scenario.selection {
        Some(Selection::Force(index)) => forces.get(index),
        _ => None,
    };
    let earlier = forces.iter().chain(selected);
    if let Some(force) = picked
        .and_then(|pick| panel.view.scene.tool.aim(earlier, panel.weapons(), &pick, &lens.camera))
    {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        gizmos::outline(ui, panel, lens, &force.action_with(panel.weapons()), palette(ui).text);
        if response.clicked() {
            panel.send(ScenarioCommand::Strike(force));
        }
    }
}
