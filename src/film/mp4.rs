//! Encodes frames as an MP4, with the program ffmpeg.

use std::{
    error::Error,
    fs,
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
};

use crate::render::Image;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Its name in the temporary folder. An MP4 cannot go through a pipe, as its index is written last.
const CLIP: &str = "clip.mp4";

pub(super) struct Mp4 {
    pub bytes: Vec<u8>,
    /// Set if the clip is in a format that browsers do not play.
    pub warning: Option<String>,
}

/// One of ffmpeg's video encoders. Which of them it has depends on the licence it was built under.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Codec {
    X264,
    OpenH264,
    /// MPEG-4 Part 2, which every build has.
    Mpeg4,
}

impl Codec {
    fn best_installed() -> Fallible<Self> {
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

    /// Each encoder has a setting of its own for a clear picture, and ignores those of the others.
    fn quality(self, pixels_per_second: f64) -> String {
        const BITS_PER_PIXEL: f64 = 0.3;
        match self {
            Self::X264 => "-crf 18".to_owned(),
            Self::OpenH264 => format!("-b:v {:.0}", (BITS_PER_PIXEL * pixels_per_second).max(5e5)),
            Self::Mpeg4 => "-q:v 2".to_owned(),
        }
    }
}

/// The command for ffmpeg, with no input and no window.
pub(super) fn ffmpeg() -> Command {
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
    frames: impl Iterator<Item = Fallible<Image>>,
    [width, height]: [u32; 2],
    seconds_each: f64,
) -> Fallible<Mp4> {
    /// What browsers and chat programs play needs even sides. With the colours' standard named,
    /// players do not have to guess it.
    const OUTPUT: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 \
        -colorspace bt709 -pix_fmt yuv420p -threads 1 -bitexact -movflags +faststart";
    let codec = Codec::best_installed()?;
    let rate = seconds_each.recip();
    let arguments = format!(
        "-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate:.0} -i - -c:v {} {} {OUTPUT} {CLIP}",
        codec.name(),
        codec.quality(f64::from(width * height) * rate),
    );
    let scratch = tempfile::tempdir()?;
    let mut command = ffmpeg();
    command.args(arguments.split_whitespace()).current_dir(&scratch);
    let (sent, log) = feed(&mut command, frames)?;

    // Some versions of ffmpeg end with status 0 although they could not write the end of the file.
    if playable_frames(scratch.path())? != Some(sent) {
        let folder = std::env::temp_dir();
        let cause = format!("ffmpeg left a broken clip; is there room in {}?", folder.display());
        return Err(format!("{cause} {log}").trim_end().into());
    }
    let warning = (codec == Codec::Mpeg4).then(|| {
        "This ffmpeg has neither libx264 nor libopenh264, so the clip is MPEG-4 Part 2, which browsers do not play"
            .to_owned()
    });
    Ok(Mp4 { bytes: fs::read(scratch.path().join(CLIP))?, warning })
}

/// Runs ffmpeg with the frames as its input. Returns how many it was sent, and what it printed.
fn feed(
    command: &mut Command,
    frames: impl Iterator<Item = Fallible<Image>>,
) -> Fallible<(usize, String)> {
    // The messages come through a pipe, since a full disk would lose them too.
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (input, mut messages) =
        child.stdin.take().zip(child.stderr.take()).ok_or("ffmpeg has no pipes")?;
    let mut log = Vec::new();
    let sent = std::thread::scope(|scope| {
        scope.spawn(|| messages.read_to_end(&mut log));
        send(frames, input)
    });
    let status = child.wait()?;
    let log = String::from_utf8_lossy(&log).trim().to_owned();
    if !status.success() {
        return Err(format!("ffmpeg failed ({status}). {log}").trim_end().into());
    }
    Ok((sent?, log))
}

/// Closes `input` at the end, which tells ffmpeg to finish.
fn send(frames: impl Iterator<Item = Fallible<Image>>, mut input: impl Write) -> Fallible<usize> {
    let mut count = 0;
    for image in frames {
        input.write_all(image?.pixels.as_flattened())?;
        count += 1;
    }
    Ok(count)
}

/// Decodes the clip in `folder` and counts its frames. `None` if it has an error.
fn playable_frames(folder: &Path) -> Fallible<Option<usize>> {
    let arguments = format!("-v error -xerror -err_detect explode -i {CLIP} -f framecrc -");
    let output = ffmpeg().args(arguments.split_whitespace()).current_dir(folder).output()?;
    // After a header of comments, each frame has a line that begins with its stream's number.
    let listing = String::from_utf8_lossy(&output.stdout);
    let frames = listing.lines().filter(|line| line.starts_with("0,")).count();
    Ok(output.status.success().then_some(frames))
}
