use three_d::{Context, Interpolation, Texture2D, Wrapping};

/// Must match `entry` in `shaders/table.glsl`.
const WIDTH: usize = 1024;

/// A list of four-number entries that shaders can look up, held in a texture.
pub(super) struct Table(pub Texture2D);

impl Table {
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

    pub fn fill(&self, entries: impl Iterator<Item = [f32; 4]>) {
        let padded = entries.chain(std::iter::repeat([0.0; 4]));
        self.0.fill(&padded.take(WIDTH * self.0.height() as usize).collect::<Vec<_>>());
    }
}
