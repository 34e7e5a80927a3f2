//! The legend, the time and the scale, as they are written on a saved image.

use std::error::Error;

use maud::{Markup, html};

use crate::render::{Image, Legend, Overlay, Picture};

const MARGIN: f32 = 10.0;
const PADDING: f32 = 8.0;
const ROW: f32 = 16.0;
const SWATCH: f32 = 13.0;
const FONT_SIZE: f32 = 11.0;
const LONGEST_NAME: usize = 40;

pub(super) struct Caption {
    legend: Option<Legend>,
    overlay: Overlay,
    footer: String,
    dark: bool,
}

/// A little more than the font needs for most text.
fn width_of(text: &str) -> f32 {
    0.56 * FONT_SIZE * text.chars().count() as f32
}

impl Caption {
    pub fn of(picture: &Picture, legend: Option<Legend>) -> Self {
        let footer = format!("{:.2} s · grid {} m", picture.frame.totals.time, picture.grid_step());
        Self { legend, overlay: picture.overlay, footer, dark: picture.dark }
    }

    pub fn draw_on(&self, image: &mut Image) -> Result<(), Box<dyn Error>> {
        /// The text is at its plain size in an image of this many pixels.
        const PLAIN: [f32; 2] = [800.0, 500.0];
        let size = image.size.map(|it| it as f32);
        let scale = (size[0] / PLAIN[0]).min(size[1] / PLAIN[1]).max(0.9);
        let [width, height] = size.map(|it| it / scale);
        let footer = width_of(&self.footer);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) font-size=(FONT_SIZE)
                fill=(if self.dark { "#e4e6ea" } else { "#22252a" }) {
                @match &self.legend {
                    Some(Legend::Swatches(rows)) => (self.swatches(rows)),
                    Some(Legend::Scale { title, labels }) => (self.scale(title, labels)),
                    None => {},
                }
                (self.card(
                    [width - MARGIN - footer - 2.0 * PADDING, height - MARGIN - ROW - PADDING],
                    [footer, ROW],
                    html! { text x=(footer / 2.0) y=(baseline(0)) text-anchor="middle" { (self.footer) } },
                ))
            }
        };
        image.draw_svg(&svg.0, scale)
    }

    fn card(&self, [x, y]: [f32; 2], [width, height]: [f32; 2], content: Markup) -> Markup {
        html! {
            rect x=(x) y=(y) width=(width + 2.0 * PADDING) height=(height + PADDING) rx="6"
                fill=(if self.dark { "#17191d" } else { "#f6f7f9" }) fill-opacity="0.85" {}
            g transform=(format!("translate({} {})", x + PADDING, y + PADDING / 2.0)) { (content) }
        }
    }

    fn swatches(&self, rows: &[(Vec<blastlab_core::material::Color>, String)]) -> Markup {
        let rows = Vec::from_iter(rows.iter().map(|(colors, text)| {
            (
                colors,
                SWATCH * colors.len() as f32 + 3.0,
                String::from_iter(text.chars().take(LONGEST_NAME)),
            )
        }));
        let width =
            rows.iter().map(|(_, indent, text)| indent + width_of(text)).fold(0.0, f32::max);
        let content = html! {
            @for (row, (colors, indent, text)) in rows.iter().enumerate() {
                @for (column, &color) in colors.iter().enumerate() {
                    rect x=(SWATCH * column as f32) y=(baseline(row) - 9.0) width="10" height="10" rx="2" fill=(String::from(color)) {}
                }
                text x=(indent) y=(baseline(row)) { (text) }
            }
        };
        self.card([MARGIN; 2], [width, ROW * rows.len() as f32], content)
    }

    fn scale(&self, title: &str, labels: &[String; 3]) -> Markup {
        let width = width_of(title).max(190.0);
        let content = html! {
            text y=(baseline(0)) { (title) }
            linearGradient id="scale" {
                @for share in (0..=16_u8).map(|step| f32::from(step) / 16.0) {
                    stop offset=(share) stop-color=(String::from(self.overlay.color_of(share))) {}
                }
            }
            rect y=(ROW + 3.0) width=(width) height="8" fill="url(#scale)" {}
            @for ((share, anchor), label) in [(0.0, "start"), (0.5, "middle"), (1.0, "end")].into_iter().zip(labels) {
                text x=(share * width) y=(baseline(2) - 4.0) text-anchor=(anchor) font-size=(FONT_SIZE - 1.0) { (label) }
            }
        };
        self.card([MARGIN; 2], [width, 3.0 * ROW - 4.0], content)
    }
}

fn baseline(row: usize) -> f32 {
    ROW * row as f32 + 12.0
}
