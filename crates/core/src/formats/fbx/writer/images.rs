//! The image files of an FBX.
//!
//! In glTF a texture multiplies its material's colour, and in FBX it replaces that colour. So the
//! colour is multiplied into a copy of the image here.

use std::{borrow::Cow, sync::Arc};

use blastlab_geometry::{AlphaMode, SurfaceMaterial, Texture, TextureMap, WrapMode};
use glam::Vec4;
use image::{
    ImageFormat, ImageResult, RgbImage, Rgba, RgbaImage,
    buffer::ConvertBuffer,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};

use crate::{
    formats::{EncodeError, scene::SceneMaterial},
    material::Color,
};

/// The most pixels that all tinted copies may have together: as many as a mesh's own images.
const MOST_TINTED_PIXELS: u64 = 4 * 8192 * 8192;

/// What a material uses an image for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextureUse {
    Color,
    Normal,
    Emission,
}

impl TextureUse {
    /// The property of an FBX material that such an image is attached to.
    pub fn property(self) -> &'static str {
        match self {
            Self::Color => "DiffuseColor",
            Self::Normal => "NormalMap",
            Self::Emission => "EmissiveColor",
        }
    }

    /// O3DE chooses how to compress an image by this last word of its name.
    fn suffix(self) -> &'static str {
        match self {
            Self::Color => "basecolor",
            Self::Normal => "normal",
            Self::Emission => "emissive",
        }
    }

    /// The look's map for this use, and the linear colour that multiplies it.
    fn map_of(self, look: &SurfaceMaterial) -> Option<(&TextureMap, Vec4)> {
        match self {
            Self::Color => {
                let alpha = if look.alpha == AlphaMode::Opaque { 1.0 } else { look.color.w };
                Some((look.color_map.as_ref()?, look.color.with_w(alpha)))
            }
            Self::Normal => Some((look.normal_map.as_ref()?, Vec4::ONE)),
            Self::Emission => {
                let color = look.emissive / emission_strength(look);
                Some((look.emissive_map.as_ref()?, color.extend(1.0)))
            }
        }
    }
}

/// How many times brighter than white the look glows, and at least 1. No image can hold that part.
pub(super) fn emission_strength(look: &SurfaceMaterial) -> f32 {
    look.emissive.max_element().max(1.0)
}

pub(crate) struct ImageFile<'a> {
    /// The file's name, with its extension and without a folder.
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// One material's use of one image.
pub(super) struct TextureBinding {
    /// An index into the scene's materials.
    pub material: usize,
    pub usage: TextureUse,
    /// An index into [`FbxImages::files`].
    pub file: usize,
    pub wraps: [WrapMode; 2],
}

pub(crate) struct FbxImages<'a> {
    pub files: Vec<ImageFile<'a>>,
    pub(super) bindings: Vec<TextureBinding>,
}

/// An image before it is encoded.
struct PendingImage<'a> {
    texture: &'a Arc<Texture>,
    tint: Vec4,
    usage: TextureUse,
    /// The name of the first material that uses the image.
    material_name: &'a str,
}

impl<'a> FbxImages<'a> {
    /// Each file is named `STEM-MATERIAL_USE`. A material's name has no hyphen, so two assets with
    /// different stems never have a name in common.
    pub fn new(materials: &'a [SceneMaterial], stem: &str) -> Result<Self, EncodeError> {
        let mut pending: Vec<PendingImage<'a>> = Vec::new();
        let mut bindings = Vec::new();
        for (material, SceneMaterial { look, .. }) in materials.iter().enumerate() {
            for usage in [TextureUse::Color, TextureUse::Normal, TextureUse::Emission] {
                let Some((map, tint)) = usage.map_of(look) else { continue };
                let texture = &map.texture;
                let known = pending.iter().position(|image| {
                    Arc::ptr_eq(image.texture, texture)
                        && image.tint == tint
                        && image.usage == usage
                });
                let file = known.unwrap_or_else(|| {
                    pending.push(PendingImage { texture, tint, usage, material_name: &look.name });
                    pending.len() - 1
                });
                bindings.push(TextureBinding { material, usage, file, wraps: map.wraps });
            }
        }

        if pending.iter().map(PendingImage::tinted_pixels).sum::<u64>() > MOST_TINTED_PIXELS {
            return Err(EncodeError::TooManyTintedPixels { limit: MOST_TINTED_PIXELS });
        }
        // One at a time, as a copy of the largest image takes 256 MiB.
        let files = pending.iter().map(|image| image.encode(stem)).collect::<ImageResult<_>>()?;
        Ok(Self { files, bindings })
    }
}

impl<'a> PendingImage<'a> {
    fn is_tinted(&self) -> bool {
        self.tint != Vec4::ONE
    }

    fn tinted_pixels(&self) -> u64 {
        let (width, height) = self.texture.pixels.dimensions();
        if self.is_tinted() { u64::from(width) * u64::from(height) } else { 0 }
    }

    fn encode(&self, stem: &str) -> ImageResult<ImageFile<'a>> {
        /// High enough that compressing an artist's JPEG a second time does not show.
        const JPEG_QUALITY: u8 = 92;
        let (mut format, original) = self.texture.encoded()?;
        let mut bytes = Cow::Borrowed(original);
        if self.is_tinted() {
            let pixels = tinted(&self.texture.pixels, self.tint);
            let mut file = Vec::new();
            if format == ImageFormat::Jpeg && self.tint.w == 1.0 {
                let opaque: RgbImage = pixels.convert();
                opaque
                    .write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY))?;
            } else {
                format = ImageFormat::Png;
                pixels.write_with_encoder(PngEncoder::new(&mut file))?;
            }
            bytes = Cow::Owned(file);
        }
        let suffix = self.usage.suffix();
        let extension = format.extensions_str()[0];
        Ok(ImageFile { name: format!("{stem}-{}_{suffix}.{extension}", self.material_name), bytes })
    }
}

/// Multiplies sRGB pixels by a linear colour.
fn tinted(pixels: &RgbaImage, tint: Vec4) -> RgbaImage {
    const ALPHA: usize = 3;
    let tables: [[u8; 256]; 4] = std::array::from_fn(|channel| {
        let factor = f64::from(tint[channel]);
        std::array::from_fn(|level| {
            let share = level as f64 / 255.0;
            let product = if channel == ALPHA {
                share * factor
            } else {
                Color::to_srgb(Color::to_linear(share) * factor)
            };
            (255.0 * product).round() as u8
        })
    });
    let mut copy = pixels.clone();
    for Rgba(levels) in copy.pixels_mut() {
        for (level, table) in levels.iter_mut().zip(&tables) {
            *level = table[usize::from(*level)];
        }
    }
    copy
}
