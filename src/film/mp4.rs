//! Encodes frames as an MP4, with the program ffmpeg.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
};

use super::FilmError;
use crate::render::Image;

/// The clip's name in a temporary folder. An MP4 cannot go through a pipe, as its index is written last.
const CLIP: &str = "clip.mp4";

pub(super) struct EncodedClip {
    pub bytes: Vec<u8>,
    /// Set if the clip is in a format that browsers do not play.
    pub warning: Option<String>,
}

/// One of ffmpeg's video encoders. Which ones a build has depends on its licence.
#[derive(Clone, Copy, PartialEq, Eq)]
enum VideoCodec {
    X264,
    OpenH264,
    /// MPEG-4 Part 2, which every build has.
    Mpeg4,
}

impl VideoCodec {
    fn best_installed() -> Result<Self, FilmError> {
        let listing = ffmpeg().args(["-hide_banner", "-encoders"]).output()?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        let is_listed = |codec: &Self| {
            listing.lines().any(|line| line.split_whitespace().nth(1) == Some(codec.name()))
        };
        Ok([Self::X264, Self::OpenH264].into_iter().find(is_listed).unwrap_or(Self::Mpeg4))
    }

    fn name(self) -> &'static str {
        match self {
            Self::X264 => "libx264",
            Self::OpenH264 => "libopenh264",
            Self::Mpeg4 => "mpeg4",
        }
    }

    /// The arguments for a clear picture. Each encoder has its own, and ignores those of the others.
    fn quality_arguments(self, pixels_per_second: f64) -> String {
        const BITS_PER_PIXEL: f64 = 0.3;
        match self {
            Self::X264 => "-crf 18".to_owned(),
            Self::OpenH264 => format!("-b:v {:.0}", (BITS_PER_PIXEL * pixels_per_second).max(5e5)),
            Self::Mpeg4 => "-q:v 2".to_owned(),
        }
    }
}

pub(super) fn has_ffmpeg() -> bool {
    ffmpeg().arg("-version").stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
}

/// The command for ffmpeg, with no input and no window.
fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.stdin(Stdio::null());
    #[cfg(windows)]
    {
        // The editor has no console, so Windows would open one for each program that it starts.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

pub(super) fn encode(
    frames: impl Iterator<Item = Result<Image, FilmError>>,
    [width, height]: [u32; 2],
    seconds_per_frame: f64,
) -> Result<EncodedClip, FilmError> {
    /// Browsers and chat programs play only yuv420p, which needs even sides. The colour space is named,
    /// so that players do not have to guess it.
    const OUTPUT: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 \
        -colorspace bt709 -pix_fmt yuv420p -threads 1 -bitexact -movflags +faststart";
    const MPEG4_WARNING: &str = "This ffmpeg has neither libx264 nor libopenh264, \
        so the clip is MPEG-4 Part 2, which browsers do not play";
    let codec = VideoCodec::best_installed()?;
    let frame_rate = seconds_per_frame.recip();
    let input = format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -r {frame_rate:.0} -i -");
    let quality = codec.quality_arguments(f64::from(width * height) * frame_rate);
    let arguments = format!("-v error {input} -c:v {} {quality} {OUTPUT} {CLIP}", codec.name());

    let scratch = tempfile::tempdir()?;
    let mut command = ffmpeg();
    command.args(arguments.split_whitespace()).current_dir(&scratch);
    let FfmpegRun { frames_sent, log } = run_with_frames(&mut command, frames)?;

    // Some versions of ffmpeg end with status 0 although they could not write the end of the file.
    if playable_frames(scratch.path())? != Some(frames_sent) {
        return Err(FilmError::BrokenClip { folder: std::env::temp_dir(), log });
    }
    let warning = if codec == VideoCodec::Mpeg4 { Some(MPEG4_WARNING.to_owned()) } else { None };
    Ok(EncodedClip { bytes: fs::read(scratch.path().join(CLIP))?, warning })
}

/// A run of ffmpeg that ended with status 0.
struct FfmpegRun {
    frames_sent: usize,
    /// What ffmpeg printed to its standard error.
    log: String,
}

fn run_with_frames(
    command: &mut Command,
    frames: impl Iterator<Item = Result<Image, FilmError>>,
) -> Result<FfmpegRun, FilmError> {
    // The messages come through a pipe, since a full disk would lose them too.
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let input = child.stdin.take().ok_or(FilmError::FfmpegWithoutPipes)?;
    let mut messages = child.stderr.take().ok_or(FilmError::FfmpegWithoutPipes)?;

    // Another thread drains the messages, or ffmpeg could block on a full pipe.
    let mut log = Vec::new();
    let sent = std::thread::scope(|scope| {
        scope.spawn(|| messages.read_to_end(&mut log));
        send(frames, input)
    });
    let status = child.wait()?;
    let log = String::from_utf8_lossy(&log).trim().to_owned();

    // A failure of ffmpeg also breaks the pipe, so it is reported ahead of an error in sending.
    if !status.success() {
        return Err(FilmError::FfmpegFailed { status, log });
    }
    Ok(FfmpegRun { frames_sent: sent?, log })
}

/// Writes the frames and returns their number. Dropping `input` at the end tells ffmpeg to finish.
fn send(
    frames: impl Iterator<Item = Result<Image, FilmError>>,
    mut input: impl Write,
) -> Result<usize, FilmError> {
    let mut count = 0;
    for image in frames {
        input.write_all(image?.pixels.as_flattened())?;
        count += 1;
    }
    Ok(count)
}

/// Decodes the clip in `folder` and counts its frames. `None` if the clip is damaged.
fn playable_frames(folder: &Path) -> Result<Option<usize>, FilmError> {
    let arguments = format!("-v error -xerror -err_detect explode -i {CLIP} -f framecrc -");
    let output = ffmpeg().args(arguments.split_whitespace()).current_dir(folder).output()?;
    if !output.status.success() {
        return Ok(None);
    }

    // After a header of comments, each frame has a line that begins with its stream's number.
    let listing = String::from_utf8_lossy(&output.stdout);
    Ok(Some(listing.lines().filter(|line| line.starts_with("0,")).count()))
}
