//! The triangles of one of a glTF mesh's primitives.

use blastlab_geometry::Shading;
use glam::{DAffine3, DVec3};
use gltf::{Accessor, Primitive, Semantic, accessor::DataType, mesh::Mode};
use serde_json::Value;

use super::{Accessors, Soup, document::packed_with, looks::Vertices, packing};
use crate::diagnostic::FileError;

/// How a node bends its mesh.
pub(super) struct NodePose<'a> {
    /// By morph target.
    pub weights: &'a [f32],
    /// By joint, if it has a skin.
    pub joints: Vec<DAffine3>,
}

impl NodePose<'_> {
    /// Whether its joints move this primitive.
    pub fn moves(&self, primitive: &Primitive<'_>) -> bool {
        !self.joints.is_empty() && influences_of(primitive).next().is_some()
    }
}

/// Gives its accessors their numbers, if Draco has packed it. `own` is its JSON.
fn unpack(own: &Value, accessors: &mut Accessors<'_>, soup: &Soup<'_>) -> Result<(), FileError> {
    let packing = &own["extensions"][packing::DRACO];
    accessors.unpacked.clear();
    let Some(view) = packing["bufferView"].as_u64() else { return Ok(()) };
    let mesh = packing::draco(accessors.view(view as usize)?).map_err(|error| {
        soup.error(format!("A mesh that is packed with Draco cannot be read: {error}"))
    })?;
    for (name, id) in packing["attributes"].as_object().into_iter().flatten() {
        let attribute = id.as_u64().and_then(|it| mesh.attribute_by_unique_id(it as u32));
        let Some((accessor, attribute)) =
            accessors.accessor(own["attributes"][name].as_u64()).zip(attribute)
        else {
            continue;
        };
        let largest = match (accessor.normalized(), accessor.data_type()) {
            (true, DataType::I8) => i8::MAX.into(),
            (true, DataType::U8) => u8::MAX.into(),
            (true, DataType::I16) => i16::MAX.into(),
            (true, DataType::U16) => u16::MAX.into(),
            _ => 1.0,
        };
        let numbers = attribute.read_f32s(mesh.num_points(), accessor.dimensions().multiplicity());
        accessors.unpacked.insert(
            accessor.index(),
            numbers.into_iter().map(|it| f64::from(it) / largest).collect(),
        );
    }
    let corners = mesh.faces().iter().flatten().map(|it| f64::from(it.0)).collect();
    accessors.unpacked.extend(own["indices"].as_u64().map(|it| (it as usize, corners)));
    Ok(())
}

/// It comes with the file's JSON, and its own.
pub(super) fn triangles_of(
    (primitive, json, own): (&Primitive<'_>, &Value, &Value),
    pose: &NodePose<'_>,
    accessors: &mut Accessors<'_>,
    soup: &Soup<'_>,
) -> Result<Vec<Shading>, FileError> {
    let is_surface =
        matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| is_surface) else {
        return Ok(Vec::new());
    };
    unpack(own, accessors, soup)?;
    let has_none = positions.view().is_none()
        && positions.sparse().is_none()
        && !accessors.unpacked.contains_key(&positions.index());
    if let Some(name) = primitive.extensions().and_then(|it| it.keys().next()).filter(|_| has_none)
    {
        return Err(packed_with(name, soup));
    }
    let mut points: Vec<DVec3> =
        accessors.read::<3>(&positions)?.into_iter().map(DVec3::from).collect();
    let at_rest = points.clone();
    for (target, &weight) in primitive.morph_targets().zip(pose.weights).filter(|it| *it.1 != 0.0) {
        let moves = target.positions().map(|it| accessors.read::<3>(&it)).transpose()?;
        for (point, step) in points.iter_mut().zip(moves.into_iter().flatten()) {
            *point += DVec3::from(step) * f64::from(weight);
        }
    }
    if pose.moves(primitive) {
        points = skinned(&points, primitive, &pose.joints, accessors, soup)?;
    }
    let indices: Vec<usize> = match primitive.indices() {
        Some(indices) => {
            let vertex = |[index]: [f64; 1]| {
                (0.0..points.len() as f64).contains(&index).then_some(index as usize)
            };
            let indices: Option<_> = accessors.read(&indices)?.into_iter().map(vertex).collect();
            indices.ok_or_else(|| soup.error("A face refers to a vertex that is not there"))?
        }
        None => (0..points.len()).collect(),
    };
    let is_a_list = primitive.mode() == Mode::Triangles || !accessors.unpacked.is_empty();
    soup.expect(if is_a_list { indices.len() / 3 } else { indices.len().saturating_sub(2) })?;
    let triples = indices.array_windows::<3>();
    let triangles: Vec<[usize; 3]> = match primitive.mode() {
        _ if is_a_list => indices.as_chunks::<3>().0.to_vec(),
        Mode::TriangleFan => triples.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => triples
            .enumerate()
            .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
    };

    let (vertices, is_posed) = (Vertices::of(json, own, accessors), points != at_rest);
    let shading = |triangle: [usize; 3]| {
        let shading = vertices.shading(triangle, triangle.map(|it| at_rest[it]));
        soup.dress(
            if is_posed { shading.posed(triangle.map(|it| points[it])) } else { shading },
            vertices.material,
        )
    };
    Ok(triangles.into_iter().map(shading).collect())
}

/// Each set gives every vertex four joints, and their weights.
fn influences_of<'a>(
    primitive: &'a Primitive<'a>,
) -> impl Iterator<Item = (Accessor<'a>, Accessor<'a>)> {
    (0..).map_while(|set| {
        primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set)))
    })
}

fn skinned(
    points: &[DVec3],
    primitive: &Primitive<'_>,
    joints: &[DAffine3],
    accessors: &mut Accessors<'_>,
    soup: &Soup<'_>,
) -> Result<Vec<DVec3>, FileError> {
    let mut sums = vec![(DVec3::ZERO, 0.0); points.len()];
    for (indices, weights) in influences_of(primitive) {
        let influences =
            accessors.read::<4>(&indices)?.into_iter().zip(accessors.read::<4>(&weights)?);
        for (((sum, whole), &point), (indices, weights)) in
            sums.iter_mut().zip(points).zip(influences)
        {
            for (index, weight) in indices.into_iter().zip(weights).filter(|it| it.1 != 0.0) {
                let joint = joints
                    .get(index as usize)
                    .ok_or_else(|| soup.error("A vertex refers to a joint that is not there"))?;
                (*sum, *whole) = (*sum + joint.transform_point3(point) * weight, *whole + weight);
            }
        }
    }
    // Weights that are stored as bytes do not quite add up to 1.
    let place = |(&point, (sum, whole)): (&DVec3, (DVec3, f64))| {
        if whole > 0.0 { sum / whole } else { point }
    };
    Ok(points.iter().zip(sums).map(place).collect())
}
