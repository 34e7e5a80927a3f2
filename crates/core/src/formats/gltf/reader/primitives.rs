//! Reads the triangles of one primitive, with its morph targets and its skin applied.

use blastlab_geometry::Shading;
use glam::{DAffine3, DVec3};
use gltf::{Accessor, Primitive, Semantic, mesh::Mode};
use serde_json::Value;

use super::{accessors::Accessors, attributes::VertexAttributes, draco};
use crate::{diagnostic::FileError, formats::mesh::MeshBuilder};

/// How a node deforms its mesh.
pub(super) struct Deformation<'a> {
    /// The weight of each morph target.
    pub weights: &'a [f32],
    /// For each joint of the node's skin, the transform from the bind pose to the scene.
    pub joints: Vec<DAffine3>,
}

impl Deformation<'_> {
    pub fn skins(&self, primitive: &Primitive<'_>) -> bool {
        !self.joints.is_empty() && influence_sets(primitive).next().is_some()
    }
}

/// `json` is the whole file's, and `primitive_json` the primitive's own. Points and lines give no
/// triangles.
pub(super) fn triangles_of(
    primitive: &Primitive<'_>,
    primitive_json: &Value,
    json: &Value,
    deformation: &Deformation<'_>,
    accessors: &mut Accessors<'_>,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<Shading>, FileError> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(Vec::new());
    }
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Vec::new()) };
    draco::decode_into(accessors, primitive_json)?;
    refuse_unknown_compression(primitive, &positions, accessors)?;

    let at_rest = Vec::from_iter(accessors.read::<3>(&positions)?.into_iter().map(DVec3::from));
    let mut points = morphed(&at_rest, primitive, deformation.weights, accessors)?;
    if deformation.skins(primitive) {
        points = skinned(&points, primitive, &deformation.joints, accessors)?;
    }
    let is_deformed = points != at_rest;
    let triangles = vertices_of_triangles(primitive, points.len(), accessors, builder)?;

    let attributes = VertexAttributes::read(json, primitive_json, accessors);
    let shading_of = |triangle: [usize; 3]| {
        let mut shading = attributes.shading(triangle, triangle.map(|vertex| at_rest[vertex]));
        if is_deformed {
            shading = shading.posed(triangle.map(|vertex| points[vertex]));
        }
        builder.with_material(shading, attributes.material)
    };
    Ok(triangles.into_iter().map(shading_of).collect())
}

/// Positions without any data would read as zeros. Beside an extension, that extension holds them.
fn refuse_unknown_compression(
    primitive: &Primitive<'_>,
    positions: &Accessor<'_>,
    accessors: &Accessors<'_>,
) -> Result<(), FileError> {
    let has_data = positions.view().is_some()
        || positions.sparse().is_some()
        || accessors.draco_values.contains_key(&positions.index());
    match primitive.extensions().and_then(|extensions| extensions.keys().next()) {
        Some(extension) if !has_data => Err(accessors.error(format!(
            "The mesh is packed with {extension}, which is not read; export it uncompressed"
        ))),
        _ => Ok(()),
    }
}

fn vertices_of_triangles(
    primitive: &Primitive<'_>,
    vertex_count: usize,
    accessors: &mut Accessors<'_>,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<[usize; 3]>, FileError> {
    let indices: Vec<usize> = match primitive.indices() {
        Some(accessor) => {
            let indices = accessors.read::<1>(&accessor)?;
            if !indices.iter().all(|[index]| (0.0..vertex_count as f64).contains(index)) {
                return Err(builder.error("A face refers to a vertex that is not there"));
            }
            indices.into_iter().map(|[index]| index as usize).collect()
        }
        None => (0..vertex_count).collect(),
    };

    // Draco decodes to a list of triangles, whatever the primitive's mode is.
    if primitive.mode() == Mode::Triangles || !accessors.draco_values.is_empty() {
        let (triangles, _) = indices.as_chunks();
        builder.check_triangle_count(triangles.len())?;
        return Ok(triangles.to_vec());
    }
    let windows = indices.array_windows::<3>();
    builder.check_triangle_count(windows.len())?;
    if primitive.mode() == Mode::TriangleFan {
        return Ok(windows.map(|&[_, b, c]| [indices[0], b, c]).collect());
    }
    // Every second triangle of a strip runs the other way round.
    let of_strip = |(number, &[a, b, c]): (usize, &[usize; 3])| {
        if number.is_multiple_of(2) { [a, b, c] } else { [b, a, c] }
    };
    Ok(windows.enumerate().map(of_strip).collect())
}

fn morphed(
    at_rest: &[DVec3],
    primitive: &Primitive<'_>,
    weights: &[f32],
    accessors: &mut Accessors<'_>,
) -> Result<Vec<DVec3>, FileError> {
    let mut points = at_rest.to_vec();
    for (target, &weight) in primitive.morph_targets().zip(weights) {
        if weight != 0.0
            && let Some(offsets) = target.positions()
        {
            for (point, offset) in points.iter_mut().zip(accessors.read::<3>(&offsets)?) {
                *point += DVec3::from(offset) * f64::from(weight);
            }
        }
    }
    Ok(points)
}

/// Each set gives every vertex four joints, and their weights.
fn influence_sets<'a>(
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
) -> Result<Vec<DVec3>, FileError> {
    let mut sums = vec![DVec3::ZERO; points.len()];
    let mut total_weights = vec![0.0; points.len()];
    for (indices, weights) in influence_sets(primitive) {
        let indices = accessors.read::<4>(&indices)?;
        let weights = accessors.read::<4>(&weights)?;
        for vertex in 0..points.len().min(indices.len()).min(weights.len()) {
            for (index, weight) in indices[vertex].into_iter().zip(weights[vertex]) {
                if weight == 0.0 {
                    continue;
                }
                let Some(joint) = joints.get(index as usize) else {
                    return Err(accessors.error("A vertex refers to a joint that is not there"));
                };
                sums[vertex] += joint.transform_point3(points[vertex]) * weight;
                total_weights[vertex] += weight;
            }
        }
    }

    // Weights that are stored as bytes do not quite add up to 1.
    let position = |vertex: usize| {
        let total = total_weights[vertex];
        if total > 0.0 { sums[vertex] / total } else { points[vertex] }
    };
    Ok((0..points.len()).map(position).collect())
}
