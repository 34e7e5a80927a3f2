//! The checksum by which a command knows its own earlier output, and that nobody has changed it.
//!
//! A seal is the hash of the file without the seal, seeded with the output's [`OutputOwner`]. It stands in a
//! place that the format's readers skip, so it travels with the file to other machines.

use std::borrow::Cow;

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

/// The placeholder that a GLB or an FBX has in the name of its program. The seal is written over
/// it.
pub(crate) const BLANK_SEAL: &str = "Blastlab seal 0000000000000000";
/// The start of every seal. Sixteen hexadecimal digits follow.
pub(crate) const SEAL_MARK: &str = "Blastlab seal ";
/// A GLB and an FBX name their program within this many bytes of their start.
const HEADER_LENGTH: usize = 1024;
/// Every other seal lies within this many bytes of the file's end.
const TRAILER_LENGTH: usize = 64;

/// Whose output a file is: a command, and the scenario or the file that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputOwner(u64);

impl OutputOwner {
    /// `subject` must be the same on every machine, so it holds no absolute path.
    pub fn new(command: &str, subject: &str) -> Self {
        Self(xxh3_64(format!("{command}\n{subject}").as_bytes()))
    }

    /// An owner for another kind of output of the same command and subject.
    pub fn narrowed(self, kind: &str) -> Self {
        Self(xxh3_64_with_seed(kind.as_bytes(), self.0))
    }

    fn digest(self, bytes: &[u8]) -> String {
        format!("{:016x}", xxh3_64_with_seed(bytes, self.0))
    }

    /// A digest that outlives the conversion of line ends by version control.
    pub fn digest_of_text(self, bytes: &[u8]) -> String {
        self.digest(&without_carriage_returns(bytes))
    }

    /// The seal for a file whose placeholder is at `start`. An export can be too large to copy, so
    /// the bytes before and after the placeholder are hashed in place.
    fn header_seal(self, bytes: &[u8], start: usize) -> String {
        let mut hash = Xxh3::with_seed(self.0);
        hash.update(&bytes[..start]);
        hash.update(&bytes[start + BLANK_SEAL.len()..]);
        format!("{SEAL_MARK}{:016x}", hash.digest())
    }

    /// Whether `bytes` are a file that this owner has sealed, and that is unchanged since.
    pub fn has_sealed(self, bytes: &[u8]) -> bool {
        if let Some(start) = seal_in_header(bytes)
            && bytes[start..].starts_with(self.header_seal(bytes, start).as_bytes())
        {
            return true;
        }
        let places =
            [SealPlace::Png, SealPlace::Gif, SealPlace::Mp4, SealPlace::Markup, SealPlace::Ron];
        has_seal_in_trailer(bytes) && places.into_iter().any(|place| place.verifies(bytes, self))
    }
}

/// Where a format has room for the seal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SealPlace {
    /// Over the `BLANK_SEAL` that the encoder has put near the start.
    Header,
    /// In a text chunk before the last chunk.
    Png,
    /// In a comment extension before the last byte.
    Gif,
    /// In a `free` box at the end.
    Mp4,
    /// In a comment at the end of HTML, XML or Markdown.
    Markup,
    /// In a comment at the end.
    Ron,
    /// Nowhere, as in a table or a file of O3DE's. The folder's record of outputs holds it.
    Record,
}

impl SealPlace {
    /// `bytes` with the owner's seal in this place.
    pub fn seal(self, mut bytes: Vec<u8>, owner: OutputOwner) -> Vec<u8> {
        if self == Self::Header {
            if let Some(start) = seal_in_header(&bytes) {
                let seal = owner.header_seal(&bytes, start);
                bytes[start..start + seal.len()].copy_from_slice(seal.as_bytes());
            }
            return bytes;
        }
        let digest =
            if self.is_text() { owner.digest_of_text(&bytes) } else { owner.digest(&bytes) };
        let position = bytes.len().saturating_sub(self.bytes_after_seal());
        bytes.splice(position..position, self.wrap(&format!("{SEAL_MARK}{digest}")));
        bytes
    }

