//! The flags that say what `render` is to show.

use std::path::PathBuf;

use blastlab_core::{document::LONGEST_RUN, sim::Tick};

/// The sides of an image, in pixels. Some drivers draw none that is larger.
const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;

#[derive(clap::Args)]
pub(super) struct Shot {
    /// A .png, a .gif, an .mp4, or a folder for numbered frames
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The moment of a picture, or the end of a clip [default: the end of the run]
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    pub time: Option<Tick>,
    /// The side that it is seen from [default: as the editor first shows it]
    #[arg(long, ignore_case = true, value_parser = ["front", "back", "left", "right", "top"])]
    pub view: Option<String>,
    /// What the colours mean [default: look, or a fracturing vehicle's sections]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = ["look", "material", "health", "stress", "load", "pieces", "bonds", "anchors", "sections"])]
    pub overlay: Option<String>,
    /// Draw the chunks apart, from 0 to 1
    #[arg(long, value_name = "AMOUNT", default_value = "0", value_parser = share)]
    pub explode: f64,
    /// In pixels [default: 1920x1080 for a .png, 640x360 for a .gif, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
}

#[cfg(feature = "gui")]
impl Shot {
    /// From the asset towards the viewer. Left and right are the asset's own.
    pub fn side_towards(view: &str, case: &blastlab_core::study::Case) -> Option<glam::DVec3> {
        use glam::DVec3;
        let front = case.scenario.family.front.map_or(DVec3::NEG_Y, |it| it.vector());
        let left = DVec3::Z.cross(front);
        let sides = [
            ("front", front),
            ("back", -front),
            ("left", left),
            ("right", -left),
            ("top", DVec3::Z),
        ];
        sides.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(view)).map(|it| it.1)
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|it| (0.0..=1.0).contains(it))
        .ok_or("Give a number from 0 to 1, as in 0.4")
}

fn time(text: &str) -> Result<Tick, String> {
    let seconds = text.trim().parse().ok().filter(|it| (0.0..=LONGEST_RUN).contains(it));
    seconds.map(Tick::nearest).ok_or(format!("Give seconds from 0 to {LONGEST_RUN}, as in 1.5"))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|it| SIDES.contains(it));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(a, b)| Some([side(a)?, side(b)?]));
    sides.ok_or(format!(
        "Give two numbers from {} to {}, as in 1280x720",
        SIDES.start(),
        SIDES.end()
    ))
}
