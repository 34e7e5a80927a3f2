//! How surfaces are drawn, in the terms of glTF's materials.

use std::{
    fmt,
    io::Cursor,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use glam::{Vec2, Vec3, Vec4};
use image::{ImageFormat, ImageResult, RgbImage, RgbaImage, buffer::ConvertBuffer};
use strum::{EnumCount, VariantArray};

/// An image that a look uses.
pub struct Texture {
    /// The pixels, row by row from the top. A large interior image is scaled down here, and has its
    /// full size only in [`Self::encoded`].
    pub pixels: RgbaImage,
    /// The format in exports: PNG or JPEG.
    format: ImageFormat,
    encoded: OnceLock<Vec<u8>>,
    /// See [`Self::files`].
    files: Vec<PathBuf>,
}

impl Texture {
    /// A texture that exports encode in `format`, which is PNG or JPEG.
    pub fn new(pixels: RgbaImage, format: ImageFormat) -> Self {
        Self { pixels, format, encoded: OnceLock::new(), files: Vec::new() }
    }

    /// A texture that exports hold as the bytes `encoded`. Those must be a PNG or a JPEG without metadata.
    pub fn with_encoding(pixels: RgbaImage, format: ImageFormat, encoded: Vec<u8>) -> Self {
        Self { encoded: encoded.into(), ..Self::new(pixels, format) }
    }

    /// Records the file that the pixels were read from.
    pub fn read_from(self, file: PathBuf) -> Self {
        Self { files: vec![file], ..self }
    }

    /// Records that the pixels were computed from `sources`, and so come from their files.
    pub fn made_of<'a>(self, sources: impl IntoIterator<Item = &'a Self>) -> Self {
        let files = sources.into_iter().flat_map(Self::files).map(Path::to_owned);
        Self { files: files.collect(), ..self }
    }

    /// Every file that the pixels come from. Roughness and metalness, for one, come as two images
    /// and become one texture.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The image as an export holds it: a PNG or a JPEG, without metadata.
    pub fn encoded(&self) -> ImageResult<(ImageFormat, &[u8])> {
        if let Some(bytes) = self.encoded.get() {
            return Ok((self.format, bytes));
        }
        let mut bytes = Vec::new();
        if self.format == ImageFormat::Jpeg {
            let opaque: RgbImage = self.pixels.convert();
            opaque.write_to(&mut Cursor::new(&mut bytes), self.format)?;
        } else {
            self.pixels.write_to(&mut Cursor::new(&mut bytes), self.format)?;
        }
        Ok((self.format, self.encoded.get_or_init(|| bytes)))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Texture{:?}", self.pixels.dimensions())
    }
}

/// What a texture shows outside the UVs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount, VariantArray)]
pub enum WrapMode {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl WrapMode {
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.first_chunk().unwrap();

    /// OpenGL's number for the mode, which glTF uses too.
    pub fn gl_code(self) -> u32 {
        match self {
            Self::Repeat => 10497,
            Self::Mirror => 33648,
            Self::Clamp => 33071,
        }
    }

    /// Which of `count` pixels is shown at a texture coordinate.
    fn pixel_at(self, coordinate: f32, count: u32) -> u32 {
        let within = match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
            Self::Clamp => coordinate,
        };
        ((within * count as f32) as u32).min(count - 1)
    }
}

/// A texture, and how it is sampled.
#[derive(Clone, Debug)]
pub struct TextureMap {
    pub texture: Arc<Texture>,
    /// The wrap modes along U and V.
    pub wraps: [WrapMode; 2],
    /// Whether the texture is magnified without filtering, so that its pixels show as squares.
    pub is_sharp: bool,
}

impl TextureMap {
    /// The alpha of the pixel at `uv`, from 0 to 1. V runs upwards.
    pub fn alpha_at(&self, uv: Vec2) -> f32 {
        let pixels = &self.texture.pixels;
        let [across, down] = self.wraps;
        let x = across.pixel_at(uv.x, pixels.width());
        let y = down.pixel_at(1.0 - uv.y, pixels.height());
        f32::from(pixels.get_pixel(x, y)[3]) / 255.0
    }

