//! Converts between the world and the screen.

use blastlab_geometry::Ray;
use egui::{Pos2, Rect, vec2};
use glam::{DVec2, DVec3, dvec2};

use crate::render::{Camera, Pick, Picture};

/// The camera and the rectangle that it draws into.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub camera: Camera,
    pub rect: Rect,
}

impl Lens {
    /// Converts an offset on screen to the camera's units, in which half the view's height is 1 and y is up.
    pub fn to_camera_units(self, offset: egui::Vec2) -> DVec2 {
        dvec2(offset.x.into(), (-offset.y).into()) / f64::from(self.rect.height() / 2.0)
    }

    pub fn ray_through(&self, pointer: Pos2) -> Ray {
        self.camera.ray_through(self.to_camera_units(pointer - self.rect.center()))
    }

    /// Where a point of the world is on screen, and how many points long a metre is there. `None`
    /// behind the camera.
    pub fn project_with_scale(&self, point: DVec3) -> Option<(Pos2, f32)> {
        let (place, scale) = self.camera.project(point)?;
        let half_height = self.rect.height() / 2.0;
        let on_screen = self.rect.center() + vec2(place.x as f32, -place.y as f32) * half_height;
        Some((on_screen, scale as f32 * half_height))
    }

    /// Where a point of the world is on screen. `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let (on_screen, _) = self.project_with_scale(point)?;
        Some(on_screen)
    }

    /// `None` if any of the points is behind the camera.
    pub fn project_all(&self, points: impl IntoIterator<Item = DVec3>) -> Option<Vec<Pos2>> {
        points.into_iter().map(|point| self.project(point)).collect()
    }

    /// The direction from the scene to the camera.
    pub fn backward(&self) -> DVec3 {
        let [_, _, back] = self.camera.axes();
        back
    }
}

/// What the view draws in this frame, and what the pointer is on.
pub(super) struct DrawnScene {
    pub lens: Lens,
    pub picture: Picture,
    /// The point of the active object that the pointer is on, unless another object hides it.
    pub picked: Option<Pick>,
    /// The position in the scenario of any other object that the pointer is on.
    pub pointed_other: Option<usize>,
}
