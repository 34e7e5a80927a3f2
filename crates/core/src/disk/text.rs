//! The one place where bytes become text.

use std::{borrow::Cow, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::{diagnostic::FileError, disk};

/// Decoded text, and the encoding that it came in.
pub struct DecodedText<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether the bytes began with a byte-order mark.
    pub has_bom: bool,
    /// Whether some bytes are no characters of the encoding.
    is_damaged: bool,
}

impl<'a> DecodedText<'a> {
    /// Decodes `bytes`. A byte-order mark settles the encoding. Without one, the likeliest encoding
    /// is used.
    pub fn of(bytes: &'a [u8]) -> Self {
        Self::guessing_from(bytes, |_| true)
    }

    /// Decodes `bytes`, guessing the encoding only from the lines that `is_used` picks. An
    /// exporter's own comment is often in another encoding than the names that it was given.
    pub fn guessing_from(bytes: &'a [u8], is_used: impl Fn(&[u8]) -> bool) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // ASCII lines say nothing about the encoding, and a mesh has millions of them.
        for line in bytes
            .split_inclusive(|byte| b"\r\n".contains(byte))
            .filter(|line| !line.is_ascii() && is_used(line))
        {
            detector.feed(line, false);
        }
        let (text, encoding, is_damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        Self { text, encoding, is_damaged, has_bom: Encoding::for_bom(bytes).is_some() }
    }

    /// The text with a line feed for each carriage return that ends a line by itself, as on old
    /// Macs.
    pub fn with_line_feeds(mut self) -> Self {
        if self.text.split('\r').skip(1).any(|rest| !rest.starts_with('\n')) {
            let lines: Vec<String> =
                self.text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
            self.text = lines.join("\r\n").into();
        }
        self
    }

    /// A warning, if the encoding is a guess.
    pub fn encoding_warning(&self) -> Option<String> {
        if self.encoding == UTF_8 || self.has_bom {
            return None;
        }
        Some(format!(
            "It is not UTF-8, and is read as {}; look over its names",
            self.encoding.name()
        ))
    }
}

impl DecodedText<'static> {
    /// Reads a document or a table. A binary file is refused.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = disk::read_bytes(path, disk::LARGEST_FILE)?;
        refuse_binary(path, &bytes)?;
        let DecodedText { text, encoding, has_bom: has_mark, is_damaged } = DecodedText::of(&bytes);
        // The replacement character stands for unreadable bytes, and would be saved in their place.
        if is_damaged && let Some(index) = text.lines().position(|line| line.contains('\u{fffd}')) {
            let cause = format!("The {} text is damaged or cut off", encoding.name());
            return Err(FileError::new(path, cause).on_line(index + 1));
        }
        Ok(Self { text: text.into_owned().into(), encoding, has_bom: has_mark, is_damaged })
    }
}

fn refuse_binary(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let cause = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "This is a workbook or an archive; save the sheet as CSV"
        }
        [0, 0, 0, 0, 1..=3, ..] => {
            "This is a binary ObjectStream, which is not read; save it as XML"
        }
        _ if bytes.contains(&0) && Encoding::for_bom(bytes).is_none() => {
            "This is a binary file, or UTF-16 without a byte-order mark; save it as UTF-8"
        }
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}

pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    Ok(DecodedText::read(path)?.with_line_feeds().text.into_owned())
}

/// Fails at the first marker of a merge conflict, whether Git's or Perforce's.
pub(crate) fn refuse_conflict(path: &Path, text: &str) -> Result<(), FileError> {
    const MARKERS: [&str; 3] = ["<<<<<<<", ">>>>>>>", ">>>> ORIGINAL"];
    for (index, line) in text.lines().enumerate() {
        if MARKERS.iter().any(|marker| line.starts_with(marker)) {
            let cause = "This is a merge-conflict marker; resolve the conflict first";
            return Err(FileError::new(path, cause).on_line(index + 1));
        }
    }
    Ok(())
}
