//! What a film is saved as, and whether it may go where it is asked to.

use std::{
    fs,
    io::Read,
    path::Path,
    process::{Command, Stdio},
};

use crate::{
    formats::{FileError, Guard, Writing, has_extension},
    render::Image,
};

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

    /// Says what would keep it from being written, before any time is spent.
    pub fn refuse(self, path: &Path, guard: &Guard) -> Result<(), FileError> {
        let starts = |command: &mut Command| {
            command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
        };
        match self {
            Self::Frames => refuse_other_files(path),
            Self::Mp4 if !starts(Command::new("ffmpeg").arg("-version")) => Err(FileError::new(
                path,
                "An .mp4 needs the program ffmpeg, which is not on the PATH; install it, or write a .gif or a folder of frames",
            )),
            Self::Png | Self::Gif | Self::Mp4 => guard.check(path, Writing::Report),
        }
    }
}

pub(super) fn frame_name(number: usize) -> String {
    format!("frame_{number:05}.png")
}

fn is_signed(file: &Path) -> bool {
    let mut start = [0; 100];
    file.is_file()
        && fs::File::open(file).and_then(|mut it| it.read_exact(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(Image::SIGNATURE)
}

/// The folder is replaced as a whole, so it may hold nothing but the frames of an earlier clip.
pub(super) fn refuse_other_files(folder: &Path) -> Result<(), FileError> {
    let is_a_frame = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let number = name.trim_matches(|it: char| !it.is_ascii_digit()).parse();
        number.is_ok_and(|it| frame_name(it) == name) && is_signed(&entry.path())
    };
    if !folder.exists() {
        return Ok(());
    }
    let mut entries = fs::read_dir(folder)
        .map_err(|it| FileError::io(folder, "Cannot be written as a folder", &it))?;
    match entries.all(|it| it.is_ok_and(|it| is_a_frame(&it))) {
        true => Ok(()),
        false => Err(FileError::new(
            folder,
            "The folder holds other things than frames that Blastlab drew; name a new or an empty one",
        )),
    }
}
