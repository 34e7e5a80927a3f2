use std::f64::consts::FRAC_PI_2;

use blastlab_geometry::{Bounds, Ray};
use glam::{DVec2, DVec3, dvec2, dvec3};

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f64 = 0.6;
/// Radians above the horizon.
const STEEPEST: f64 = 1.55;

/// An orthographic eye is taken to be this many times as far away, where rays are as good as parallel.
const FAR_AWAY: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Projection {
    Perspective,
    Orthographic,
    /// It came with a view along an axis, and goes when the camera is turned.
    OrthographicUntilOrbit,
}

/// A camera that orbits a point. Places on screen are given from its centre, with Y up and in
/// units of half its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(super) target: DVec3,
    pub(super) distance: f64,
    /// Radians round Z; 0 looks along +Y.
    yaw: f64,
    /// Radians above the horizon.
    pitch: f64,
    projection: Projection,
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
    /// Right, up, and back towards the viewer.
    pub fn axes(&self) -> [DVec3; 3] {
        let right = dvec3(self.yaw.cos(), self.yaw.sin(), 0.0);
        let back = right.cross(DVec3::Z) * self.pitch.cos() + DVec3::Z * self.pitch.sin();
        [right, back.cross(right), back]
    }

    pub fn eye(&self) -> DVec3 {
        let distance = self.distance * if self.is_orthographic() { FAR_AWAY } else { 1.0 };
        self.target + self.axes()[2] * distance
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection != Projection::Perspective
    }

    pub fn set_orthographic(&mut self, is_on: bool) {
        self.projection = if is_on { Projection::Orthographic } else { Projection::Perspective };
    }

    /// Turns to look straight back along `side`, which is level or straight up, without perspective.
    pub fn look_from(&mut self, side: DVec3) {
        let is_above = side.z > 0.5;
        (self.yaw, self.pitch) =
            if is_above { (0.0, FRAC_PI_2) } else { (side.x.atan2(-side.y), 0.0) };
        if !self.is_orthographic() {
            self.projection = Projection::OrthographicUntilOrbit;
        }
    }

    /// Of a view that is `aspect` times as wide as it is high, and takes in all within `reach` metres.
    pub(super) fn view_projection(&self, aspect: f32, reach: f32) -> three_d::Mat4 {
        let ([_, up, back], distance) = (self.axes(), self.distance as f32);
        let half = distance * half_height() as f32;
        let projection = match self.is_orthographic() {
            true => three_d::ortho(-half * aspect, half * aspect, -half, half, -reach, reach),
            false => three_d::perspective(
                three_d::radians(FIELD_OF_VIEW as f32),
                aspect,
                distance * 0.02,
                reach,
            ),
        };
        let [from, at] = [self.target + back * self.distance, self.target]
            .map(|it| it.as_vec3().to_array().into());
        projection * three_d::Mat4::look_at_rh(from, at, up.as_vec3().to_array().into())
    }

    /// Looking from the side, as suits something that is long in Y.
    pub fn side_on() -> Self {
        Self { yaw: 1.02, pitch: 0.33, ..Self::default() }
    }

    /// Looking back along `side`, which is level or straight up.
    pub fn from_side(side: DVec3) -> Self {
        const ALMOST_LEVEL: f64 = 0.08;
        let (yaw, pitch) = match side.z > 0.5 {
            true => (0.0, STEEPEST),
            false => (side.x.atan2(-side.y), ALMOST_LEVEL),
        };
        Self { yaw, pitch, ..Self::default() }
    }

    /// By an offset, and by a turn round the upright in radians.
    pub fn shifted(self, (offset, turn): (DVec3, f64)) -> Self {
        Self { target: self.target + offset, yaw: self.yaw + turn, ..self }
    }

    /// Drawn back and up as far as an asset grows by this explosion.
    pub fn following(self, explosion: f64) -> Self {
        let growth = Self::growth(explosion);
        Self { target: self.target * growth, distance: self.distance * growth, ..self }
    }

    pub fn growth(explosion: f64) -> f64 {
        1.0 + 0.85 * explosion
    }

    pub fn orbit(&mut self, drag: DVec2) {
        self.yaw -= drag.x * 1.6;
        self.pitch = (self.pitch - drag.y * 1.6).clamp(0.0, FRAC_PI_2);
        if self.projection == Projection::OrthographicUntilOrbit {
            self.projection = Projection::Perspective;
        }
    }

    /// Moves so that the point at the target's depth follows the drag.
    pub fn pan(&mut self, drag: DVec2) {
        let [right, up, _] = self.axes();
        self.target -= (right * drag.x + up * drag.y) * self.distance * half_height();
        self.target.z = self.target.z.max(0.0);
    }

    /// A factor above 1 moves closer.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(0.02, 5000.0);
    }

    /// Fits `bounds` into a view that is `aspect` times as wide as it is high.
    pub fn frame(&mut self, bounds: Bounds, aspect: f64) {
        const MARGIN: f64 = 1.38;
        let [right, up, back] = self.axes();
        let is_orthographic = self.is_orthographic();
        let needed = |corner: DVec3| {
            let offset = corner - bounds.center();
            let across = (offset.dot(right).abs() / aspect).max(offset.dot(up).abs());
            let nearness = if is_orthographic { 0.0 } else { offset.dot(back) };
            nearness + across * MARGIN / half_height()
        };
        self.target = bounds.center() - DVec3::Z * (0.1 * bounds.size().z);
        self.distance = bounds.corners().map(needed).fold(0.02, f64::max);
    }

    pub fn ray_through(&self, place: DVec2) -> Ray {
        let [right, up, back] = self.axes();
        let aside = (right * place.x + up * place.y) * half_height();
        match self.is_orthographic() {
            true => Ray { origin: self.eye() + aside * self.distance, direction: -back },
            false => Ray { origin: self.eye(), direction: (aside - back).normalize() },
        }
    }

    /// Where `point` appears, and how large a metre appears there. `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        let [right, up, back] = self.axes();
        let offset = point - self.eye();
        let depth = if self.is_orthographic() { self.distance } else { -offset.dot(back) };
        let scale = 1.0 / (depth * half_height());
        (depth > self.distance * 0.02)
            .then(|| (dvec2(offset.dot(right), offset.dot(up)) * scale, scale))
    }
}

