//! The triangles of one of a glTF mesh's primitives.

use ::gltf::{Accessor, Primitive, Semantic, mesh::Mode};
use glam::{DAffine3, DVec3};

use super::{Accessors, Soup, document::packed_with};
use crate::formats::FileError;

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

pub(super) fn triangles_of(
    primitive: &Primitive<'_>,
    pose: &NodePose<'_>,
    accessors: &mut Accessors<'_>,
    soup: &Soup<'_>,
) -> Result<Vec<[DVec3; 3]>, FileError> {
    let is_surface =
        matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| is_surface) else {
        return Ok(Vec::new());
    };
    if let (None, None, Some(name)) = (
        positions.view(),
        positions.sparse(),
        primitive.extensions().and_then(|it| it.keys().next()),
    ) {
        return Err(packed_with(name, soup));
    }
    let mut points: Vec<DVec3> =
        accessors.read::<3>(&positions)?.into_iter().map(DVec3::from).collect();
    for (target, &weight) in primitive.morph_targets().zip(pose.weights).filter(|it| *it.1 != 0.0) {
        let moves = target.positions().map(|it| accessors.read::<3>(&it)).transpose()?;
        for (point, step) in points.iter_mut().zip(moves.into_iter().flatten()) {
            *point += DVec3::from(step) * f64::from(weight);
        }
    }
    if pose.moves(primitive) {
        points = skinned(&points, primitive, &pose.joints, accessors, soup)?;
    }
    if let Some(indices) = primitive.indices() {
        let corner =
            |[index]: [f64; 1]| points.get(index as usize).copied().filter(|_| index >= 0.0);
        let corners: Option<Vec<DVec3>> =
            accessors.read(&indices)?.into_iter().map(corner).collect();
        points =
            corners.ok_or_else(|| soup.error("A face refers to a vertex that is not there"))?;
    }
    soup.expect(if primitive.mode() == Mode::Triangles {
        points.len() / 3
    } else {
        points.len().saturating_sub(2)
    })?;
    let triples = points.array_windows::<3>();
    Ok(match primitive.mode() {
        Mode::TriangleStrip => triples
            .enumerate()
            .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        Mode::TriangleFan => triples.map(|&[_, b, c]| [points[0], b, c]).collect(),
        _ => points.as_chunks::<3>().0.to_vec(),
    })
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
