//! The orbiting camera: its moves, its matrices, and the mapping between the screen and the world.

use std::f64::consts::FRAC_PI_2;

use blastlab_geometry::{Bounds, Ray};
use glam::{DVec2, DVec3, dvec2, dvec3};

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f64 = 0.6;
/// The near plane's distance, as a share of the distance to the target.
const NEAR_PLANE: f64 = 0.02;
/// The limits on the distance to the target, in metres.
const MIN_DISTANCE: f64 = 0.02;
const MAX_DISTANCE: f64 = 5000.0;
/// An orthographic camera's eye is put this many times as far away, where rays are as good as parallel.
const ORTHOGRAPHIC_EYE_FACTOR: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Projection {
    Perspective,
    Orthographic,
    /// Set by looking along an axis. The next orbit brings the perspective back.
    OrthographicUntilOrbit,
}

/// A camera that orbits a point.
///
/// Screen positions and drags are measured from the view's centre, with Y up, in units of half the
/// view's height. An `aspect` is the view's width over its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(super) target: DVec3,
    /// From the eye to the target, in metres. Without perspective it only sets the zoom.
    pub(super) distance: f64,
    /// Radians round Z. At 0 the camera looks along +Y.
    yaw: f64,
    /// Radians above the horizon.
    pitch: f64,
    projection: Projection,
}

/// A move of the camera that follows a vehicle.
#[derive(Clone, Copy)]
pub(crate) struct CameraShift {
    /// The move of the target, in metres.
    pub offset: DVec3,
    /// The turn round Z, in radians.
    pub yaw: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: DVec3::Z,
            distance: 10.0,
            yaw: 0.48,
            pitch: 0.27,
            projection: Projection::Perspective,
        }
    }
}

impl Camera {
    /// A first view that is more from the side than the default, for assets that are long in Y.
    pub fn side_on() -> Self {
        Self { yaw: 1.02, pitch: 0.33, ..Self::default() }
    }

    /// A first view that is more from above than the default, for scenes.
    pub fn raised() -> Self {
        Self { pitch: 0.4, ..Self::default() }
    }

    /// A perspective view from the direction `side`, which is level or straight up.
    pub fn from_side(side: DVec3) -> Self {
        const ALMOST_LEVEL: f64 = 0.08;
        const ALMOST_VERTICAL: f64 = 1.55;
        if side.z > 0.5 {
            Self { yaw: 0.0, pitch: ALMOST_VERTICAL, ..Self::default() }
        } else {
            Self { yaw: yaw_from(side), pitch: ALMOST_LEVEL, ..Self::default() }
        }
    }

    /// The camera's unit vectors in the world: right, up, and back towards the viewer.
    pub fn axes(&self) -> [DVec3; 3] {
        let right = dvec3(self.yaw.cos(), self.yaw.sin(), 0.0);
        let back = right.cross(DVec3::Z) * self.pitch.cos() + DVec3::Z * self.pitch.sin();
        [right, back.cross(right), back]
    }

    pub fn eye(&self) -> DVec3 {
        let [_, _, back] = self.axes();
        let factor = if self.is_orthographic() { ORTHOGRAPHIC_EYE_FACTOR } else { 1.0 };
        self.target + back * (self.distance * factor)
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection != Projection::Perspective
    }

    pub fn set_orthographic(&mut self, is_on: bool) {
        self.projection = if is_on { Projection::Orthographic } else { Projection::Perspective };
    }

    /// Turns to an exact, orthographic view from the direction `side`, which is level or straight up.
    pub fn look_from(&mut self, side: DVec3) {
        if side.z > 0.5 {
            self.yaw = 0.0;
            self.pitch = FRAC_PI_2;
        } else {
            self.yaw = yaw_from(side);
            self.pitch = 0.0;
        }
        if !self.is_orthographic() {
            self.projection = Projection::OrthographicUntilOrbit;
        }
    }

    /// The matrix from the world to clip space. `far` is the far plane's distance, in metres.
    pub(super) fn view_projection(&self, aspect: f32, far: f32) -> three_d::Mat4 {
        let distance = self.distance as f32;
        let projection = if self.is_orthographic() {
            let top = distance * half_height() as f32;
            three_d::ortho(-top * aspect, top * aspect, -top, top, -far, far)
        } else {
            let field_of_view = three_d::radians(FIELD_OF_VIEW as f32);
            three_d::perspective(field_of_view, aspect, distance * NEAR_PLANE as f32, far)
        };
        let [_, up, back] = self.axes();
        projection * look_at(self.target + back * self.distance, self.target, up)
    }

    pub fn shifted(self, shift: CameraShift) -> Self {
        Self { target: self.target + shift.offset, yaw: self.yaw + shift.yaw, ..self }
    }

    /// The camera drawn back and up, so that an exploded asset stays in view.
    pub fn fitted_to_explosion(self, explosion: f64) -> Self {
        let growth = Self::explosion_growth(explosion);
        Self { target: self.target * growth, distance: self.distance * growth, ..self }
    }