    /// The triangle with its edges moved in by half a pixel. On the very edge of a texture that
    /// repeats, the opposite edge shows too.
    pub fn inset(&self, uvs: [Vec2; 3]) -> [Vec2; 3] {
        let size =
            Vec2::new(self.texture.pixels.width() as f32, self.texture.pixels.height() as f32);
        let [a, b, c] = uvs.map(|uv| uv * size);
        let sides = [b.distance(c), c.distance(a), a.distance(b)];
        let outline: f32 = sides.iter().sum();
        // The inscribed circle has its radius in pixels, and its centre in UVs.
        let radius = (b - a).perp_dot(c - a).abs() / outline;
        let center = (a * sides[0] + b * sides[1] + c * sides[2]) / outline / size;
        if radius > 0.5 { uvs.map(|uv| uv.lerp(center, 0.5 / radius)) } else { uvs }
    }
}

impl From<Arc<Texture>> for TextureMap {
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, wraps: Default::default(), is_sharp: false }
    }
}

impl PartialEq for TextureMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture)
            && (self.wraps, self.is_sharp) == (other.wraps, other.is_sharp)
    }
}

/// How the alpha of a look's colour is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// Pixels whose alpha is below this cutoff are not drawn.
    Mask(f32),
    Blend,
}

/// A material for drawing, as glTF defines it. Each map multiplies its factor. Colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceMaterial {
    pub name: String,
    pub color: Vec4,
    pub color_map: Option<TextureMap>,
    pub metallic: f32,
    pub roughness: f32,
    /// The green channel multiplies `roughness`, and the blue channel `metallic`.
    pub metal_map: Option<TextureMap>,
    pub normal_scale: f32,
    pub normal_map: Option<TextureMap>,
    pub emissive: Vec3,
    pub emissive_map: Option<TextureMap>,
    /// The occlusion map and its strength. They are not drawn, only passed on to a GLB.
    pub occlusion: Option<(TextureMap, f32)>,
    pub alpha: AlphaMode,
    /// Whether the backs of faces are drawn too. They show through the holes of a cut-out.
    pub is_double_sided: bool,
}

impl SurfaceMaterial {
    /// A white, matt look.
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
            alpha: AlphaMode::Opaque,
            is_double_sided: false,
        }
    }

    /// The files of all the look's images.
    pub fn image_files(&self) -> impl Iterator<Item = &Path> {
        let occlusion = self.occlusion.iter().map(|(map, _)| map);
        self.maps().into_iter().flatten().chain(occlusion).flat_map(|map| map.texture.files())
    }

    /// Whether the texture is clear anywhere in the triangle that has these UVs. In an atlas, that
    /// differs from one triangle to the next.
    pub fn has_holes_within(&self, [a, b, c]: [Vec2; 3]) -> bool {
        /// A blended surface that is fainter than this counts as a hole, not as glass.
        const FAINT: f32 = 0.05;
        /// The most samples along a side. It is a prime, so that they do not fall in step with a pattern.
        const MAX_STEPS: f32 = 47.0;
        let (map, cutoff) = match (&self.color_map, self.alpha) {
            (Some(map), AlphaMode::Mask(cutoff)) => (map, cutoff),
            (Some(map), AlphaMode::Blend) => (map, FAINT),
            _ => return false,
        };
        let pixels = &map.texture.pixels;
        let longest = a.distance(b).max(a.distance(c)) * pixels.width().max(pixels.height()) as f32;
        let steps = longest.clamp(1.0, MAX_STEPS) as u16;
        let share = |step: u16| (f32::from(step) + 1.0 / 3.0) / f32::from(steps);
        (0..steps).any(|towards_b| {
            (0..steps - towards_b).any(|towards_c| {
                let uv = a + (b - a) * share(towards_b) + (c - a) * share(towards_c);
                map.alpha_at(uv) * self.color.w < cutoff
            })
        })
    }

    /// The maps that are drawn: colour, metal, normal and emissive, in that order.
    pub fn maps(&self) -> [Option<&TextureMap>; 4] {
        [&self.color_map, &self.metal_map, &self.normal_map, &self.emissive_map].map(Option::as_ref)
    }
}
