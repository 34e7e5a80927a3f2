use blastlab_geometry::Ray;
use egui::{Pos2, Rect, vec2};
use glam::{DVec2, DVec3, dvec2};

use crate::render::Camera;

/// The camera and the rectangle that it draws into.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub camera: Camera,
    pub rect: Rect,
}

impl Lens {
    /// From points on screen to the camera's units.
    pub fn scaled(&self, offset: egui::Vec2) -> DVec2 {
        dvec2(offset.x.into(), (-offset.y).into()) / f64::from(self.rect.height() / 2.0)
    }

    pub fn ray_through(&self, pointer: Pos2) -> Ray {
        self.camera.ray_through(self.scaled(pointer - self.rect.center()))
    }

    /// Where a point of the world is on screen, and how long a metre is there.
    pub fn project(&self, point: DVec3) -> Option<(Pos2, f32)> {
        let (place, scale) = self.camera.project(point)?;
        let half = self.rect.height() / 2.0;
        Some((
            self.rect.center() + vec2(place.x as f32, -place.y as f32) * half,
            scale as f32 * half,
        ))
    }

    /// Those of a flat shape, unless one is behind the camera.
    pub fn project_all(&self, points: impl IntoIterator<Item = DVec3>) -> Option<Vec<Pos2>> {
        points.into_iter().map(|it| Some(self.project(it)?.0)).collect()
    }
}
