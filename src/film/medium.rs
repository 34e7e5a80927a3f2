//! What a film is saved as, and whether it may go where it is asked to.

use std::{path::Path, process::Stdio};

use blastlab_core::{
    diagnostic::FileError,
    disk::{Guard, Writing, has_extension},
};

use super::{frames, mp4::ffmpeg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Png,
    Gif,
    Mp4,
    /// A folder of numbered PNGs.
    Frames,
}

impl Medium {
    pub const ALL: [Self; 4] = [Self::Png, Self::Gif, Self::Mp4, Self::Frames];

    pub fn of(path: &Path) -> Result<Self, FileError> {
        let is_folder = path.is_dir()
            || path.extension().is_none()
            || path.to_string_lossy().ends_with(std::path::is_separator);
        let fits = |it: &Self| {
            it.extension().map_or(is_folder, |it| !is_folder && has_extension(path, it))
        };
        Self::ALL.into_iter().find(fits).ok_or_else(|| {
            FileError::new(path, "A run is drawn as a .png, .gif or .mp4 file, or into a folder")
        })
    }

    pub fn extension(self) -> Option<&'static str> {
        [Some("png"), Some("gif"), Some("mp4"), None][self as usize]
    }

    pub fn usual_size(self) -> [u32; 2] {
        match self {
            Self::Png => [1920, 1080],
            Self::Gif => [640, 360],
            Self::Mp4 | Self::Frames => [1280, 720],
        }
    }

    /// `None` for a still. A GIF counts in hundredths of a second, which three ticks are five of.
    pub(super) fn ticks_per_frame(self) -> Option<u32> {
        [None, Some(3), Some(2), Some(2)][self as usize]
    }

    /// Reserves its files, or says what would keep it from being written, before any time is spent.
    pub fn reserve(self, path: &Path, guard: &mut Guard) -> Result<(), FileError> {
        let has_ffmpeg = || {
            ffmpeg().arg("-version").stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
        };
        match self {
            Self::Frames => frames::reserve(path, guard),
            Self::Mp4 if !has_ffmpeg() => Err(FileError::new(
                path,
                "An .mp4 needs the program ffmpeg, which is not on the PATH; install it, or write a .gif or a folder of frames",
            )),
            Self::Png | Self::Gif | Self::Mp4 => guard.reserve(path, Writing::Report),
        }
    }
}
