//! The camera, light and props with which an asset is presented. Vehicles and structures differ in them.

use blastlab_core::sim::Frame;
use blastlab_geometry::Bounds;
use glam::{DVec3, dvec3};

use super::Camera;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Staging {
    /// The camera of the first view, before it is framed.
    pub camera: Camera,
    /// The direction to the sun. It is in front, and gives the first view a lit and a shaded side.
    pub(super) to_sun: DVec3,
    /// The opacity of intact bonds' seams in the overlays, from 0 to 1.
    pub(super) seam_opacity: f32,
    /// Whether the chunks differ a little in brightness in the material overlay, as stones do.
    pub(super) varies_brightness: bool,
    /// Whether a figure stands beside the asset, to give the scale.
    pub has_figure: bool,
    /// Whether the camera and the shadow map move with the asset's main piece.
    pub(super) follows_main_piece: bool,
}

impl Staging {
    pub fn of(frame: &Frame) -> Self {
        if frame.totals.vehicle.is_some() {
            Self {
                camera: Camera::side_on(),
                to_sun: dvec3(0.62, -0.25, 0.744),
                // Sheet metal has no joints to show.
                seam_opacity: if frame.dents.is_some() { 0.0 } else { 0.12 },
                varies_brightness: false,
                // A vehicle gives the scale itself, and would run the figure over.
                has_figure: false,
                follows_main_piece: true,
            }
        } else {
            Self::of_a_structure()
        }
    }

    fn of_a_structure() -> Self {
        Self {
            camera: Camera::default(),
            to_sun: dvec3(-0.48, -0.6, 0.64),
            seam_opacity: 0.42,
            varies_brightness: true,
            has_figure: true,
            follows_main_piece: false,
        }
    }

    /// Several objects give each other their scale, and are seen from high enough to tell their places.
    pub(super) fn of_a_scene() -> Self {
        Self { camera: Camera::raised(), has_figure: false, ..Self::of_a_structure() }
    }

    /// Where the figure's feet are, beside an asset with these bounds.
    pub(super) fn figure_position(bounds: Bounds) -> DVec3 {
        (bounds.min + dvec3(-0.7, -0.3, 0.0)).with_z(0.0)
    }

    /// The bounds that the camera should frame. They take in the figure, unless it or the asset would
    /// be a speck beside the other.
    pub fn bounds_to_frame(self, bounds: Bounds) -> Bounds {
        let is_human_sized =
            (0.4..=8.0).contains(&bounds.size().max_element()) && bounds.size().z < 3.0;
        let figure_head = Self::figure_position(bounds).with_z(1.85);
        if self.has_figure && is_human_sized { bounds.with(figure_head) } else { bounds }
    }
}
