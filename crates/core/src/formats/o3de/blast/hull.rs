//! Reads a convex mesh that PhysX has cooked.

use blastlab_geometry::{Face, Solid};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::{
    blast_capnp::{hull, vector},
    error::BlastError,
};

/// The version of the convex mesh that the offsets below are known for.
pub(super) const MESH_VERSION: u32 = 13;
/// The version of the hull within that mesh.
pub(super) const HULL_VERSION: u32 = 9;

// Offsets in bytes from the start of a cooked mesh.
const MESH_VERSION_AT: usize = 8;
const HULL_VERSION_AT: usize = 24;
const VERTEX_COUNT_AT: usize = 28;
const POLYGON_COUNT_AT: usize = 36;
const VERTICES_AT: usize = 44;

const VERTEX_BYTES: usize = 12;
/// A polygon has its plane, the `u16` offset of its corners, their count, and one more vertex index.
const POLYGON_BYTES: usize = 20;
/// The furthest that a corner may be from the origin, in metres.
const FURTHEST: f64 = 1e4;

pub(super) fn read(hull: hull::Reader<'_>) -> Result<Solid, BlastError> {
    let bytes = hull.get_geometry()?.get_cooked()?;
    let transform = transform_of(hull)?;
    if !bytes.starts_with(b"NXS\x01CVXM") {
        return Err(BlastError::UnknownHullFormat);
    }
    let found = [MESH_VERSION_AT, HULL_VERSION_AT].map(|offset| u32_at(bytes, offset).unwrap_or(0));
    let known = [MESH_VERSION, HULL_VERSION];
    if found != known {
        return Err(BlastError::UnknownHullVersion { found, known });
    }

    let solid = Solid { faces: faces_in(bytes, transform).unwrap_or_default() };
    if solid.faces.len() >= 4 && solid.mass_properties().mass > 0.0 {
        Ok(solid)
    } else {
        Err(BlastError::Damaged("a hull is cut off or has no volume"))
    }
}

/// A hull is scaled along axes of its own, and then posed. A field that is left out reads as zeros.
fn transform_of(hull: hull::Reader<'_>) -> capnp::Result<DAffine3> {
    let scale = hull.get_geometry()?.get_scale()?;
    let axes = DMat3::from_quat(rotation_of(scale.get_axes()?));
    let mut factors = vector_of(scale.get_factors()?);
    if factors == DVec3::ZERO {
        factors = DVec3::ONE;
    }
    let stretch = DAffine3::from_mat3(axes.transpose() * DMat3::from_diagonal(factors) * axes);

    let pose = hull.get_pose()?;
    let rotation = rotation_of(pose.get_rotation()?);
    Ok(DAffine3::from_rotation_translation(rotation, vector_of(pose.get_position()?)) * stretch)
}

fn vector_of(record: vector::Reader<'_>) -> DVec3 {
    Vec3::new(record.get_x(), record.get_y(), record.get_z()).as_dvec3()
}

fn rotation_of(record: vector::Reader<'_>) -> DQuat {
    let components = vector_of(record).extend(record.get_w().into());
    components.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// Returns `None` if the lists are cut off, or a corner is missing or too far out.
fn faces_in(bytes: &[u8], transform: DAffine3) -> Option<Vec<Face>> {
    let vertex_bytes = (u32_at(bytes, VERTEX_COUNT_AT)? as usize).checked_mul(VERTEX_BYTES)?;
    let polygon_bytes = (u32_at(bytes, POLYGON_COUNT_AT)? as usize).checked_mul(POLYGON_BYTES)?;
    let (vertices, rest) = bytes.get(VERTICES_AT..)?.split_at_checked(vertex_bytes)?;
    let (polygons, indices) = rest.split_at_checked(polygon_bytes)?;
    let vertex = |&index: &u8| {
        let start = VERTEX_BYTES * usize::from(index);
        let [x, y, z] =
            [0, 4, 8].map(|offset| u32_at(vertices, start + offset).map(f32::from_bits));
        let point = transform.transform_point3(Vec3::new(x?, y?, z?).as_dvec3());
        (point.length() < FURTHEST).then_some(point)
    };

    let mut faces = Vec::new();
    let (polygons, _) = polygons.as_chunks::<POLYGON_BYTES>();
    for &[.., offset_low, offset_high, corner_count, _] in polygons {
        let first = usize::from(u16::from_le_bytes([offset_low, offset_high]));
        let corners = indices.get(first..first + usize::from(corner_count))?;
        let mut corners: Vec<DVec3> = corners.iter().map(vertex).collect::<Option<_>>()?;
        // A mirror turns the faces inside out.
        if transform.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        faces.extend(Face::through(corners));
    }
    Some(faces)
}
