//! Decodes a primitive that is compressed with `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, DracoError, Mesh, MeshDecoder};
use serde_json::Value;

use super::accessors::{Accessors, MOST_DECODED_BYTES, normalizing_divisor};
use crate::{diagnostic::FileError, formats::mesh::MOST_TRIANGLES};

/// Replaces [`Accessors::draco_values`] with those of `primitive`, which has none unless it is
/// compressed.
pub(super) fn decode_into(
    accessors: &mut Accessors<'_>,
    primitive: &Value,
) -> Result<(), FileError> {
    let extension = &primitive["extensions"]["KHR_draco_mesh_compression"];
    accessors.draco_values.clear();
    let Some(view) = extension["bufferView"].as_u64() else { return Ok(()) };
    let mesh = decode(accessors.view(view as usize)?).map_err(|error| {
        accessors.error(format!("A mesh that is packed with Draco cannot be read: {error}"))
    })?;

    for (name, id) in extension["attributes"].as_object().into_iter().flatten() {
        let attribute = id.as_u64().and_then(|id| mesh.attribute_by_unique_id(id as u32));
        let accessor =
            primitive["attributes"][name].as_u64().and_then(|index| accessors.get(index));
        let (Some(attribute), Some(accessor)) = (attribute, accessor) else { continue };
        let divisor = normalizing_divisor(&accessor).unwrap_or(1.0);
        let numbers = attribute.read_f32s(mesh.num_points(), accessor.dimensions().multiplicity());
        let values = numbers.into_iter().map(|number| f64::from(number) / divisor);
        accessors.draco_values.insert(accessor.index(), values.collect());
    }
    if let Some(accessor) = primitive["indices"].as_u64() {
        let indices = mesh.faces().iter().flatten().map(|point| f64::from(point.0));
        accessors.draco_values.insert(accessor as usize, indices.collect());
    }
    Ok(())
}

fn decode(encoded: &[u8]) -> Result<Mesh, DracoError> {
    let limits = DecodeLimits::default()
        .with_max_faces(MOST_TRIANGLES as u64)
        .with_max_points(3 * MOST_TRIANGLES as u64)
        .with_max_decoded_bytes(MOST_DECODED_BYTES as u64);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(encoded).with_limits(limits), &mut mesh)?;
    Ok(mesh)
}
