//! The sun, and the part of the world that its shadow map covers.

use glam::DVec3;
use three_d::Mat4;

use crate::render::{Picture, camera::look_at};

/// The width and height of the shadow map, in texels.
pub(super) const SHADOW_MAP_SIZE: u32 = 1536;

pub(super) struct Sun {
    /// The direction from the asset to the sun.
    pub direction: DVec3,
    /// The matrix from the world to the shadow map's clip space.
    pub view_projection: Mat4,
    /// The width of a shadow map texel, in metres.
    pub texel_size: f32,
}

impl Sun {
    /// Covers the objects and the ground round them. Debris that flies further casts no shadow, which
    /// is better than blurring all shadows to take it in.
    pub fn over(picture: &Picture) -> Self {
        let bounds = if picture.is_scene() { picture.scene_bounds() } else { picture.bounds() };
        let center = bounds.center() + picture.travel();
        let room = if picture.is_scene() { 0.75 } else { 1.2 };
        let reach = (bounds.size().length() * room + 1.0) as f32;
        let projection = three_d::ortho(-reach, reach, -reach, reach, -3.0 * reach, 3.0 * reach);
        let direction = picture.staging().to_sun;
        Self {
            direction,
            view_projection: projection * look_at(center + direction, center, DVec3::Z),
            texel_size: 2.0 * reach / SHADOW_MAP_SIZE as f32,
        }
    }
}
