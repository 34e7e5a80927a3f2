//! The kinds of file that a film can be saved as, with their sizes and frame rates.

use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    disk::has_extension,
    project::{OutputGuard, OutputKind},
};
use blastlab_runtime::Tick;
use strum::{EnumIter, IntoEnumIterator};

use super::{frames, mp4};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum Medium {
    Png,
    Gif,
    Mp4,
    /// A folder of numbered PNGs.
    Frames,
}

impl Medium {
    /// The medium that `path` asks for. A path without an extension is taken for a folder.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        let is_folder = path.is_dir()
            || path.extension().is_none()
            || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            return Ok(Self::Frames);
        }
        Self::iter()
            .find(|medium| {
                medium.extension().is_some_and(|extension| has_extension(path, extension))
            })
            .ok_or_else(|| {
                FileError::new(
                    path,
                    "A run is drawn as a .png, .gif or .mp4 file, or into a folder",
                )
            })
    }

    /// `None` for a folder of frames.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Png => Some("png"),
            Self::Gif => Some("gif"),
            Self::Mp4 => Some("mp4"),
            Self::Frames => None,
        }
    }

    /// The width and height in pixels, unless the user asks for others.
    pub fn usual_size(self) -> [u32; 2] {
        match self {
            Self::Png => [1920, 1080],
            Self::Gif => [640, 360],
            Self::Mp4 | Self::Frames => [1280, 720],
        }
    }

    /// The time from one frame of a clip to the next. A still has only one frame, and so no use for it.
    pub(super) fn frame_interval(self) -> Tick {
        match self {
            Self::Png => Tick(1),
            // A GIF counts in hundredths of a second, and three ticks are exactly five of those.
            Self::Gif => Tick(3),
            Self::Mp4 | Self::Frames => Tick(2),
        }
    }

    /// The tick of each frame. A clip ends on `last` even if that is between two of its steps.
    pub(super) fn ticks_up_to(self, last: Tick) -> Vec<Tick> {
        if self == Self::Png {
            return vec![last];
        }
        let Tick(step) = self.frame_interval();
        let Tick(last) = last;
        (0..=last.div_ceil(step)).map(|frame| Tick((frame * step).min(last))).collect()
    }

    /// Reserves the output files. Call it before rendering, so that a refusal costs the user no time.
    pub fn reserve(self, path: &Path, guard: &mut OutputGuard) -> Result<(), FileError> {
        match self {
            Self::Frames => frames::reserve(path, guard),
            Self::Mp4 if !mp4::has_ffmpeg() => Err(FileError::new(
                path,
                "An .mp4 needs the program ffmpeg, which is not on the PATH; \
                 install it, or write a .gif or a folder of frames",
            )),
            Self::Png | Self::Gif | Self::Mp4 => guard.reserve(path, OutputKind::Report),
        }
    }
}
