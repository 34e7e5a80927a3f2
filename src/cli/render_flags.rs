//! The flags that say what `render` is to show.

use std::{ops::RangeInclusive, path::PathBuf};

use blastlab_core::document::LONGEST_RUN;
use blastlab_runtime::Tick;

/// The allowed sides of an image, in pixels. Some drivers draw no larger image.
const SIDES: RangeInclusive<u32> = 16..=4096;

const OVERLAYS: [&str; 9] =
    ["look", "material", "health", "stress", "load", "pieces", "bonds", "anchors", "sections"];

#[derive(clap::Args)]
pub(super) struct RenderFlags {
    /// A .png, a .gif, an .mp4, or a folder for numbered frames
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The moment of a picture, or the end of a clip [default: the end of the run]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    pub time: Option<Tick>,
    /// The side that it is seen from [default: as the editor first shows it]
    #[arg(long, ignore_case = true)]
    pub view: Option<ViewFlag>,
    /// What the colours mean [default: look, or a fracturing vehicle's sections]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = OVERLAYS)]
    pub overlay: Option<String>,
    /// Draw the chunks apart, from 0 to 1
    #[arg(long, value_name = "AMOUNT", default_value = "0", value_parser = parse_share)]
    pub explode: f64,
    /// In pixels [default: 1920x1080 for a .png, 640x360 for a .gif, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ViewFlag {
    Front,
    Back,
    Left,
    Right,
    Top,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse() {
        Ok(share) if (0.0..=1.0).contains(&share) => Ok(share),
        _ => Err("Give a number from 0 to 1, as in 0.4"),
    }
}

fn parse_time(text: &str) -> Result<Tick, String> {
    match text.trim().parse() {
        Ok(seconds) if (0.0..=LONGEST_RUN).contains(&seconds) => Ok(Tick::nearest(seconds)),
        _ => Err(format!("Give seconds from 0 to {LONGEST_RUN}, as in 1.5")),
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| SIDES.contains(pixels));
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let (Some(width), Some(height)) = (side(width), side(height))
    {
        return Ok([width, height]);
    }
    Err(format!("Give two numbers from {} to {}, as in 1280x720", SIDES.start(), SIDES.end()))
}
