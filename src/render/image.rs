use std::error::Error;

use resvg::{
    tiny_skia::{PixmapMut, Transform},
    usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb},
};

use super::INTER_FONT;

/// Opaque pixels, row by row from the top.
pub(crate) struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// It stands in the first hundred bytes of each PNG.
    const SIGNATURE: &str = "Blastlab";

    /// Draws over it from the top left corner, with `scale` pixels for each of the SVG's units.
    pub fn draw_svg(&mut self, svg: &str, scale: f32) -> Result<(), Box<dyn Error>> {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(INTER_FONT.to_vec());
        let font_family =
            fonts.faces().next().ok_or("The font cannot be read")?.families[0].0.clone();
        let (options, font) =
            (Options { font_family, ..Options::default() }, FontdbResolver::new(|| fonts));
        let resolvers = Resolvers { font: &font, ..Resolvers::default() };
        let tree = Tree::from_str(&blastlab_core::formats::xml_text(svg), &options, &resolvers)?;
        let pixmap =
            PixmapMut::from_bytes(self.pixels.as_flattened_mut(), self.size[0], self.size[1]);
        resvg::render(
            &tree,
            Transform::from_scale(scale, scale),
            &mut pixmap.ok_or("The picture has no size")?,
        );
        Ok(())
    }

    pub fn rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_text_chunk("Software".to_owned(), Self::SIGNATURE.to_owned())?;
        encoder.write_header()?.write_image_data(&self.rgb())?;
        Ok(bytes)
    }
}
