/// Opaque pixels, row by row from the top.
pub(crate) struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&self.rgb())?;
        Ok(bytes)
    }
}
