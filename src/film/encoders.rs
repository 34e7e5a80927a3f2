//! Turns frames into the files of a picture or a clip.

use std::{error::Error, path::Path};

use blastlab_core::{
    disk::{Guard, SealPlace, Transaction},
    sim::Tick,
};

use super::{Medium, frames, mp4};
use crate::render::Image;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Adds the files to the transaction. Returns a warning about them, if there is one.
pub(super) fn put(
    medium: Medium,
    path: &Path,
    mut images: impl Iterator<Item = Fallible<Image>>,
    guard: &Guard,
    transaction: &mut Transaction,
) -> Fallible<Option<String>> {
    let first = images.next().ok_or("there are no frames")??;
    let (size, seconds_each) = (first.size, Tick(medium.ticks_per_frame().unwrap_or(1)).seconds());
    if medium == Medium::Png {
        guard.put(transaction, path, first.to_png()?, SealPlace::Png);
        return Ok(None);
    }
    let images = [Ok(first)].into_iter().chain(images);
    match medium {
        Medium::Gif => {
            guard.put(transaction, path, gif(images, size, seconds_each)?, SealPlace::Gif)
        }
        Medium::Mp4 => {
            let clip = mp4::encode(images, size, seconds_each)?;
            guard.put(transaction, path, clip.bytes, SealPlace::Mp4);
            return Ok(clip.warning);
        }
        Medium::Png | Medium::Frames => frames::put(images, path, guard, transaction)?,
    }
    Ok(None)
}

fn gif(
    frames: impl Iterator<Item = Fallible<Image>>,
    size: [u32; 2],
    seconds_each: f64,
) -> Fallible<Vec<u8>> {
    /// Each frame's colours are chosen from one pixel in so many.
    const SAMPLING: i32 = 7;
    const CLEAR: [u8; 4] = [0; 4];
    let (width, height) = (size[0].try_into()?, size[1].try_into()?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![CLEAR; usize::from(width) * usize::from(height)];
    for image in frames {
        // The alpha that drawing leaves behind means nothing, and a GIF would have holes where it is 0.
        let mut pixels = image?.pixels;
        for [.., alpha] in &mut pixels {
            *alpha = u8::MAX;
        }
        // What has not changed is left clear. That takes no room, and does not flicker.
        let changed = |(new, old): (&[u8; 4], &[u8; 4])| if new == old { CLEAR } else { *new };
        let mut changes = Vec::from_iter(pixels.iter().zip(&shown).map(changed));
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, changes.as_flattened_mut(), SAMPLING);
        (frame.delay, frame.dispose) =
            ((100.0 * seconds_each).round() as u16, gif::DisposalMethod::Keep);
        encoder.write_frame(&frame)?;
        shown = pixels;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gif_has_no_holes_where_a_frames_alpha_is_zero() {
        let image = Image { size: [2, 1], pixels: vec![[200, 30, 10, 0], [0, 0, 0, 0]] };
        let file = gif([Ok(image)].into_iter(), [2, 1], 0.05).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frame = options.read_info(&file[..]).unwrap().into_iter().next().unwrap().unwrap();
        assert_eq!(*frame.buffer, [200, 30, 10, 255, 0, 0, 0, 255]);
    }
}
