//! Takes the metadata out of a PNG or a JPEG, and leaves its pixels and colours as they are.
//!
//! Only what is known to be needed is kept, because cameras and editors keep inventing places for
//! authors, positions and thumbnails.

use img_parts::{jpeg::markers, png::Png};

/// The PNG chunks that hold the pixels, or say how to show their colours and their shape.
const NEEDED_CHUNKS: [&[u8; 4]; 13] = [
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"sBIT",
    b"cICP", b"bKGD", b"pHYs",
];

/// Returns `None` if a chunk is damaged.
pub(super) fn strip_png(file: Vec<u8>) -> Option<Vec<u8>> {
    let mut png = Png::from_bytes(file.into()).ok()?;
    png.chunks_mut().retain(|chunk| NEEDED_CHUNKS.contains(&&chunk.kind()));
    Some(png.encoder().bytes().into())
}

/// Returns `None` if the file is cut off.
///
/// `img_parts` stops at the first scan and keeps the rest as it is. A progressive JPEG can have
/// segments between its scans, and phones append whole photographs after the end.
pub(super) fn strip_jpeg(file: &[u8]) -> Option<Vec<u8>> {
    let mut stripped = vec![markers::P, markers::SOI];
    let mut rest = file.get(stripped.len()..)?;
    loop {
        rest = &rest[next_marker(rest)?..];
        let marker = rest[1];
        if marker == markers::EOI {
            stripped.extend(&rest[..2]);
            return Some(stripped);
        }
        // The length counts its own two bytes, but not the marker's.
        let mut end = 2 + usize::from(u16::from_be_bytes(*rest[2..].first_chunk()?));
        let contents = rest.get(4..end)?;
        if marker == markers::SOS {
            end += next_marker(&rest[end..])?;
        }
        if marker == markers::APP0 && contents.starts_with(b"JFIF\0") && contents.len() >= 12 {
            // The version and the density stay. The thumbnail's size becomes 0 × 0.
            stripped.extend([&[markers::P, marker, 0, 16], &contents[..12], &[0, 0]].concat());
        } else if is_needed(marker, contents) {
            stripped.extend(&rest[..end]);
        }
        rest = &rest[end..];
    }
}

/// Where the next segment starts. Padding, an escaped 0xFF and a restart marker start none.
fn next_marker(bytes: &[u8]) -> Option<usize> {
    bytes.array_windows().position(|&[first, second]| {
        first == markers::P && !matches!(second, 0 | markers::P | markers::RST0..=markers::RST7)
    })
}

fn is_needed(marker: u8, contents: &[u8]) -> bool {
    match marker {
        markers::APP2 => contents.starts_with(b"ICC_PROFILE\0"),
        // Adobe's segment says whether the channels are RGB, YCbCr or CMYK.
        markers::APP14 => contents.starts_with(b"Adobe"),
        markers::APP0..=markers::APP15 | markers::COM => false,
        _ => true,
    }
}
