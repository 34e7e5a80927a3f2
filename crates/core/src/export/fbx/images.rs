//! The image files of an FBX.
//!
//! In glTF a texture multiplies its material's colour, and in FBX it replaces that colour. So the
//! colour is multiplied into a copy of the image here.

use std::{borrow::Cow, sync::Arc};

use blastlab_geometry::{Alpha, Look, Map, Texture, Wrap};
use glam::Vec4;
use image::{
    ImageFormat, ImageResult, RgbImage, RgbaImage,
    buffer::ConvertBuffer,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};

use crate::{export::scene::Paint, material::Color};

/// The most pixels that all tinted copies may have together: as many as a mesh's own images.
const MOST_TINTED_PIXELS: u64 = 4 * 8192 * 8192;

/// What a material uses an image for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Color,
    Normal,
    Emission,
}

impl Channel {
    /// O3DE chooses how to compress an image by this last word of its name.
    fn suffix(self) -> &'static str {
        match self {
            Self::Color => "basecolor",
            Self::Normal => "normal",
            Self::Emission => "emissive",
        }
    }

    /// The look's map for this channel, and the linear colour that multiplies it.
    fn map_of(self, look: &Look) -> Option<(&Map, Vec4)> {
        match self {
            Self::Color => {
                let alpha = if look.alpha == Alpha::Opaque { 1.0 } else { look.color.w };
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
pub(super) fn emission_strength(look: &Look) -> f32 {
    look.emissive.max_element().max(1.0)
}

pub(in crate::export) struct ImageFile<'a> {
    /// With its extension, and without a folder.
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// One material's use of one image.
pub(super) struct Binding {
    /// An index into the scene's paints.
    pub material: usize,
    pub channel: Channel,
    /// An index into [`Images::files`].
    pub file: usize,
    pub wraps: [Wrap; 2],
}

pub(in crate::export) struct Images<'a> {
    pub files: Vec<ImageFile<'a>>,
    pub(super) bindings: Vec<Binding>,
}

/// An image before it is encoded.
struct Recipe<'a> {
    texture: &'a Arc<Texture>,
    tint: Vec4,
    channel: Channel,
    /// The name of the first material that uses it.
    material_name: &'a str,
}

impl<'a> Images<'a> {
    /// Each file is named `STEM-MATERIAL_CHANNEL`. A material's name has no hyphen, so two assets
    /// with different stems never have a name in common.
    pub fn of(paints: &'a [Paint], stem: &str) -> Result<Self, String> {
        let mut recipes: Vec<Recipe<'a>> = Vec::new();
        let mut bindings = Vec::new();
        for (material, Paint { look, .. }) in paints.iter().enumerate() {
            for channel in [Channel::Color, Channel::Normal, Channel::Emission] {
                let Some((map, tint)) = channel.map_of(look) else { continue };
                let known = recipes.iter().position(|recipe| {
                    Arc::ptr_eq(recipe.texture, &map.texture)
                        && (recipe.tint, recipe.channel) == (tint, channel)
                });
                let file = known.unwrap_or(recipes.len());
                if known.is_none() {
                    let material_name = &look.name;
                    recipes.push(Recipe { texture: &map.texture, tint, channel, material_name });
                }
                bindings.push(Binding { material, channel, file, wraps: map.wraps });
            }
        }

        let tinted_pixels: u64 = recipes.iter().map(Recipe::tinted_pixels).sum();
        if tinted_pixels > MOST_TINTED_PIXELS {
            return Err(format!(
                "An FBX needs a copy of a texture for each colour that tints it, and these would be past the limit of {} million pixels; use smaller textures, or export a .glb",
                MOST_TINTED_PIXELS / 1_000_000
            ));
        }
        // One at a time, as a copy of the largest image takes 256 MiB.
        let files: ImageResult<_> = recipes.iter().map(|recipe| recipe.encode(stem)).collect();
        Ok(Self { files: files.map_err(|error| error.to_string())?, bindings })
    }
}

impl<'a> Recipe<'a> {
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
        let (suffix, extension) = (self.channel.suffix(), format.extensions_str()[0]);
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
                Color::to_shown(Color::to_linear(share) * factor)
            };
            (255.0 * product).round() as u8
        })
    });
    let mut copy = pixels.clone();
    for pixel in copy.pixels_mut() {
        for (level, table) in pixel.0.iter_mut().zip(&tables) {
            *level = table[usize::from(*level)];
        }
    }
    copy
}
