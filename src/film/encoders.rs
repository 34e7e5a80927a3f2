//! Turns frames into a file or a folder, which appears whole or not at all.

use std::{error::Error, fs, path::Path};

use super::{
    medium::{Medium, frame_name, refuse_other_files},
    mp4,
};
use crate::{formats::write_output, render::Image, sim::Tick};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Returns a warning about the file, if there is one.
pub(super) fn write(
    medium: Medium,
    path: &Path,
    mut frames: impl Iterator<Item = Fallible<Image>>,
) -> Fallible<Option<String>> {
    let first = frames.next().ok_or("there are no frames")??;
    let (size, seconds_each) = (first.size, Tick(medium.ticks_per_frame().unwrap_or(1)).seconds());
    let mut warning = None;
    let bytes = match medium {
        Medium::Png => first.to_png()?,
        Medium::Gif => gif([Ok(first)].into_iter().chain(frames), size, seconds_each)?,
        Medium::Mp4 => {
            let clip = mp4::encode([Ok(first)].into_iter().chain(frames), size, seconds_each)?;
            warning = clip.warning;
            clip.bytes
        }
        Medium::Frames => {
            return folder([Ok(first)].into_iter().chain(frames), path).map(|()| None);
        }
    };
    write_output(path, &bytes)?;
    Ok(warning)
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

fn folder(frames: impl Iterator<Item = Fallible<Image>>, path: &Path) -> Fallible<()> {
    // Beside the real folder, since a rename cannot leave its disk.
    let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let parent = path.parent().filter(|it| it.is_dir()).ok_or("no such file or folder")?;
    let scratch = tempfile::Builder::new().prefix(".frames").tempdir_in(parent)?;
    let [new, old] = ["new", "old"].map(|it| scratch.path().join(it));
    fs::create_dir(&new)?;
    for (number, image) in frames.enumerate() {
        fs::write(new.join(frame_name(number)), image?.to_png()?)?;
    }
    refuse_other_files(path)?;
    if path.exists() {
        fs::rename(path, &old)?;
    }
    Ok(fs::rename(new, path).inspect_err(|_| drop(fs::rename(&old, path)))?)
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
