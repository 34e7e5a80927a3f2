//! The encoding of asset files, saves and records of changes.
//!
//! Numbers are little-endian, and counts and ids are LEB128. Every value is checked as it is read,
//! so that whatever passes is safe to calculate with.

use std::fmt;

use glam::DVec3;
use xxhash_rust::xxh3::xxh3_64;

/// No length, mass or speed may be larger than this. Products of a few such numbers stay finite.
pub(crate) const LARGEST_NUMBER: f64 = 1e30;

/// Why some bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The offset of the byte at which reading stopped.
    pub offset: usize,
    /// What is wrong there.
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at byte {}: {}", self.offset, self.cause)
    }
}

impl std::error::Error for ReadError {}

/// The frame round one kind of content: a signature, a version, the content, and a checksum.
pub(crate) struct Envelope {
    pub signature: &'static [u8],
    pub version: u8,
    /// What the content is called in errors.
    pub noun: &'static str,
}

impl Envelope {
    /// The checksum is the low 32 bits of the XXH3 hash of all the bytes before it.
    const CHECKSUM_SIZE: usize = 4;

    pub fn write(&self, write_content: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer(self.signature.to_vec());
        writer.byte(self.version);
        write_content(&mut writer);
        writer.u32(checksum_of(&writer.0));
        writer.0
    }

    pub fn read<T>(
        &self,
        bytes: &[u8],
        read_content: impl FnOnce(&mut Reader<'_>) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let noun = self.noun;
        let error = |offset: usize, cause: String| ReadError { offset, cause };
        if !bytes.starts_with(self.signature) {
            return Err(error(0, format!("this is not a Blastlab {noun}")));
        }

        let version_offset = self.signature.len();
        if let Some(&version) = bytes.get(version_offset).filter(|&&found| found > self.version) {
            let cause = format!(
                "the {noun} has version {version}, and this runtime reads up to {}; update the runtime",
                self.version
            );
            return Err(error(version_offset, cause));
        }

        let sealed = bytes.split_last_chunk::<{ Self::CHECKSUM_SIZE }>();
        let is_sound = |(rest, checksum): &(&[u8], &[u8; 4])| {
            rest.len() > version_offset && checksum_of(rest) == u32::from_le_bytes(**checksum)
        };
        let Some((bytes, _)) = sealed.filter(is_sound) else {
            return Err(error(bytes.len(), format!("the {noun} is damaged or cut off")));
        };

        let mut reader = Reader { bytes, offset: version_offset + 1 };
        let content = read_content(&mut reader)?;
        reader.require(reader.offset == bytes.len(), "there are bytes after the end")?;
        Ok(content)
    }
}

pub(crate) fn checksum_of(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

#[derive(Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn byte(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn flag(&mut self, value: bool) {
        self.byte(value.into());
    }

    pub fn i16(&mut self, value: i16) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn f32(&mut self, value: f32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn f64(&mut self, value: f64) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn vector(&mut self, value: DVec3) {
        for part in value.to_array() {
            self.f64(part);
        }
    }

    pub fn index(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8);
    }

    pub fn text(&mut self, text: &str) {
        self.index(text.len());
        self.0.extend(text.as_bytes());
    }

    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let items = items.into_iter();
        self.index(items.len());
        for item in items {
            write(self, item);
        }
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    pub fn error(&self, cause: &str) -> ReadError {
        ReadError { offset: self.offset, cause: cause.to_owned() }
    }

    pub fn require(&self, holds: bool, cause: &str) -> Result<(), ReadError> {
        if holds { Ok(()) } else { Err(self.error(cause)) }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let Some(&array) = self.bytes[self.offset..].first_chunk() else {
            return Err(self.error("the content ends too soon"));
        };
        self.offset += N;
        Ok(array)
    }

    pub fn byte(&mut self) -> Result<u8, ReadError> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn flag(&mut self) -> Result<bool, ReadError> {
        Ok(self.byte()? != 0)
    }

    pub fn i16(&mut self) -> Result<i16, ReadError> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ReadError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, ReadError> {
        let value = f32::from_le_bytes(self.array()?);
        self.require(value.is_finite(), "a number is not finite")?;
        Ok(value)
    }

    pub fn f64(&mut self) -> Result<f64, ReadError> {
        let value = f64::from_le_bytes(self.array()?);
        self.require(value.abs() <= LARGEST_NUMBER, "a number is not finite, or is far too large")?;
        Ok(value)
    }

    /// A number that cannot be negative.
    pub fn amount(&mut self) -> Result<f64, ReadError> {
        let value = self.f64()?;
        self.require(value >= 0.0, "an amount is negative")?;
        Ok(value)
    }

    pub fn vector(&mut self) -> Result<DVec3, ReadError> {
        Ok(DVec3::new(self.f64()?, self.f64()?, self.f64()?))
    }

    /// An index into a list of `count` items.
    pub fn index(&mut self, count: usize) -> Result<usize, ReadError> {
        let mut value: u64 = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && value < count as u64 {
                return Ok(value as usize);
            } else if byte < 0x80 {
                break;
            }
        }
        Err(self.error("an index or a count is out of range"))
    }

    /// The length of a list. Each item takes a byte at least, so a length cannot ask for more
    /// memory than the bytes justify.
    pub fn count(&mut self) -> Result<usize, ReadError> {
        self.index(self.bytes.len() - self.offset)
    }

    pub fn text(&mut self) -> Result<String, ReadError> {
        let bytes = self.list(Self::byte)?;
        String::from_utf8(bytes).map_err(|_| self.error("a name is not UTF-8"))
    }

    pub fn option<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, ReadError>,
    ) -> Result<Option<T>, ReadError> {
        if self.flag()? { read(self).map(Some) } else { Ok(None) }
    }

    pub fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, ReadError>,
    ) -> Result<Vec<T>, ReadError> {
        let count = self.count()?;
        let mut items = Vec::with_capacity(count.min(1024));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }
}
