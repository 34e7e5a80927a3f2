//! Encodes frames as the files of a picture or a clip.

use std::path::Path;

use blastlab_core::{
    disk::{SealPlace, Transaction},
    project::OutputGuard,
};

use super::{FilmError, Medium, frames, mp4};
use crate::render::Image;

/// Adds the files to the transaction. Returns a warning about them, if there is one.
pub(super) fn put(
    medium: Medium,
    path: &Path,
    mut images: impl Iterator<Item = Result<Image, FilmError>>,
    guard: &OutputGuard,
    transaction: &mut Transaction,
) -> Result<Option<String>, FilmError> {
    let first = images.next().ok_or(FilmError::NoFrames)??;
    let size = first.size;
    let seconds_per_frame = medium.frame_interval().seconds();
    let all_from = |first: Image| std::iter::once(Ok(first)).chain(images);
    match medium {
        Medium::Png => guard.put(transaction, path, first.to_png()?, SealPlace::Png),
        Medium::Gif => {
            let bytes = encode_gif(all_from(first), size, seconds_per_frame)?;
            guard.put(transaction, path, bytes, SealPlace::Gif);
        }
        Medium::Mp4 => {
            let clip = mp4::encode(all_from(first), size, seconds_per_frame)?;
            guard.put(transaction, path, clip.bytes, SealPlace::Mp4);
            return Ok(clip.warning);
        }
        Medium::Frames => frames::put(all_from(first), path, guard, transaction)?,
    }
    Ok(None)
}

fn encode_gif(
    images: impl Iterator<Item = Result<Image, FilmError>>,
    [width, height]: [u32; 2],
    seconds_per_frame: f64,
) -> Result<Vec<u8>, FilmError> {
    /// Each frame's palette is chosen from one pixel in this many.
    const PALETTE_SAMPLING: i32 = 7;
    const TRANSPARENT: [u8; 4] = [0; 4];
    let width = u16::try_from(width)?;
    let height = u16::try_from(height)?;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut previous = vec![TRANSPARENT; usize::from(width) * usize::from(height)];
    for image in images {
        // The alpha that drawing leaves behind means nothing, and a GIF would have holes where it is 0.
        let mut pixels = image?.pixels;
        for [.., alpha] in &mut pixels {
            *alpha = u8::MAX;
        }

        // A pixel that has not changed is left transparent. That takes no room, and does not flicker.
        let mut changes: Vec<[u8; 4]> = pixels
            .iter()
            .zip(&previous)
            .map(|(new, old)| if new == old { TRANSPARENT } else { *new })
            .collect();
        let mut frame = gif::Frame::from_rgba_speed(
            width,
            height,
            changes.as_flattened_mut(),
            PALETTE_SAMPLING,
        );
        frame.delay = (100.0 * seconds_per_frame).round() as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        encoder.write_frame(&frame)?;
        previous = pixels;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gif_has_no_holes_where_a_frames_alpha_is_zero() {
        let image = Image { size: [2, 1], pixels: vec![[200, 30, 10, 0], [0, 0, 0, 0]] };
        let file = encode_gif([Ok(image)].into_iter(), [2, 1], 0.05).unwrap();

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frame = options.read_info(&file[..]).unwrap().into_iter().next().unwrap().unwrap();
        assert_eq!(*frame.buffer, [200, 30, 10, 255, 0, 0, 0, 255]);
    }
}