    /// Roughly the factor by which an asset's bounds grow at this [explosion](super::ObjectPicture::explosion).
    pub fn explosion_growth(explosion: f64) -> f64 {
        1.0 + 0.85 * explosion
    }

    pub fn orbit(&mut self, drag: DVec2) {
        const RADIANS_PER_UNIT: f64 = 1.6;
        self.yaw -= drag.x * RADIANS_PER_UNIT;
        self.pitch = (self.pitch - drag.y * RADIANS_PER_UNIT).clamp(0.0, FRAC_PI_2);
        if self.projection == Projection::OrthographicUntilOrbit {
            self.projection = Projection::Perspective;
        }
    }

    /// Moves so that a point at the target's depth follows the drag. The target stays above ground.
    pub fn pan(&mut self, drag: DVec2) {
        let [right, up, _] = self.axes();
        self.target -= (right * drag.x + up * drag.y) * self.distance * half_height();
        self.target.z = self.target.z.max(0.0);
    }

    /// Divides the distance by `factor`, so a factor above 1 moves closer.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
    }

    /// Moves, without turning, so that `bounds` fill the view with a margin.
    pub fn frame(&mut self, bounds: Bounds, aspect: f64) {
        const MARGIN: f64 = 1.38;
        let [right, up, back] = self.axes();
        let is_orthographic = self.is_orthographic();
        let distance_to_show = |corner: DVec3| {
            let offset = corner - bounds.center();
            let across = (offset.dot(right).abs() / aspect).max(offset.dot(up).abs());
            let towards_eye = if is_orthographic { 0.0 } else { offset.dot(back) };
            towards_eye + across * MARGIN / half_height()
        };
        self.target = bounds.center() - DVec3::Z * (0.1 * bounds.size().z);
        self.distance = bounds.corners().map(distance_to_show).fold(MIN_DISTANCE, f64::max);
    }

    /// The ray into the world through a screen position.
    pub fn ray_through(&self, position: DVec2) -> Ray {
        let [right, up, back] = self.axes();
        let sideways = (right * position.x + up * position.y) * half_height();
        if self.is_orthographic() {
            Ray { origin: self.eye() + sideways * self.distance, direction: -back }
        } else {
            Ray { origin: self.eye(), direction: (sideways - back).normalize() }
        }
    }

    /// The screen position of `point`, and the screen length of a metre there. `None` if the point is
    /// behind the near plane.
    pub fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        let [right, up, back] = self.axes();
        let offset = point - self.eye();
        let depth = if self.is_orthographic() { self.distance } else { -offset.dot(back) };
        if depth > self.distance * NEAR_PLANE {
            let scale = 1.0 / (depth * half_height());
            Some((dvec2(offset.dot(right), offset.dot(up)) * scale, scale))
        } else {
            None
        }
    }
}

/// The yaw at which the eye lies in the level direction `side` from the target.
fn yaw_from(side: DVec3) -> f64 {
    side.x.atan2(-side.y)
}

/// Half the view's height in metres, at a depth of one metre.
fn half_height() -> f64 {
    (FIELD_OF_VIEW / 2.0).tan()
}

/// The matrix from the world to the frame of an eye.
pub(super) fn look_at(eye: DVec3, target: DVec3, up: DVec3) -> three_d::Mat4 {
    let single = |vector: DVec3| vector.as_vec3().to_array();
    three_d::Mat4::look_at_rh(single(eye).into(), single(target).into(), single(up).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_and_its_projection_agree() {
        let mut camera = Camera::default();
        camera.orbit(dvec2(0.7, -0.2));
        camera.pan(dvec2(0.3, -0.1));
        let position = dvec2(-0.8, 0.35);
        for is_orthographic in [false, true] {
            camera.set_orthographic(is_orthographic);
            let ray = camera.ray_through(position);
            let point = ray.at(ray.origin.distance(camera.target) - 3.0);
            let (projected, _) = camera.project(point).unwrap();
            assert!(projected.abs_diff_eq(position, 1e-9));

            let homogeneous = three_d::Vec3::from(point.as_vec3().to_array()).extend(1.0);
            let clip = camera.view_projection(2.0, 100.0) * homogeneous;
            let drawn = dvec2((2.0 * clip.x / clip.w).into(), (clip.y / clip.w).into());
            assert!(drawn.abs_diff_eq(position, 1e-4));
        }
    }

    #[test]
    fn framing_shows_all_of_the_bounds_and_fills_the_view() {
        let bounds = Bounds { min: dvec3(-7.0, -1.0, 0.0), max: dvec3(7.0, 1.0, 4.0) };
        for aspect in [0.5, 2.0] {
            let mut camera = Camera::default();
            camera.frame(bounds, aspect);
            // 0 in the middle of the view, and 1 on its edge.
            let outwardness = |corner| {
                let (position, _) = camera.project(corner).unwrap();
                (position / dvec2(aspect, 1.0)).abs().max_element()
            };
            assert!((0.6..1.0).contains(&bounds.corners().map(outwardness).fold(0.0, f64::max)));
        }
    }
}
