//! Limits on how many images are held at once.
//!
//! A mesh and interiors that are at all of these limits together can be drawn and exported in 4 GiB.

/// Pixels. Every OpenGL driver of the last ten years takes as many.
pub(super) const LONGEST_SIDE: u32 = 8192;
const LARGEST_IMAGE: u64 = (LONGEST_SIDE as u64).pow(2);

/// The pixels and bytes that a group of images, such as one mesh's, may take and has taken so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageBudget {
    /// What a message calls the group.
    images: &'static str,
    most_pixels: u64,
    /// As PNG or JPEG. An export holds those several times over.
    most_bytes: usize,
    /// The pixels of a larger image are scaled down to this side. An export still gets all of them.
    longest_held_side: u32,
    pixels: u64,
    bytes: usize,
}

impl ImageBudget {
    pub const OF_MESH: Self = Self::new("the file's images", 4 * LARGEST_IMAGE, 256 << 20);
    /// For the maps that are computed from a mesh's images, such as roughness with metalness.
    pub const OF_COMBINED_MAPS: Self = Self::new("the combined maps", 2 * LARGEST_IMAGE, 0);
    /// For the interior images of one asset's materials.
    pub const OF_INTERIORS: Self = Self {
        longest_held_side: 2048,
        ..Self::new("the asset's interiors", LARGEST_IMAGE, 128 << 20)
    };

    const fn new(images: &'static str, most_pixels: u64, most_bytes: usize) -> Self {
        Self {
            images,
            most_pixels,
            most_bytes,
            longest_held_side: LONGEST_SIDE,
            pixels: 0,
            bytes: 0,
        }
    }

    /// The size at which an image of this size is held in memory.
    pub(super) fn held_size(&self, width: u32, height: u32) -> (u32, u32) {
        let divisor = width.max(height).div_ceil(self.longest_held_side);
        (width.div_ceil(divisor), height.div_ceil(divisor))
    }

    /// Counts one more image, at its held size. One that does not fit costs nothing, so a smaller one may follow it.
    pub fn spend(&mut self, width: u32, height: u32, bytes: usize) -> Result<(), String> {
        let pixels = self.pixels + u64::from(width) * u64::from(height);
        let bytes = self.bytes + bytes;
        let limit = if pixels > self.most_pixels {
            format!("{} million pixels", self.most_pixels / 1_000_000)
        } else if bytes > self.most_bytes {
            format!("{} MiB", self.most_bytes >> 20)
        } else {
            (self.pixels, self.bytes) = (pixels, bytes);
            return Ok(());
        };
        Err(format!("{} together are past the limit of {limit}", self.images))
    }
}
