//! Unpacks what meshopt or Draco has compressed.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

use crate::formats::mesh::soup::MOST_TRIANGLES;

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
/// Bytes, once unpacked.
pub(super) const LARGEST: usize = 1 << 30;

/// `packing` is the extension's object. `None` if it is unsound, or would take more than `room` bytes.
pub(super) fn meshopt(packing: &Value, buffer: &[u8], room: usize) -> Option<Vec<u8>> {
    let number = |key: &str| packing[key].as_u64().map(|it| it as usize);
    let (count, stride) = (number("count")?, number("byteStride")?);
    let packed = buffer.get(number("byteOffset").unwrap_or(0)..)?.get(..number("byteLength")?)?;
    let length = count.checked_mul(stride).filter(|&it| it <= room)?;
    match (packing["mode"].as_str()?, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut bytes = vec![0; length];
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed).ok()?;
            unfiltered(bytes, packing["filter"].as_str().unwrap_or("NONE"), stride)
        }
        (mode @ ("TRIANGLES" | "INDICES"), 2 | 4) => {
            let mut indices = vec![0_u32; count];
            match mode {
                "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed).ok()?,
                _ if count.is_multiple_of(3) => {
                    indexcodec::decode_index_buffer(&mut indices, packed).ok()?
                }
                _ => return None,
            }
            Some(indices.iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect())
        }
        _ => None,
    }
}

fn unfiltered(bytes: Vec<u8>, filter: &str, stride: usize) -> Option<Vec<u8>> {
    macro_rules! decoded {
        ($number:ty, $decode:ident) => {{
            let mut numbers =
                Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| <$number>::from_le_bytes(it)));
            vertexfilter::$decode(&mut numbers);
            numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
        }};
    }
    Some(match (filter, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => decoded!(i8, decode_filter_oct8),
        ("OCTAHEDRAL", 8) => decoded!(i16, decode_filter_oct16),
        ("QUATERNION", 8) => decoded!(i16, decode_filter_quat),
        ("EXPONENTIAL", _) => decoded!(u32, decode_filter_exp),
        ("COLOR", 4) => decoded!(u8, decode_filter_color8),
        ("COLOR", 8) => decoded!(u16, decode_filter_color16),
        _ => return None,
    })
}

pub(super) fn draco(packed: &[u8]) -> Result<draco_core::Mesh, draco_core::DracoError> {
    let limits = DecodeLimits::default()
        .with_max_faces(MOST_TRIANGLES as u64)
        .with_max_points(3 * MOST_TRIANGLES as u64)
        .with_max_decoded_bytes(LARGEST as u64);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)?;
    Ok(mesh)
}
