//! Vertex animation textures: the pose of every chunk at every tick, as two images of 32-bit floats.
//!
//! The texels run row by row from the top. The first hold the rig's chunks at rest, and after those
//! come the same chunks at each tick. Like a GLB, the values have Y up and include the scene's base.

use std::io::Cursor;

use blastlab_geometry::Bounds;
use blastlab_runtime::Tick;
use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use glam::{Quat, Vec4};

use super::{
    EncodeError,
    gltf::extras::to_y_up,
    scene::{BakedAnimation, ExportScene},
};

/// Every GPU that runs Godot takes a texture with sides of this length.
const LONGEST_SIDE: usize = 4096;

pub(crate) struct PoseTextures {
    /// Each chunk's centre of mass. W is 1 while the chunk is visible, and else 0.
    positions: Vec<Vec4>,
    /// Each chunk's rotation about that centre, as a quaternion.
    rotations: Vec<Vec4>,
    /// Holds every chunk throughout the run. An engine would otherwise cull by the intact asset.
    pub bounds: Bounds,
}

impl PoseTextures {
    pub fn new(scene: &ExportScene<'_>, animation: &BakedAnimation) -> Result<Self, EncodeError> {
        let chunks = Vec::from_iter(animation.rig.chunks.iter().map(|&id| scene.asset.chunk(id)));
        let count = chunks.len() * (animation.last_tick.0 as usize + 2);
        let limit = LONGEST_SIDE * LONGEST_SIDE;
        if count > limit {
            return Err(EncodeError::TooManyPoses { count, limit });
        }

        let base = to_y_up(scene.base);
        let at_rest = Vec::from_iter(chunks.iter().map(|chunk| to_y_up(chunk.centroid())));
        let mut positions = Vec::from_iter(at_rest.iter().map(|&pivot| (base + pivot).extend(1.0)));
        let mut rotations = vec![Vec4::from(Quat::IDENTITY); chunks.len()];
        for tick in (0..=animation.last_tick.0).map(Tick) {
            for (index, track) in animation.tracks.iter().enumerate() {
                let position = base + track.translation_at(tick).unwrap_or(at_rest[index]);
                let is_visible = track.visibility_at(tick).unwrap_or(chunks[index].is_support);
                positions.push(position.extend(is_visible.into()));
                rotations.push(track.rotation_at(tick).unwrap_or_default().into());
            }
        }

        let reach = chunks.iter().map(|chunk| chunk.bounds.size().length()).fold(0.0, f64::max);
        let centers = positions.iter().map(|position| position.truncate().as_dvec3());
        let bounds = Bounds::around(centers.flat_map(|center| [center - reach, center + reach]));
        Ok(Self { positions, rotations, bounds })
    }

    /// The OpenEXR files of the positions and of the rotations.
    pub fn encode(&self) -> Result<[Vec<u8>; 2], EncodeError> {
        let (positions, rotations) =
            rayon::join(|| exr_of(&self.positions), || exr_of(&self.rotations));
        Ok([positions?, rotations?])
    }
}

/// An image that is about square. The rest of its last row is 0.
fn exr_of(texels: &[Vec4]) -> exr::error::Result<Vec<u8>> {
    let width = texels.len().isqrt().next_power_of_two();
    let texel_at = |Vec2(column, row): Vec2<usize>| -> (f32, f32, f32, f32) {
        texels.get(row * width + column).copied().unwrap_or_default().into()
    };
    let size = (width, texels.len().div_ceil(width));
    let image = Image::from_encoded_channels(
        size,
        Encoding::SMALL_LOSSLESS,
        SpecificChannels::rgba(texel_at),
    );
    let mut file = Vec::new();
    image.write().non_parallel().to_buffered(Cursor::new(&mut file))?;
    Ok(file)
}
