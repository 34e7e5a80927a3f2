//! Why an asset cannot be encoded.

use std::path::Path;

use crate::diagnostic::FileError;

#[derive(Debug, thiserror::Error)]
pub enum EncodeError {
    #[error("It would be past the 4 GiB that a GLB can hold; use fewer chunks")]
    GlbTooLarge,
    #[error(
        "It would need {count} joints for its chunks and the cuts in its glass, and a mesh can have \
         {limit}; use fewer chunks"
    )]
    TooManyJoints { count: usize, limit: usize },
    #[error(
        "It would need {count} texels, one for each chunk in each tick, and the limit is {limit}; \
         use fewer chunks or a shorter duration"
    )]
    TooManyPoses { count: usize, limit: usize },
    /// Both fields are in bytes.
    #[error(
        "It would be {} MiB, and the engine reads at most {}; use fewer chunks",
        size >> 20,
        limit >> 20
    )]
    BlastTooLarge { size: usize, limit: usize },
    #[error(
        "An FBX needs a copy of a texture for each colour that tints it, and these would be past \
         the limit of {} million pixels; use smaller textures, or export a .glb",
        limit / 1_000_000
    )]
    TooManyTintedPixels { limit: u64 },
    #[error(transparent)]
    Image(#[from] image::ImageError),
    #[error(transparent)]
    Exr(#[from] exr::error::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Fbx(#[from] fbxcel::writer::v7400::binary::Error),
    #[error(transparent)]
    Capnp(#[from] capnp::Error),
}

impl EncodeError {
    /// The error for the file that was to be written at `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError::new(path, self.to_string())
    }
}