    /// Whether `bytes` end with a seal in this place that is the owner's and still holds.
    fn verifies(self, bytes: &[u8], owner: OutputOwner) -> bool {
        let bytes = if self.is_text() { without_carriage_returns(bytes) } else { bytes.into() };
        let end = bytes.len().saturating_sub(self.bytes_after_seal());
        let Some(start) = end.checked_sub(self.wrap(BLANK_SEAL).len()) else { return false };
        self.seal([&bytes[..start], &bytes[end..]].concat(), owner) == *bytes
    }

    fn is_text(self) -> bool {
        matches!(self, Self::Markup | Self::Ron)
    }

    /// The length of what must stay at the very end of the file.
    fn bytes_after_seal(self) -> usize {
        match self {
            Self::Png => 12,
            Self::Gif => 1,
            _ => 0,
        }
    }

    /// The seal as an element of the format.
    fn wrap(self, seal: &str) -> Vec<u8> {
        let length = seal.len() as u32;
        match self {
            Self::Png => {
                let chunk = format!("tEXtComment\0{seal}").into_bytes();
                let data_length = chunk.len() as u32 - 4;
                let checksum = crc32fast::hash(&chunk);
                [&data_length.to_be_bytes(), &chunk[..], &checksum.to_be_bytes()].concat()
            }
            Self::Gif => [&[0x21, 0xfe, length as u8], seal.as_bytes(), &[0]].concat(),
            Self::Mp4 => [&(length + 8).to_be_bytes(), b"free", seal.as_bytes()].concat(),
            Self::Markup => format!("\n<!-- {seal} -->\n").into_bytes(),
            Self::Ron => format!("// {seal}\n").into_bytes(),
            Self::Header | Self::Record => Vec::new(),
        }
    }
}

/// Whether Blastlab has ever sealed the file, for whatever owner, and even if it has been changed
/// since.
pub(crate) fn has_any_seal(bytes: &[u8]) -> bool {
    position_of_mark(bytes).is_some()
}

/// The offset of the seal or its placeholder, if the file has one near its start.
fn seal_in_header(bytes: &[u8]) -> Option<usize> {
    let start = position_of_mark(&bytes[..bytes.len().min(HEADER_LENGTH)])?;
    if start + BLANK_SEAL.len() <= bytes.len() { Some(start) } else { None }
}

fn has_seal_in_trailer(bytes: &[u8]) -> bool {
    position_of_mark(&bytes[bytes.len().saturating_sub(TRAILER_LENGTH)..]).is_some()
}

fn position_of_mark(bytes: &[u8]) -> Option<usize> {
    bytes.windows(SEAL_MARK.len()).position(|window| window == SEAL_MARK.as_bytes())
}

fn without_carriage_returns(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.contains(&b'\r') {
        bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
    } else {
        bytes.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_holds_only_for_its_owner_and_only_while_every_byte_is_the_same() {
        let owner = OutputOwner::new("export", "wall");
        let other = OutputOwner::new("export", "tower");
        let body = format!("some header, {BLANK_SEAL}, and some content\n").into_bytes();
        let plain = b"some header, and then some content\n".to_vec();
        for (place, bytes) in [
            (SealPlace::Header, &body),
            (SealPlace::Png, &plain),
            (SealPlace::Gif, &plain),
            (SealPlace::Mp4, &plain),
            (SealPlace::Markup, &plain),
            (SealPlace::Ron, &plain),
        ] {
            let sealed = place.seal(bytes.clone(), owner);
            assert!(owner.has_sealed(&sealed) && !other.has_sealed(&sealed), "{place:?}");
            for index in 0..sealed.len() {
                let mut changed = sealed.clone();
                changed[index] ^= 0x40;
                assert!(!owner.has_sealed(&changed), "{place:?}, byte {index}");
                assert!(!owner.has_sealed(&sealed[..index]), "{place:?}, cut at {index}");
            }
        }
    }

    #[test]
    fn a_sealed_text_outlives_a_checkout_with_windows_line_ends() {
        let owner = OutputOwner::new("run", "");
        let sealed = SealPlace::Markup.seal(b"# Report\n\nPassed\n".to_vec(), owner);
        let checked_out = String::from_utf8(sealed).unwrap().replace('\n', "\r\n");
        assert!(owner.has_sealed(checked_out.as_bytes()));
    }
}
