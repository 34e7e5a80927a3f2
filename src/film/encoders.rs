//! Turns frames into a file or a folder, which appears whole or not at all.

use std::{
    error::Error,
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use super::medium::{Medium, frame_name, refuse_other_files};
use crate::{formats::write_output, render::Image, sim::Tick};

type Fallible<T> = Result<T, Box<dyn Error>>;

pub(super) fn write(
    medium: Medium,
    path: &Path,
    mut frames: impl Iterator<Item = Fallible<Image>>,
) -> Fallible<()> {
    let first = frames.next().ok_or("there are no frames")??;
    let (size, seconds_each) = (first.size, Tick(medium.ticks_per_frame().unwrap_or(1)).seconds());
    let bytes = match medium {
        Medium::Png => first.to_png()?,
        Medium::Gif => gif([Ok(first)].into_iter().chain(frames), size, seconds_each)?,
        Medium::Mp4 => mp4([Ok(first)].into_iter().chain(frames), size, seconds_each)?,
        Medium::Frames => return folder([Ok(first)].into_iter().chain(frames), path),
    };
    Ok(write_output(path, &bytes)?)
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
        // What has not changed is left clear. That takes no room, and does not flicker.
        let pixels = image?.pixels;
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

fn mp4(
    mut frames: impl Iterator<Item = Fallible<Image>>,
    [width, height]: [u32; 2],
    seconds_each: f64,
) -> Fallible<Vec<u8>> {
    /// What browsers and chat programs play needs even sides. With the colours' standard named,
    /// players do not have to guess it.
    const OUTPUT: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -colorspace bt709 \
        -pix_fmt yuv420p -crf 18 -threads 1 -bitexact -movflags +faststart clip.mp4";
    let scratch = tempfile::tempdir()?;
    let log = scratch.path().join("log");
    let input = format!(
        "-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {:.0} -i -",
        seconds_each.recip()
    );
    let mut ffmpeg = Command::new("ffmpeg")
        .args(input.split_whitespace().chain(OUTPUT.split_whitespace()))
        .current_dir(&scratch)
        .stdin(Stdio::piped())
        .stderr(fs::File::create(&log)?)
        .spawn()?;
    let fed = ffmpeg.stdin.take().map_or(Ok(()), |mut pipe| {
        frames.try_for_each(|image| -> Fallible<()> {
            Ok(pipe.write_all(image?.pixels.as_flattened())?)
        })
    });
    if !ffmpeg.wait()?.success() {
        return Err(
            format!("ffmpeg failed: {}", String::from_utf8_lossy(&fs::read(log)?).trim()).into()
        );
    }
    fed?;
    Ok(fs::read(scratch.path().join("clip.mp4"))?)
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
