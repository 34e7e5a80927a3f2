//! The only code that reads or writes the bytes of a file.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::FileError;
use crate::project::Stamp;

/// A library of 100 000 materials is about half of this.
pub(super) const LARGEST_FILE: u64 = 64 << 20;

pub(super) const LARGEST_GEOMETRY: u64 = 1 << 30;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Refuses a file of more than `limit` bytes without reading it.
pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "Cannot be read", &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(FileError::new(path, "This is not a file"));
    }
    if metadata.len() > limit {
        return Err(FileError::new(
            path,
            format!("The file is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    fs::read(path).map_err(unreadable)
}

/// The text of a file in UTF-8, or in UTF-16 as Windows saves it, without its byte-order mark.
pub(super) fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path, LARGEST_FILE)?;
    decode(path, &bytes)?.map_err(|readable| {
        let line = bytes[..readable].split(|&byte| byte == b'\n').count();
        FileError::new(path, "This is not UTF-8 text; save the file as UTF-8").on_line(line)
    })
}

/// As [`read_text`], but what is not Unicode is taken for Windows-1252, as Excel saves it.
pub(super) fn read_table_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path, LARGEST_FILE)?;
    Ok(decode(path, &bytes)?.unwrap_or_else(|_| WINDOWS_1252.decode(&bytes).0.into_owned()))
}

/// Whether the file begins with a byte-order mark.
pub(super) fn has_mark(path: &Path) -> bool {
    let mut start = [0; 3];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && Encoding::for_bom(&start).is_some()
}

/// The inner error is how many bytes are good UTF-8.
fn decode(path: &Path, bytes: &[u8]) -> Result<Result<String, usize>, FileError> {
    let wide = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    let cause = match (wide.map(|encoding| encoding.decode(bytes)), bytes) {
        (Some((text, _, false)), _) => return Ok(Ok(text.into_owned())),
        (Some(_), _) => "The UTF-16 text is damaged or cut off",
        (None, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]) => {
            "This is a workbook or an archive; save the sheet as CSV"
        }
        (None, [0, 0, 0, 0, 1..=3, ..]) => {
            "This is a binary ObjectStream, which is not read; save it as XML"
        }
        (None, _) if bytes.contains(&0) => {
            "This is a binary file, and of no kind that Blastlab reads"
        }
        (None, _) => {
            let text = str::from_utf8(bytes).map_err(|error| error.valid_up_to());
            return Ok(text.map(|text| text.trim_start_matches('\u{feff}').to_owned()));
        }
    };
    Err(FileError::new(path, cause))
}

pub(super) fn refuse_conflict(path: &Path, text: &str) -> Result<(), FileError> {
    // Git's markers, and Perforce's.
    let is_marker =
        |line: &str| ["<<<<<<<", ">>>>>>>", ">>>> ORIGINAL"].iter().any(|it| line.starts_with(it));
    let cause = "This is a merge-conflict marker; resolve the conflict first";
    text.lines()
        .position(is_marker)
        .map_or(Ok(()), |index| Err(FileError::new(path, cause).on_line(index + 1)))
}

/// Renaming over a read-only file would succeed, so that is looked at first.
pub(super) fn refuse_unwritable(path: &Path) -> Result<(), FileError> {
    let cause = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => "Cannot be written: this is not a file",
        Ok(existing) if existing.permissions().readonly() => {
            "The file is read-only; check it out or save under another name"
        }
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}

/// Replaces the file in one step, so that it holds either all of the old bytes or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    refuse_unwritable(path)?;
    // Renaming over a link would replace the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| FileError::io(path, "Cannot be written", &error))
}

pub(crate) fn make_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileError::io(folder, "Cannot be made", &error))
}

/// Whether both paths lead to one existing file or folder.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
