//! The container of a `.blast` file: a text header, and a Cap'n Proto message.

use capnp::{
    message::{Builder, HeapAllocator, Reader, ReaderOptions},
    primitive_list,
    serialize::OwnedSegments,
    struct_list,
    traits::OwnedStruct,
};
use glam::DVec3;

/// In place of an index: no parent, no child, no node, or the world.
pub(super) const NONE: u32 = u32::MAX;
const HEADER: usize = 128;
const SIGNATURE: &[u8] = b"NVidia(r) GameWorks Blast(tm) v.";
/// No list of a real asset is as long. Empty structs take no room, so a file could claim any number.
const LONGEST_LIST: u32 = 2_000_000;

/// Why a file cannot be used.
pub(super) struct Refusal(pub String);

impl From<capnp::Error> for Refusal {
    fn from(error: capnp::Error) -> Self {
        Self(format!("The asset's data is damaged: {error}"))
    }
}

pub(super) fn damaged(what: &str) -> Refusal {
    Refusal(format!("The asset's data is damaged: {what}"))
}

pub(super) fn open(bytes: &[u8]) -> Result<Reader<OwnedSegments>, Refusal> {
    let refuse = |cause: &str| Err(Refusal(cause.to_owned()));
    if !SIGNATURE.starts_with(&bytes[..bytes.len().min(SIGNATURE.len())]) {
        return refuse("This is not a Blast asset: its header is missing");
    }
    let Some((header, payload)) = bytes.split_at_checked(HEADER) else {
        return refuse("The file is cut off in its header");
    };
    let text = |from: usize, length: usize| {
        String::from_utf8_lossy(&header[from..from + length]).trim().to_owned()
    };
    match (text(32, 64).as_str(), text(96, 4).as_str(), text(101, 4).as_str()) {
        ("1", "PXAS", "CPNB") => {}
        ("1", "PXAS", "RAW") => {
            return refuse(
                "The asset has the legacy RAW encoding, which is not read; export it again as CPNB (Cap'n Proto)",
            );
        }
        ("1", "PXAS", other) => {
            return refuse(&format!(
                "The asset has the encoding {other:?}; only CPNB (Cap'n Proto) is read"
            ));
        }
        ("1", object @ ("TKAS" | "LLAS"), _) => {
            return refuse(&format!(
                "This is a {object} asset, which has no collision hulls; like O3DE, Blastlab needs PXAS"
            ));
        }
        ("1", "LLFA", _) => {
            return refuse(
                "This is an LLFA file, the saved state of a family; a PXAS asset is needed",
            );
        }
        ("1", other, _) => {
            return refuse(&format!("The file holds the object {other:?}; a PXAS asset is needed"));
        }
        (version, ..) => {
            return refuse(&format!(
                "The file has Blast format version {version:?}; only 1 is read"
            ));
        }
    }
    let length = usize::from_str_radix(&text(106, 16), 16)
        .map_err(|_| damaged("its header has no length"))?;
    if payload.len() < length {
        return refuse(&format!(
            "The file is cut off: it has {} of its {length} bytes of data",
            payload.len()
        ));
    }
    // Enough to read everything a few times over, but not to be led round in circles.
    let options =
        ReaderOptions { traversal_limit_in_words: Some(payload.len() / 8), nesting_limit: 16 };
    let segments = capnp::serialize::read_message(payload, options)?.into_segments();
    Ok(Reader::new(
        segments,
        ReaderOptions { traversal_limit_in_words: Some(payload.len()), ..options },
    ))
}

/// The whole file.
pub(super) fn close(message: &Builder<HeapAllocator>) -> Vec<u8> {
    let payload = capnp::serialize::write_message_to_words(message);
    let header = format!("{:64}PXAS CPNB {:016X}     \n", "1", payload.len());
    [SIGNATURE, header.as_bytes(), &payload].concat()
}

pub(super) fn items<'a, T: OwnedStruct>(
    list: struct_list::Reader<'a, T>,
) -> Result<Vec<T::Reader<'a>>, Refusal> {
    if list.len() > LONGEST_LIST {
        return Err(damaged("a list is longer than any asset needs"));
    }
    Ok(list.iter().collect())
}

pub(super) fn point(list: primitive_list::Reader<'_, f32>) -> Result<DVec3, Refusal> {
    if list.len() != 3 {
        return Err(damaged("a point does not have three coordinates"));
    }
    let point = DVec3::from([0, 1, 2].map(|axis| f64::from(list.get(axis))));
    point.is_finite().then_some(point).ok_or_else(|| damaged("a coordinate is not a finite number"))
}
