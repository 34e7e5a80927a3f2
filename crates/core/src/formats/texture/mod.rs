//! Decodes a texture's image file, strips its metadata, and counts it against an [`ImageBudget`].

mod budget;
mod metadata;

use std::{io::Cursor, path::Path};

use blastlab_geometry::Texture;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage, imageops,
};

pub(crate) use budget::ImageBudget;

use self::budget::{LONGEST_SIDE, OverBudget};
use crate::{
    diagnostic::FileError,
    disk::{Sources, as_spelt_on_disk, in_real_folder},
};

pub const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "webp", "bmp"];

/// Why an image cannot be used, as a clause that follows "as".
#[derive(Debug, thiserror::Error)]
pub(super) enum UnusableImage {
    #[error("it is no PNG, JPEG, TGA, WebP or BMP")]
    UnknownFormat,
    #[error("it is damaged: {}", .0.to_string().trim())]
    Damaged(#[from] ImageError),
    #[error("it is cut off")]
    CutOff,
    #[error("it is {width} × {height} pixels, and the limit is {LONGEST_SIDE} on a side")]
    BadSize { width: u32, height: u32 },
    #[error(transparent)]
    OverBudget(#[from] OverBudget),
}

/// `name` is needed to recognise a TGA, which has no signature.
pub(super) fn decode(
    bytes: Vec<u8>,
    name: &str,
    budget: &mut ImageBudget,
) -> Result<Texture, UnusableImage> {
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name)).ok();
    let format = format.filter(ImageFormat::reading_enabled).ok_or(UnusableImage::UnknownFormat)?;
    let decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(UnusableImage::BadSize { width, height });
    }

    // Tried on a copy of the budget first, so that an image that is past the limit is not decoded.
    let (held_width, held_height) = budget.held_size(width, height);
    let mut trial = *budget;
    trial.spend(held_width, held_height, 0)?;

    let mut pixels = DynamicImage::from_decoder(decoder)?.into_rgba8();
    let (format, encoded) = file_for_export(bytes, format, &pixels)?;
    budget.spend(held_width, held_height, encoded.len())?;
    if (held_width, held_height) != (width, height) {
        pixels = imageops::thumbnail(&pixels, held_width, held_height);
    }
    Ok(Texture::with_encoding(pixels, format, encoded))
}

/// Every engine reads PNG and JPEG, so those only lose their metadata. Other formats become PNG.
fn file_for_export(
    original: Vec<u8>,
    format: ImageFormat,
    pixels: &RgbaImage,
) -> Result<(ImageFormat, Vec<u8>), UnusableImage> {
    if format == ImageFormat::Jpeg {
        // This is where a cut shows: the decoder fills in what a JPEG lacks, and says nothing.
        return Ok((format, metadata::strip_jpeg(&original).ok_or(UnusableImage::CutOff)?));
    }
    if format == ImageFormat::Png
        && let Some(stripped) = metadata::strip_png(original)
    {
        return Ok((format, stripped));
    }
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png)?;
    Ok((ImageFormat::Png, png.into_inner()))
}

/// As [`decode`], for the bytes of `file`. The texture remembers where it came from.
pub(super) fn decode_file(
    bytes: Vec<u8>,
    file: &Path,
    budget: &mut ImageBudget,
) -> Result<Texture, UnusableImage> {
    Ok(decode(bytes, &file.to_string_lossy(), budget)?.read_from(in_real_folder(file)))
}

/// Reads one material's interior image.
pub fn load_texture(path: &Path) -> Result<Texture, FileError> {
    let mut budget = ImageBudget::OF_INTERIORS;
    load_texture_within(path, &mut budget)
}

/// Reads an interior image that shares `budget` with others.
pub(crate) fn load_texture_within(
    path: &Path,
    budget: &mut ImageBudget,
) -> Result<Texture, FileError> {
    let file = as_spelt_on_disk(path);
    let bytes = Sources::default().read(&file)?;
    decode_file(bytes, &file, budget)
        .map_err(|cause| FileError::new(path, format!("The image cannot be used, as {cause}")))
}
