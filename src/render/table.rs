use std::sync::Arc;

use blastlab_core::{
    finish::Finish,
    material::Color,
    sim::{PieceId, Pose},
};
use blastlab_geometry::{Bond, ChunkId};
use three_d::{Context, Interpolation, Texture2D, Vec3, Wrapping};

use super::{Overlay, Picture};

/// Must match `entry` in `shaders/table.glsl`.
const WIDTH: usize = 1024;
/// In place of a size of 1, for a chunk that follows the folds.
const BENDS: f32 = 2.0;

/// A list of four-number entries that shaders can look up, held in a texture.
pub(super) struct DataTexture(pub Texture2D);

impl DataTexture {
    pub fn new(context: &Context, length: usize) -> Self {
        let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let rows = length.div_ceil(WIDTH).max(1) as u32;
        Self(Texture2D::new_empty::<[f32; 4]>(
            context,
            WIDTH as u32,
            rows,
            nearest,
            nearest,
            None,
            clamp,
            clamp,
        ))
    }

    pub fn fill(&self, mut entries: Vec<[f32; 4]>) {
        entries.resize(WIDTH * self.0.height() as usize, [0.0; 4]);
        self.0.fill(&entries);
    }
}

impl Picture {
    /// For each chunk its place and size, its rotation, and its colour and the number of its finish.
    pub fn chunk_table(&self) -> Vec<[f32; 4]> {
        let distinct = self.distinct_finishes();
        let number = |it: &Arc<Finish>| {
            distinct.iter().position(|known| Arc::ptr_eq(known, it)).unwrap_or(0) as f32
        };
        let finishes = Vec::from_iter(self.finishes.iter().map(number));
        let mut entries = room_for(3 * self.asset.chunk_ids().len());
        for chunk in self.asset.chunk_ids() {
            // A chunk that is not there is drawn with no size.
            let (pose, size) = match self.frame.bends(self.host_of(chunk)) && self.shows(chunk) {
                true => (self.exploded(chunk, self.frame.poses[PieceId::MAIN.index()]), BENDS),
                false if self.shows(chunk) => self.shrunk(chunk),
                false => (Pose::default(), 0.0),
            };
            let finish = finishes.get(self.meshes.chunk_bounds[chunk.index()].part.index());
            entries.extend::<[[f32; 4]; 3]>([
                pose.translation.extend(size).into(),
                pose.rotation.into(),
                shades(self.chunk_color(self.host_of(chunk)))
                    .extend(finish.copied().unwrap_or(0.0))
                    .into(),
            ]);
        }
        entries
    }

    /// A chunk that fades shrinks towards its own middle.
    fn shrunk(&self, chunk: ChunkId) -> (Pose, f32) {
        let (mut pose, size) = (self.pose_of(chunk), self.frame.size_of(self.host_of(chunk)));
        if size < 1.0 {
            let middle = self.meshes.chunk_bounds[chunk.index()].center;
            pose.translation += pose.turn_to_world(middle).as_vec3() * (1.0 - size);
        }
        (pose, size)
    }

    /// For each bond its colour and its health.
    pub fn bond_table(&self) -> Vec<[f32; 4]> {
        let color = |health: f32| {
            if self.overlay == Overlay::Bonds {
                self.overlay.color_of(health)
            } else {
                Color([0; 3])
            }
        };
        let mut entries = room_for(self.frame.health.len());
        // Most are alike.
        let intact: [f32; 4] = shades(color(1.0)).extend(1.0).into();
        // Worn sheet metal has dents, and no cracks.
        let cracks = |bond: &Bond| {
            self.frame.dents.as_ref().is_none_or(|it| bond.chunks().all(|chunk| it.is_glass(chunk)))
        };
        entries.extend(self.frame.health.iter().zip(self.asset.bonds()).map(|(&health, bond)| {
            match health {
                1.0 => intact,
                _ => shades(color(health))
                    .extend(if health == 0.0 || cracks(bond) { health } else { 1.0 })
                    .into(),
            }
        }));
        entries
    }
}

fn room_for(length: usize) -> Vec<[f32; 4]> {
    Vec::with_capacity(length.next_multiple_of(WIDTH))
}

/// Each channel from 0 to 1, still in sRGB.
pub(super) fn shades(color: Color) -> Vec3 {
    color.0.map(|channel| f32::from(channel) / 255.0).into()
}
