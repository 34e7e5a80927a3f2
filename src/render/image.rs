//! A rendered image in memory, which can be drawn on and encoded as a PNG.

use std::error::Error;

use blastlab_core::formats::replace_invalid_xml_chars;
use resvg::{
    tiny_skia::{PixmapMut, Transform},
    usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb},
};

use super::INTER_FONT;

/// Each PNG names this as its software, within its first hundred bytes.
const PNG_SOFTWARE: &str = "Blastlab";

pub(crate) struct Image {
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// RGBA pixels, row by row from the top. The image is opaque, whatever their alpha says.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Draws `svg` over the image from the top left corner, with `scale` pixels to each SVG unit.
    pub fn draw_svg(&mut self, svg: &str, scale: f32) -> Result<(), Box<dyn Error>> {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(INTER_FONT.to_vec());
        let face = fonts.faces().next().ok_or("The font cannot be read")?;
        let (font_family, _language) = face.families[0].clone();

        let options = Options { font_family, ..Options::default() };
        let font_resolver = FontdbResolver::new(|| fonts);
        let resolvers = Resolvers { font: &font_resolver, ..Resolvers::default() };
        let tree = Tree::from_str(&replace_invalid_xml_chars(svg), &options, &resolvers)?;

        let [width, height] = self.size;
        let mut pixmap = PixmapMut::from_bytes(self.pixels.as_flattened_mut(), width, height)
            .ok_or("The picture has no size")?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap);
        Ok(())
    }

    /// The pixels' bytes without their alpha.
    pub fn rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let [width, height] = self.size;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_text_chunk("Software".to_owned(), PNG_SOFTWARE.to_owned())?;
        encoder.write_header()?.write_image_data(&self.rgb())?;
        Ok(bytes)
    }
}
