//! Limits on how many images are held at once.
//!
//! A mesh and interiors that are at all of these limits together can be drawn and exported in 4 GiB.

/// In pixels. Every OpenGL driver of the last ten years takes textures of this size.
pub(super) const LONGEST_SIDE: u32 = 8192;
const LARGEST_IMAGE: u64 = (LONGEST_SIDE as u64).pow(2);

/// Why an image does not fit into an [`ImageBudget`], as a clause that follows "as".
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OverBudget {
    #[error("{images} together are past the limit of {} million pixels", limit / 1_000_000)]
    Pixels { images: &'static str, limit: u64 },
    #[error("{images} together are past the limit of {} MiB", limit >> 20)]
    Bytes { images: &'static str, limit: usize },
}

/// The pixels and bytes that a group of images, such as one mesh's, may take and has taken so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageBudget {
    /// What a message calls the group.
    images: &'static str,
    most_pixels: u64,
    /// The limit on the images as PNG or JPEG files. An export holds those several times over.
    most_bytes: usize,
    /// The pixels of a larger image are scaled down to this side. An export still gets all of them.
    longest_held_side: u32,
    spent_pixels: u64,
    spent_bytes: usize,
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
            spent_pixels: 0,
            spent_bytes: 0,
        }
    }

    /// The size at which an image of this size is held in memory.
    pub(super) fn held_size(&self, width: u32, height: u32) -> (u32, u32) {
        let divisor = width.max(height).div_ceil(self.longest_held_side);
        (width.div_ceil(divisor), height.div_ceil(divisor))
    }

    /// Counts one more image, at its held size. An image that does not fit costs nothing, so a
    /// smaller one may follow it.
    pub fn spend(&mut self, width: u32, height: u32, bytes: usize) -> Result<(), OverBudget> {
        let spent_pixels = self.spent_pixels + u64::from(width) * u64::from(height);
        let spent_bytes = self.spent_bytes + bytes;
        if spent_pixels > self.most_pixels {
            return Err(OverBudget::Pixels { images: self.images, limit: self.most_pixels });
        }
        if spent_bytes > self.most_bytes {
            return Err(OverBudget::Bytes { images: self.images, limit: self.most_bytes });
        }
        self.spent_pixels = spent_pixels;
        self.spent_bytes = spent_bytes;
        Ok(())
    }
}
