//! The per-frame data of chunks and bonds, which the shaders look up in textures.
//!
//! `shaders/table.glsl` reads these tables, and must agree on their layout.

use std::sync::Arc;

use blastlab_core::{finish::MaterialSet, material::Color};
use blastlab_runtime::{Bond, ChunkId, PieceId, Pose};
use three_d::{Context, Interpolation, Texture2D, Vec3, Wrapping};

use super::{ObjectPicture, Overlay};

/// The number of entries in a row of a table's texture.
const TABLE_WIDTH: usize = 1024;
pub(super) const ENTRIES_PER_CHUNK: usize = 3;
/// This scale marks a chunk of a crumpling skin, which the shader dents and draws at full size.
const CRUMPLING_SCALE: f32 = 2.0;

/// An array of `vec4` for the shaders. OpenGL 3.3 has no storage buffers, so it is held in a texture.
pub(super) struct DataTexture {
    pub texture: Texture2D,
}

impl DataTexture {
    pub fn new(context: &Context, entry_count: usize) -> Self {
        let rows = entry_count.div_ceil(TABLE_WIDTH).max(1);
        Self { texture: unfiltered_texture::<[f32; 4]>(context, TABLE_WIDTH as u32, rows as u32) }
    }

    pub fn fill(&self, mut entries: Vec<[f32; 4]>) {
        entries.resize(TABLE_WIDTH * self.texture.height() as usize, [0.0; 4]);
        self.texture.fill(&entries);
    }
}

/// An empty texture with no filtering, mipmaps or wrapping.
pub(super) fn unfiltered_texture<T: three_d::TextureDataType>(
    context: &Context,
    width: u32,
    height: u32,
) -> Texture2D {
    let nearest = Interpolation::Nearest;
    let clamp = Wrapping::ClampToEdge;
    Texture2D::new_empty::<T>(context, width, height, nearest, nearest, None, clamp, clamp)
}

impl ObjectPicture {
    /// Three entries for each chunk: its translation and scale; its rotation; and its colour with the
    /// index of its material set.
    pub fn chunk_table(&self) -> Vec<[f32; 4]> {
        let distinct = self.distinct_material_sets();
        let index_of = |set: &Arc<MaterialSet>| {
            distinct.iter().position(|known| Arc::ptr_eq(known, set)).unwrap_or(0) as f32
        };
        let set_of_part: Vec<f32> = self.material_sets.iter().map(index_of).collect();

        let mut entries = table_with_capacity(ENTRIES_PER_CHUNK * self.asset.chunk_ids().len());
        for chunk in self.asset.chunk_ids() {
            let (pose, scale) = self.pose_and_scale(chunk);
            let color = srgb_vector(self.chunk_color(self.simulated_chunk(chunk)));
            let part = self.meshes.chunk_summaries[chunk.index()].part;
            let material_set = set_of_part.get(part.index()).copied().unwrap_or(0.0);
            entries.extend::<[[f32; 4]; ENTRIES_PER_CHUNK]>([
                pose.translation.extend(scale).into(),
                pose.rotation.into(),
                color.extend(material_set).into(),
            ]);
        }
        entries
    }

    fn pose_and_scale(&self, chunk: ChunkId) -> (Pose, f32) {
        // Every chunk is in the vertex buffers, so one that is absent is drawn with no size.
        if !self.is_drawn(chunk) {
            return (Pose::default(), 0.0);
        }
        let simulated = self.simulated_chunk(chunk);
        if self.frame.bends(simulated) {
            return (
                self.exploded(chunk, self.frame.poses[PieceId::MAIN.index()]),
                CRUMPLING_SCALE,
            );
        }

        let mut pose = self.pose_of(chunk);
        let scale = self.frame.size_of(simulated);
        if scale < 1.0 {
            // The shader scales about the asset's origin, but fading debris shrinks towards its own centre.
            let center = self.meshes.chunk_summaries[chunk.index()].center;
            pose.translation += pose.turn_to_world(center).as_vec3() * (1.0 - scale);
        }
        (pose, scale)
    }

    /// One entry for each bond: the colour of its line, and the health that its crack is drawn by.
    pub fn bond_table(&self) -> Vec<[f32; 4]> {
        let line_color = |health: f32| {
            let color = if self.overlay == Overlay::Bonds {
                self.overlay.color_of(health)
            } else {
                Color([0; 3])
            };
            srgb_vector(color)
        };
        // Worn sheet metal has dents instead of cracks, so on a crumpling body only glass cracks.
        let can_crack = |bond: &Bond| {
            self.frame
                .dents
                .as_ref()
                .is_none_or(|dents| bond.chunks().all(|chunk| dents.is_glass(chunk)))
        };
        // Most bonds are intact, so their entry is worked out only once.
        let intact: [f32; 4] = line_color(1.0).extend(1.0).into();
        let entry_of = |(&health, bond): (&f32, &Bond)| {
            if health == 1.0 {
                return intact;
            }
            let shown_health = if health == 0.0 || can_crack(bond) { health } else { 1.0 };
            line_color(health).extend(shown_health).into()
        };

        let mut entries = table_with_capacity(self.frame.health.len());
        entries.extend(self.frame.health.iter().zip(self.asset.bonds()).map(entry_of));
        entries
    }
}

/// An empty table with room for whole rows, so that [`DataTexture::fill`] need not reallocate it.
fn table_with_capacity(entry_count: usize) -> Vec<[f32; 4]> {
    Vec::with_capacity(entry_count.next_multiple_of(TABLE_WIDTH))
}

/// A colour with each channel from 0 to 1, still in sRGB.
pub(super) fn srgb_vector(Color(channels): Color) -> Vec3 {
    channels.map(|channel| f32::from(channel) / 255.0).into()
}
