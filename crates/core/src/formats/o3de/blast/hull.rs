//! The convex meshes that PhysX has cooked.

use blastlab_geometry::{Face, Solid};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::{
    blast_capnp::{hull, vector},
    message::{Refusal, damaged},
};

/// The versions of the mesh and of the hull in it that the layout below is known for.
pub(super) const VERSIONS: [u32; 2] = [13, 9];
const VERTICES_AT: usize = 44;
const POLYGON_BYTES: usize = 20;
/// Metres.
const FURTHEST: f64 = 1e4;

fn vector(of: vector::Reader<'_>) -> DVec3 {
    Vec3::new(of.get_x(), of.get_y(), of.get_z()).as_dvec3()
}

fn rotation(of: vector::Reader<'_>) -> DQuat {
    vector(of).extend(of.get_w().into()).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

pub(super) fn read(hull: hull::Reader<'_>) -> Result<Solid, Refusal> {
    let (pose, geometry) = (hull.get_pose()?, hull.get_geometry()?);
    let (scale, bytes) = (geometry.get_scale()?, geometry.get_cooked()?);
    let axes = DMat3::from_quat(rotation(scale.get_axes()?));
    let factors =
        Some(vector(scale.get_factors()?)).filter(|it| *it != DVec3::ZERO).unwrap_or(DVec3::ONE);
    let stretch = DAffine3::from_mat3(axes.transpose() * DMat3::from_diagonal(factors) * axes);
    let (turn, place) = (rotation(pose.get_rotation()?), vector(pose.get_position()?));
    let transform = DAffine3::from_rotation_translation(turn, place) * stretch;

    if !bytes.starts_with(b"NXS\x01CVXM") {
        return Err(Refusal(
            "A hull is not a little-endian PhysX convex mesh (CVXM), the only kind that is read"
                .to_owned(),
        ));
    }
    let versions = [8, 24].map(|offset| read_u32(bytes, offset).unwrap_or(0));
    if versions != VERSIONS {
        return Err(Refusal(format!(
            "A hull is cooked as CVXM version {}, hull version {}; only {} and {} are read",
            versions[0], versions[1], VERSIONS[0], VERSIONS[1]
        )));
    }
    let solid = faces(bytes, transform).map(|faces| Solid { faces });
    solid
        .filter(|it| it.faces.len() >= 4 && it.mass_properties().mass > 0.0)
        .ok_or_else(|| damaged("a hull is cut off or has no volume"))
}

fn read_u32(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn faces(bytes: &[u8], transform: DAffine3) -> Option<Vec<Face>> {
    let [vertices, polygons] =
        [read_u32(bytes, 28)?, read_u32(bytes, 36)?].map(|count| count as usize);
    let (vertices, rest) = bytes.get(VERTICES_AT..)?.split_at_checked(vertices.checked_mul(12)?)?;
    let (polygons, indices) = rest.split_at_checked(polygons.checked_mul(POLYGON_BYTES)?)?;
    let vertex = |&index: &u8| {
        let [x, y, z] = [0, 4, 8]
            .map(|offset| read_u32(vertices, 12 * usize::from(index) + offset).map(f32::from_bits));
        Some(transform.transform_point3(Vec3::new(x?, y?, z?).as_dvec3()))
            .filter(|it| it.length() < FURTHEST)
    };

    let mut faces = Vec::new();
    for polygon in polygons.as_chunks::<POLYGON_BYTES>().0 {
        let first = usize::from(u16::from_le_bytes([polygon[16], polygon[17]]));
        let mut corners: Vec<DVec3> = indices
            .get(first..first + usize::from(polygon[18]))?
            .iter()
            .map(vertex)
            .collect::<Option<_>>()?;
        if transform.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        faces.extend(Face::through(corners));
    }
    Some(faces)
}
