//! The heatmap as a PNG. It is painted by the code that paints it in the window, and egui's
//! triangles are then filled in here, so the export needs no GL and has a fixed size.

use egui::{
    Color32, ColorImage, Context, ImageData, Pos2, RawInput, Rect, Rgba, Theme, Ui, Vec2,
    epaint::{Primitive, Vertex},
    pos2, vec2,
};

use super::{Layers, Reading};
use crate::{
    editor::{
        theme::{self, palette},
        widgets::{color_scale, compact},
    },
    render::Overlay,
    report::location_name,
};

const SIZE: Vec2 = vec2(400.0, 460.0);
const PIXELS_PER_POINT: f32 = 3.0;

pub(super) fn png(reading: &Reading) -> Result<Vec<u8>, png::EncodingError> {
    let image = rasterize(|ui| sheet(ui, reading));
    let pixels = image.pixels().iter().map(|pixel| pixel.to_array()).collect();
    crate::render::Image { size: image.resolution().map(|side| side as u32), pixels }.to_png()
}

fn sheet(ui: &mut Ui, reading: &Reading) {
    ui.painter().rect_filled(ui.max_rect().expand(1.0), 0.0, palette(ui).well);
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().shrink(18.0)));
    ui.add(egui::Label::new(egui::RichText::new(&reading.caption).heading()).truncate());
    let most = location_name(reading.assessment.most_damaged());
    let overall = reading.overall_damage();
    let severity = reading
        .bands
        .map(|bands| format!("{} ({})  ·  ", bands.severity_of(overall).name(), compact(overall)));
    ui.label(format!("{}Most damaged: {most}", severity.unwrap_or_default()));
    ui.add_space(6.0);

    let room = ui.available_rect_before_wrap();
    let layers = Layers::new(reading, room.with_max_y(room.bottom() - 56.0));
    layers.paint(&ui, &[]);
    ui.add_space(layers.bottom() - room.top() + 10.0);
    ui.weak(reading.scale_title());
    let labels = [0.0, 0.5, 1.0].map(|share| compact(share * reading.top));
    color_scale(&mut ui, Overlay::Sections, room.width(), labels.each_ref().map(String::as_str));
}

fn rasterize(paint: impl FnMut(&mut Ui)) -> ColorImage {
    let context = Context::default();
    theme::install(&context);
    context.set_theme(Theme::Light);
    let mut input = RawInput {
        screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SIZE)),
        ..RawInput::default()
    };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
        Some(PIXELS_PER_POINT);
    let mut output = context.run_ui(input, paint);

    // A new context sends its one texture, which holds the glyphs, whole.
    let glyphs = output
        .textures_delta
        .set
        .values()
        .flatten()
        .find(|delta| delta.is_whole())
        .map(|delta| delta.image.clone());
    output.textures_delta.clear();
    let size = SIZE * PIXELS_PER_POINT;
    let mut image = ColorImage::filled([size.x as usize, size.y as usize], Color32::WHITE);
    for clipped in context.tessellate(output.shapes, PIXELS_PER_POINT) {
        if let (Primitive::Mesh(mesh), Some(ImageData::Color(glyphs))) =
            (clipped.primitive, &glyphs)
        {
            for triangle in mesh.triangles() {
                fill(&mut image, triangle.map(|index| mesh.vertices[index as usize]), glyphs);
            }
        }
    }
    image
}

fn fill(image: &mut ColorImage, corners: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = corners.map(|corner| corner.pos * PIXELS_PER_POINT);
    let area = |p: Pos2, q: Pos2, r: Pos2| (q - p).rot90().dot(p - r);
    let bounds = Rect::from_points(&[a, b, c]);
    for y in bounds.top() as usize..(bounds.bottom().ceil() as usize).min(image.height()) {
        for x in bounds.left() as usize..(bounds.right().ceil() as usize).min(image.width()) {
            // A little off the centre, so that a pixel is never on an edge that two triangles share.
            let point = pos2(x as f32 + 0.503, y as f32 + 0.507);
            let weights = [area(b, c, point), area(c, a, point), area(a, b, point)]
                .map(|it| it / area(a, b, c));
            if !weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                continue;
            }
            let (mut uv, mut tint) = (Vec2::ZERO, Rgba::TRANSPARENT);
            for (corner, weight) in corners.iter().zip(weights) {
                let [red, green, blue, alpha] = corner.color.to_array().map(f32::from);
                uv += corner.uv.to_vec2() * weight;
                tint = tint + Rgba::from_rgba_premultiplied(red, green, blue, alpha) * weight;
            }
            let texel = |share: f32, size: usize| ((share * size as f32) as usize).min(size - 1);
            let [red, green, blue, alpha] = tint.to_array().map(|channel| channel.round() as u8);
            let color = Color32::from_rgba_premultiplied(red, green, blue, alpha)
                * texture[(texel(uv.x, texture.width()), texel(uv.y, texture.height()))];
            image[(x, y)] = image[(x, y)].blend(color);
        }
    }
}
