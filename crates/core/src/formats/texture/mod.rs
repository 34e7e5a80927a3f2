//! Decodes a texture's image file, strips its metadata, and counts it against an [`ImageBudget`].

mod budget;
mod metadata;

use std::{io::Cursor, path::Path};

use image::{ImageDecoder, ImageFormat, ImageReader, imageops};

use blastlab_geometry::Texture;
pub(crate) use budget::ImageBudget;

use self::budget::LONGEST_SIDE;
use crate::{
    diagnostic::FileError,
    disk::{Sources, as_spelt_on_disk, in_real_folder},
};

pub const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "webp", "bmp"];

/// `name` tells the format of a TGA, which does not say so itself.
pub(super) fn decode(
    bytes: Vec<u8>,
    name: &str,
    budget: &mut ImageBudget,
) -> Result<Texture, String> {
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name)).ok();
    let format = format
        .filter(ImageFormat::reading_enabled)
        .ok_or("it is no PNG, JPEG, TGA, WebP or BMP")?;
    let damaged = |error: image::ImageError| format!("it is damaged: {}", error.to_string().trim());
    let decoder =
        ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if !(1..=LONGEST_SIDE).contains(&width.min(height)) || width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "it is {width} × {height} pixels, and the limit is {LONGEST_SIDE} on a side"
        ));
    }
    let (held_width, held_height) = budget.held_size(width, height);
    // Tried on a copy first, so that an image that is past the limit is not decoded.
    { *budget }.spend(held_width, held_height, 0)?;
    let mut pixels = image::DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();

    // Every engine reads PNG and JPEG, so an export gets those without being encoded again.
    let stripped = match format {
        ImageFormat::Png => metadata::strip_png(bytes),
        // The decoder fills in what a JPEG lacks, and says nothing.
        ImageFormat::Jpeg => Some(metadata::strip_jpeg(&bytes).ok_or("it is cut off")?),
        _ => None,
    };
    let (format, encoded) = match stripped {
        Some(encoded) => (format, encoded),
        None => {
            let mut png = Cursor::new(Vec::new());
            pixels.write_to(&mut png, ImageFormat::Png).map_err(damaged)?;
            (ImageFormat::Png, png.into_inner())
        }
    };
    budget.spend(held_width, held_height, encoded.len())?;
    if (held_width, held_height) != (width, height) {
        pixels = imageops::thumbnail(&pixels, held_width, held_height);
    }
    Ok(Texture::decoded(pixels, format, encoded))
}

/// Reads and decodes the image in `file`. The error is a clause such as "it is cut off".
pub(super) fn read(
    file: &Path,
    sources: &mut Sources,
    budget: &mut ImageBudget,
) -> Result<Texture, String> {
    let bytes =
        sources.read(file).map_err(|error| format!("it cannot be read ({})", error.cause()))?;
    Ok(decode(bytes, &file.to_string_lossy(), budget)?.read_from(in_real_folder(file)))
}

/// Reads one material's interior image.
pub fn load_texture(path: &Path) -> Result<Texture, FileError> {
    load_texture_within(path, &mut { ImageBudget::OF_INTERIORS })
}

pub(crate) fn load_texture_within(
    path: &Path,
    budget: &mut ImageBudget,
) -> Result<Texture, FileError> {
    let file = as_spelt_on_disk(path);
    let bytes = Sources::default().read(&file)?;
    let texture = decode(bytes, &file.to_string_lossy(), budget)
        .map_err(|cause| FileError::new(path, format!("The image cannot be used, as {cause}")))?;
    Ok(texture.read_from(in_real_folder(&file)))
}
