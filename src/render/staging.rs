//! How an asset is presented, which differs between one that stands and one that travels.

use blastlab_core::sim::Frame;
use blastlab_geometry::Bounds;
use glam::{DVec3, dvec3};

use super::Camera;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Staging {
    /// The first view.
    pub camera: Camera,
    /// From the front, and so that the first view has a lit and a shaded side.
    pub(super) to_sun: DVec3,
    /// How plainly the seams of sound bonds show.
    pub(super) seams: f32,
    /// Whether each chunk has a tint of its own.
    pub(super) is_stone: bool,
    /// Whether a figure stands beside it, to give the scale.
    pub has_figure: bool,
    /// Whether the camera and the shadows go with its main piece.
    pub(super) follows: bool,
}

impl Staging {
    pub fn of(frame: &Frame) -> Self {
        match frame.totals.vehicle {
            // Sheet metal has no joints to show. A vehicle gives the scale itself, and would run
            // the figure over.
            Some(_) => Self {
                camera: Camera::side_on(),
                to_sun: dvec3(0.62, -0.25, 0.744),
                seams: if frame.dents.is_some() { 0.0 } else { 0.12 },
                is_stone: false,
                has_figure: false,
                follows: true,
            },
            None => Self {
                camera: Camera::default(),
                to_sun: dvec3(-0.48, -0.6, 0.64),
                seams: 0.42,
                is_stone: true,
                has_figure: true,
                follows: false,
            },
        }
    }

    /// Where the figure stands.
    pub(super) fn figure_beside(bounds: Bounds) -> DVec3 {
        (bounds.min + dvec3(-0.7, -0.3, 0.0)).with_z(0.0)
    }

    /// What a camera should take in: the figure too, unless either would be a speck beside the other.
    pub fn to_frame(self, bounds: Bounds) -> Bounds {
        let is_like_it =
            (0.4..=8.0).contains(&bounds.size().max_element()) && bounds.size().z < 3.0;
        let head = Self::figure_beside(bounds).with_z(1.85);
        if self.has_figure && is_like_it { bounds.with(head) } else { bounds }
    }
}