fn half_height() -> f64 {
    (FIELD_OF_VIEW / 2.0).tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_and_its_projection_agree() {
        let mut camera = Camera::default();
        camera.orbit(dvec2(0.7, -0.2));
        camera.pan(dvec2(0.3, -0.1));
        let place = dvec2(-0.8, 0.35);
        for is_orthographic in [false, true] {
            camera.set_orthographic(is_orthographic);
            let ray = camera.ray_through(place);
            let point = ray.at(ray.origin.distance(camera.target) - 3.0);
            assert!(camera.project(point).unwrap().0.abs_diff_eq(place, 1e-9));
            let drawn = camera.view_projection(2.0, 100.0)
                * three_d::Vec3::from(point.as_vec3().to_array()).extend(1.0);
            assert!(
                dvec2((2.0 * drawn.x / drawn.w).into(), (drawn.y / drawn.w).into())
                    .abs_diff_eq(place, 1e-4)
            );
        }
    }

    #[test]
    fn framing_shows_all_of_the_bounds_and_fills_the_view() {
        let bounds = Bounds { min: dvec3(-7.0, -1.0, 0.0), max: dvec3(7.0, 1.0, 4.0) };
        for aspect in [0.5, 2.0] {
            let mut camera = Camera::default();
            camera.frame(bounds, aspect);
            let reach = |corner| {
                (camera.project(corner).unwrap().0 / dvec2(aspect, 1.0)).abs().max_element()
            };
            assert!((0.6..1.0).contains(&bounds.corners().map(reach).fold(0.0, f64::max)));
        }
    }
}
