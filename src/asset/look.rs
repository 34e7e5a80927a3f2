//! How surfaces are drawn, in the terms of glTF's materials.

use std::{
    fmt,
    io::Cursor,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use glam::{Vec3, Vec4};
use image::{DynamicImage, ImageFormat, ImageResult, RgbaImage};

pub(crate) struct Texture {
    /// Row by row from the top.
    pub pixels: RgbaImage,
    /// PNG or JPEG.
    format: ImageFormat,
    encoded: OnceLock<Vec<u8>>,
    files: Vec<PathBuf>,
}

impl Texture {
    /// An export gets it in `format`, which is PNG or JPEG.
    pub fn new(pixels: RgbaImage, format: ImageFormat) -> Self {
        Self { pixels, format, encoded: OnceLock::new(), files: Vec::new() }
    }

    /// An export gets `encoded` as it is, so that must be a PNG or a JPEG without metadata.
    pub fn decoded(pixels: RgbaImage, format: ImageFormat, encoded: Vec<u8>) -> Self {
        Self { encoded: encoded.into(), ..Self::new(pixels, format) }
    }

    pub fn read_from(self, file: PathBuf) -> Self {
        Self { files: vec![file], ..self }
    }

    /// Records that its pixels were computed from those of `sources`, and so show their files.
    pub fn made_of<'a>(self, sources: impl IntoIterator<Item = &'a Self>) -> Self {
        let files = sources.into_iter().flat_map(Self::files).map(Path::to_owned);
        Self { files: files.collect(), ..self }
    }

    /// Every file whose pixels it holds. Roughness and metalness, for one, come as two images and
    /// become one texture.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The image as an export holds it: a PNG or a JPEG, without metadata.
    pub fn encoded(&self) -> ImageResult<(ImageFormat, &[u8])> {
        if let Some(bytes) = self.encoded.get() {
            return Ok((self.format, bytes));
        }
        let (mut bytes, image) = (Vec::new(), DynamicImage::from(self.pixels.clone()));
        let image = if self.format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
        image.write_to(Cursor::new(&mut bytes), self.format)?;
        Ok((self.format, self.encoded.get_or_init(|| bytes)))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Texture{:?}", self.pixels.dimensions())
    }
}

/// What a texture shows outside the UVs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    pub const ALL: [Self; 3] = [Self::Repeat, Self::Mirror, Self::Clamp];

    /// OpenGL's, which glTF uses too.
    pub fn gl_code(self) -> u32 {
        [10497, 33648, 33071][self as usize]
    }
}

/// A texture, and how it is sampled.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub texture: Arc<Texture>,
    /// Along U and V.
    pub wraps: [Wrap; 2],
    /// Whether its pixels show as squares from near by.
    pub is_sharp: bool,
}

impl From<Arc<Texture>> for Map {
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, wraps: Default::default(), is_sharp: false }
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture)
            && (self.wraps, self.is_sharp) == (other.wraps, other.is_sharp)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// What is below this cutoff is not drawn.
    Mask(f32),
    Blend,
}

/// Each map multiplies its factor. Colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub name: String,
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub metallic: f32,
    pub roughness: f32,
    /// Its green is the roughness, and its blue how metallic.
    pub metal_map: Option<Map>,
    pub normal_scale: f32,
    pub normal_map: Option<Map>,
    pub emissive: Vec3,
    pub emissive_map: Option<Map>,
    /// With its strength. It is only passed on to a GLB.
    pub occlusion: Option<(Map, f32)>,
    pub alpha: Alpha,
}

impl Look {
    /// White and matt.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            color: Vec4::ONE,
            color_map: None,
            metallic: 0.0,
            roughness: 0.9,
            metal_map: None,
            normal_scale: 1.0,
            normal_map: None,
            emissive: Vec3::ZERO,
            emissive_map: None,
            occlusion: None,
            alpha: Alpha::Opaque,
        }
    }

    /// The files of all its images.
    pub fn image_files(&self) -> impl Iterator<Item = &Path> {
        let maps = [&self.color_map, &self.metal_map, &self.normal_map, &self.emissive_map];
        let occlusion = self.occlusion.iter().map(|(map, _)| map);
        maps.into_iter().flatten().chain(occlusion).flat_map(|map| map.texture.files())
    }

    /// Of the colour, the metal, the normals and the emission.
    #[cfg(feature = "gui")]
    pub fn maps(&self) -> [Option<&Map>; 4] {
        [&self.color_map, &self.metal_map, &self.normal_map, &self.emissive_map].map(Option::as_ref)
    }
}
