//! The container of a `.blast` file: a text header, and a Cap'n Proto message.

use std::ops::Range;

use capnp::{
    message::{Builder, HeapAllocator, Reader, ReaderOptions},
    primitive_list,
    serialize::OwnedSegments,
    struct_list,
    traits::OwnedStruct,
};
use glam::DVec3;

use super::error::BlastError::{self, Damaged};

/// In place of an index: no parent, no child, no node, or the world.
pub(super) const NONE: u32 = u32::MAX;
const HEADER_BYTES: usize = 128;
const SIGNATURE: &[u8] = b"NVidia(r) GameWorks Blast(tm) v.";
/// No list of a real asset is as long. Empty structs take no room, so a file could claim any number.
const LONGEST_LIST: u32 = 2_000_000;

pub(super) fn decode(bytes: &[u8]) -> Result<Reader<OwnedSegments>, BlastError> {
    if !SIGNATURE.starts_with(&bytes[..bytes.len().min(SIGNATURE.len())]) {
        return Err(BlastError::NoHeader);
    }
    let (header, payload) = bytes.split_first_chunk().ok_or(BlastError::CutOffInHeader)?;
    let stated = stated_length(header)?;
    if payload.len() < stated {
        return Err(BlastError::CutOff { present: payload.len(), stated });
    }

    // The segments may be no larger than the file. Reading may then pass over them eight times,
    // which is enough for any asset, but not to be led round in circles.
    let options =
        |words| ReaderOptions { traversal_limit_in_words: Some(words), nesting_limit: 16 };
    let segments = capnp::serialize::read_message(payload, options(payload.len() / 8))?;
    Ok(Reader::new(segments.into_segments(), options(payload.len())))
}

/// The length of the message in bytes, if the header is that of a kind of file that is read.
fn stated_length(header: &[u8; HEADER_BYTES]) -> Result<usize, BlastError> {
    let field = |bytes: Range<usize>| String::from_utf8_lossy(&header[bytes]).trim().to_owned();
    let version = field(32..96);
    let object = field(96..100);
    let encoding = field(101..105);
    let length = field(106..122);

    if version != "1" {
        return Err(BlastError::UnknownVersion(version));
    }
    match (object.as_str(), encoding.as_str()) {
        ("PXAS", "CPNB") => {
            usize::from_str_radix(&length, 16).map_err(|_| Damaged("its header has no length"))
        }
        ("PXAS", "RAW") => Err(BlastError::RawEncoding),
        ("PXAS", _) => Err(BlastError::UnknownEncoding(encoding)),
        ("TKAS" | "LLAS", _) => Err(BlastError::WithoutHulls(object)),
        ("LLFA", _) => Err(BlastError::SavedFamily),
        _ => Err(BlastError::UnknownObject(object)),
    }
}

/// The whole file for a message.
pub(super) fn encode(message: &Builder<HeapAllocator>) -> Vec<u8> {
    let payload = capnp::serialize::write_message_to_words(message);
    let header = format!("{:64}PXAS CPNB {:016X}     \n", "1", payload.len());
    [SIGNATURE, header.as_bytes(), &payload].concat()
}

pub(super) fn read_list<'a, T: OwnedStruct>(
    list: struct_list::Reader<'a, T>,
) -> Result<Vec<T::Reader<'a>>, BlastError> {
    if list.len() > LONGEST_LIST {
        return Err(Damaged("a list is longer than any asset needs"));
    }
    Ok(list.iter().collect())
}

pub(super) fn read_point(list: primitive_list::Reader<'_, f32>) -> Result<DVec3, BlastError> {
    if list.len() != 3 {
        return Err(Damaged("a point does not have three coordinates"));
    }
    let point = DVec3::from([0, 1, 2].map(|axis| f64::from(list.get(axis))));
    if point.is_finite() { Ok(point) } else { Err(Damaged("a coordinate is not a finite number")) }
}

/// A vector as the file stores it.
pub(super) fn floats_of(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}
