//! A BSP tree, which splits a convex cell until no triangle passes through any piece of it.

use glam::DVec3;

use super::FractureError;
use crate::{
    asset::{Bounds, Face, Plane, Solid, face::Clipped, ids::TriangleId},
    progress::Progress,
};

/// A triangle this near to a plane lies in it. Files hold single precision, which is a tenth of this.
pub(super) const COPLANAR: f64 = 1e-6;
/// The same, for the faces between the pieces, which are exact but for rounding.
pub(super) const EXACT: f64 = 1e-11;
/// Splitting along the triangles of a smooth surface peels off one at a time, so more than this
/// many are first halved along an axis.
const CROWD: usize = 12;
/// Triangles that cross each other can ask for the cube of their number in splits.
const MOST_NODES_PER_FACE: usize = 300;

/// A position in [`BspTree::nodes`]. A node's descendants come right after it.
pub(super) type NodeId = usize;

pub(super) struct BspNode {
    /// Its parent, and the plane that it is below.
    parent: Option<(NodeId, Plane)>,
    pub split: Option<BspSplit>,
}

#[derive(Clone, Copy)]
pub(super) struct BspSplit {
    pub plane: Plane,
    pub below: NodeId,
    pub above: NodeId,
    /// The triangle that lies in its plane, if there is just one.
    triangle: Option<TriangleId>,
}

pub(super) struct BspTree {
    pub nodes: Vec<BspNode>,
}

impl BspTree {
    pub const ROOT: NodeId = 0;

    pub fn new(
        cell: &Solid,
        faces: impl Iterator<Item = Face>,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        let faces: Vec<Face> =
            faces.filter_map(|face| face.within(cell.planes(), COPLANAR)).collect();
        let most_nodes = MOST_NODES_PER_FACE * (faces.len() + 1);
        let mut nodes: Vec<BspNode> = Vec::new();
        let mut pending = vec![(None, faces)];
        while let Some((parent, faces)) = pending.pop() {
            let id = nodes.len();
            if progress.is_cancelled() {
                return Err(FractureError::Cancelled);
            } else if id > most_nodes {
                return Err(FractureError::Tangled);
            }
            if let Some(split) =
                parent.and_then(|(parent, _): (NodeId, Plane)| nodes[parent].split.as_mut())
            {
                // The side above comes second.
                split.above = id;
            }
            let plane = halving(&faces).or_else(|| largest(&faces));
            nodes.push(BspNode { parent, split: None });
            let Some(plane) = plane else { continue };

            let (mut above, mut below, mut on) = (Vec::new(), Vec::new(), (0, None));
            for face in faces {
                // By its plane too, as the corners of a sliver can be further off it than the tolerance.
                match if face.plane == plane {
                    Clipped::On(face)
                } else {
                    face.split(plane, COPLANAR)
                } {
                    Clipped::Above(face) => above.push(face),
                    Clipped::Below(face) => below.push(face),
                    Clipped::On(face) => on = (on.0 + 1, face.triangle),
                    Clipped::Both { above: upper, below: lower } => {
                        above.push(upper);
                        below.push(lower);
                    }
                }
            }
            let triangle = on.1.filter(|_| on.0 == 1);
            nodes[id].split = Some(BspSplit { plane, below: id + 1, above: id, triangle });
            pending.extend([(Some((id, plane.flipped())), above), (Some((id, plane)), below)]);
        }
        Ok(Self { nodes })
    }

    /// The face between the two sides of a node, which faces the side above.
    pub fn portal(&self, cell: &Solid, id: NodeId) -> Option<Face> {
        let BspSplit { plane, triangle, .. } = self.nodes[id].split?;
        let (across, up) = plane.normal.any_orthonormal_pair();
        let corners = [across, up, -across, -up].map(|it| plane.normal * plane.offset + it * 4.0);
        let ancestors =
            std::iter::successors(self.nodes[id].parent, |&(it, _)| self.nodes[it].parent);
        Face { corners: corners.to_vec(), plane, triangle }
            .within(ancestors.map(|(_, plane)| plane).chain(cell.planes()), EXACT)
    }

    /// Cuts `face` into the pieces that the leaves under `start` have of it. Where it lies in a
    /// node's plane, it goes to the side that `towards` points to.
    pub fn share_out(
        &self,
        start: NodeId,
        face: Face,
        towards: DVec3,
        mut take: impl FnMut(NodeId, Face),
    ) {
        let (mut next, mut pending) = (Some((start, face)), Vec::new());
        while let Some((id, face)) = next.take().or_else(|| pending.pop()) {
            let Some(split) = self.nodes[id].split else {
                take(id, face);
                continue;
            };
            next = Some(match face.split(split.plane, EXACT) {
                Clipped::On(face) if split.plane.normal.dot(towards) > 0.0 => (split.above, face),
                Clipped::Below(face) | Clipped::On(face) => (split.below, face),
                Clipped::Above(face) => (split.above, face),
                Clipped::Both { above, below } => {
                    pending.push((split.above, above));
                    (split.below, below)
                }
            });
        }
    }

    /// The nodes that can be reached from `start`, each before its descendants.
    pub fn under(&self, start: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![start];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self.nodes[id].split.into_iter().flat_map(|it| [it.above, it.below]));
            Some(id)
        })
    }
}

fn largest(faces: &[Face]) -> Option<Plane> {
    let areas = faces.iter().map(|face| (face.area(), face.plane));
    areas.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// A plane across an axis that leaves clearly fewer faces on each side.
fn halving(faces: &[Face]) -> Option<Plane> {
    if faces.len() <= CROWD {
        return None;
    }
    let middles = Bounds::around(faces.iter().map(Face::middle));
    let axis = middles.size().max_position();
    let offset = middles.center()[axis];
    let reaching = |side: f64| {
        let reaches =
            |face: &&Face| face.corners.iter().any(|it| (it[axis] - offset) * side > COPLANAR);
        faces.iter().filter(reaches).count()
    };
    let (below, above) = (reaching(-1.0), reaching(1.0));
    let is_progress = below.max(above) < faces.len() && 2 * (below + above) < 3 * faces.len();
    is_progress.then_some(Plane { normal: DVec3::AXES[axis], offset })
}
