//! Draws the legend, the time and the grid's spacing on a saved image, by way of SVG.

use std::error::Error;

use blastlab_core::material::Color;
use glam::{Vec2, vec2};
use maud::{Markup, html};

use crate::render::{Image, Legend, Overlay, Picture};

/// In an image of this size, one SVG unit is one pixel. The lengths below are in SVG units.
const REFERENCE_SIZE: Vec2 = vec2(800.0, 500.0);
const MARGIN: f32 = 10.0;
const PADDING: f32 = 8.0;
const ROW_HEIGHT: f32 = 16.0;
const SWATCH_SPACING: f32 = 13.0;
const FONT_SIZE: f32 = 11.0;
/// A longer label is cut to this many characters.
const MAX_LABEL_LENGTH: usize = 40;

pub(super) struct FrameCaption {
    /// Drawn at the top left.
    legend: Option<Legend>,
    /// The overlay whose colours a [`Legend::Scale`] shows.
    overlay: Overlay,
    /// Drawn at the bottom right.
    footer: String,
    dark: bool,
}

impl FrameCaption {
    pub fn of(picture: &Picture, legend: Option<Legend>) -> Self {
        let footer = format!("{:.2} s · grid {} m", picture.frame.totals.time, picture.grid_step());
        Self { legend, overlay: picture.overlay, footer, dark: picture.dark }
    }

    pub fn draw_on(&self, image: &mut Image) -> Result<(), Box<dyn Error>> {
        /// Text is hard to read at a smaller scale than this.
        const MIN_SCALE: f32 = 0.9;
        let pixels = glam::UVec2::from(image.size).as_vec2();
        let scale = (pixels / REFERENCE_SIZE).min_element().max(MIN_SCALE);
        let size = pixels / scale;
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(size.x) height=(size.y) font-size=(FONT_SIZE)
                fill=(if self.dark { "#e4e6ea" } else { "#22252a" }) {
                @match &self.legend {
                    Some(Legend::Swatches(rows)) => (self.swatch_card(rows)),
                    Some(Legend::Scale { title, labels }) => (self.scale_card(title, labels)),
                    None => {},
                }
                (self.footer_card(size))
            }
        };
        image.draw_svg(&svg.into_string(), scale)
    }

    /// Puts `content` on a translucent backing whose top left is at `corner`.
    fn card(&self, corner: Vec2, content_size: Vec2, content: Markup) -> Markup {
        html! {
            rect x=(corner.x) y=(corner.y) width=(content_size.x + 2.0 * PADDING) height=(content_size.y + PADDING)
                rx="6" fill=(if self.dark { "#17191d" } else { "#f6f7f9" }) fill-opacity="0.85" {}
            g transform=(format!("translate({} {})", corner.x + PADDING, corner.y + PADDING / 2.0)) { (content) }
        }
    }

    fn footer_card(&self, image_size: Vec2) -> Markup {
        let width = text_width(&self.footer);
        let corner = vec2(
            image_size.x - MARGIN - width - 2.0 * PADDING,
            image_size.y - MARGIN - ROW_HEIGHT - PADDING,
        );
        let content =
            html! { text x=(width / 2.0) y=(baseline(0)) text-anchor="middle" { (self.footer) } };
        self.card(corner, vec2(width, ROW_HEIGHT), content)
    }

    fn swatch_card(&self, rows: &[(Vec<Color>, String)]) -> Markup {
        let indent = |colors: &[Color]| SWATCH_SPACING * colors.len() as f32 + 3.0;
        let shortened = |label: &str| label.chars().take(MAX_LABEL_LENGTH).collect::<String>();
        let row_widths =
            rows.iter().map(|(colors, label)| indent(colors) + text_width(&shortened(label)));
        let size = vec2(row_widths.fold(0.0, f32::max), ROW_HEIGHT * rows.len() as f32);
        let content = html! {
            @for (row, (colors, label)) in rows.iter().enumerate() {
                @for (column, &color) in colors.iter().enumerate() {
                    rect x=(SWATCH_SPACING * column as f32) y=(baseline(row) - 9.0) width="10" height="10" rx="2"
                        fill=(String::from(color)) {}
                }
                text x=(indent(colors)) y=(baseline(row)) { (shortened(label)) }
            }
        };
        self.card(Vec2::splat(MARGIN), size, content)
    }

    fn scale_card(&self, title: &str, labels: &[String; 3]) -> Markup {
        /// Each label's share of the way along the ramp, and its `text-anchor`.
        const LABEL_PLACES: [(f32, &str); 3] = [(0.0, "start"), (0.5, "middle"), (1.0, "end")];
        let width = text_width(title).max(190.0);
        let content = html! {
            text y=(baseline(0)) { (title) }
            linearGradient id="scale" {
                @for share in (0..=16_u8).map(|step| f32::from(step) / 16.0) {
                    stop offset=(share) stop-color=(String::from(self.overlay.color_of(share))) {}
                }
            }
            rect y=(ROW_HEIGHT + 3.0) width=(width) height="8" fill="url(#scale)" {}
            @for ((share, anchor), label) in LABEL_PLACES.into_iter().zip(labels) {
                text x=(share * width) y=(baseline(2) - 4.0) text-anchor=(anchor) font-size=(FONT_SIZE - 1.0) {
                    (label)
                }
            }
        };
        self.card(Vec2::splat(MARGIN), vec2(width, 3.0 * ROW_HEIGHT - 4.0), content)
    }
}

/// Estimates the width of `text`. For most text it is a little more than the font needs.
fn text_width(text: &str) -> f32 {
    0.56 * FONT_SIZE * text.chars().count() as f32
}

fn baseline(row: usize) -> f32 {
    ROW_HEIGHT * row as f32 + 12.0
}
