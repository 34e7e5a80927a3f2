//! A BSP tree, which splits a convex cell until no triangle passes through any piece of it.

use glam::DVec3;

use super::{FractureError, heap::Heap};
use crate::{Bounds, Face, Plane, Progress, Solid, face::Clipped, mesh::SolidMesh};

/// A triangle this near to a plane lies in it. Files hold single precision, which is a tenth of this.
pub(super) const COPLANAR: f64 = 1e-6;
/// The same, for the faces between the pieces, which are exact but for rounding.
pub(super) const EXACT: f64 = 1e-11;
/// Splitting along the triangles of a smooth surface peels off one at a time, so more than this
/// many are first halved along an axis.
const CROWD: usize = 12;
/// On a finely divided surface each halving cuts many triangles, and adds a face that all below it
/// cut again. So there it ends at a larger crowd.
const DENSE_CROWD: usize = 48;
/// Hulls follow the halvings, so a cell keeps at least about so many regions.
const LEAST_REGIONS: usize = 24;
/// Triangles that cross each other can ask for the cube of their number in splits.
const MOST_NODES_PER_FACE: usize = 300;

/// A position in [`BspTree::nodes`]. A node's descendants come right after it.
pub(super) type NodeId = usize;

#[derive(Clone, Copy)]
pub(super) struct BspSplit {
    pub plane: Plane,
    pub below: NodeId,
    pub above: NodeId,
}

pub(super) struct BspTree {
    /// A leaf has no split.
    pub nodes: Vec<Option<BspSplit>>,
}

impl BspTree {
    pub const ROOT: NodeId = 0;

    /// `faces` are those within `cell`. It comes with each node's portal: the face between its two
    /// sides, which faces the side above.
    pub fn new(
        cell: &Solid,
        faces: Vec<Face>,
        mesh: &SolidMesh,
        progress: &Progress,
    ) -> Result<(Self, Vec<Option<Face>>), FractureError> {
        let walls = Vec::from_iter(cell.planes());
        let most_nodes = MOST_NODES_PER_FACE * (faces.len() + 1);
        let mut heap = Heap::of(&faces, mesh);
        let crowd = if heap.is_none() {
            (faces.len() / LEAST_REGIONS).clamp(CROWD, DENSE_CROWD)
        } else {
            CROWD
        };
        let (mut nodes, mut portals) = (Vec::<Option<BspSplit>>::new(), Vec::new());
        // The planes that the node at hand is below, from the root on.
        let mut path: Vec<Plane> = Vec::new();
        // Each with its parent, the depth of that, and the plane that it is below.
        let mut pending = vec![(None::<(NodeId, usize, Plane)>, faces)];
        while let Some((parent, mut faces)) = pending.pop() {
            let id = nodes.len();
            if progress.is_cancelled() {
                return Err(FractureError::Cancelled);
            } else if id > most_nodes {
                return Err(FractureError::Tangled);
            }
            if let Some((parent, depth, plane)) = parent {
                path.truncate(depth);
                path.push(plane);
                // The side above comes second.
                nodes[parent].iter_mut().for_each(|split| split.above = id);
            }
            let in_heap =
                heap.as_mut().map(|it| it.enter(&mut faces, path.len())).unwrap_or_default();
            let plane = match in_heap.len() {
                1..=CROWD => largest(in_heap.into_iter()),
                _ => halving(&faces, crowd).or_else(|| largest(faces.iter())),
            };
            nodes.push(plane.map(|plane| BspSplit { plane, below: id + 1, above: id }));
            let Some(plane) = plane else {
                portals.push(None);
                continue;
            };

            let [mut above, mut below] = [(); 2].map(|()| Vec::with_capacity(faces.len()));
            let mut on = (0, None);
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
            let whole = Face { triangle: on.1.filter(|_| on.0 == 1), ..square_on(plane) };
            portals.push(whole.within(path.iter().rev().chain(&walls).copied(), EXACT));
            let side = |plane: Plane| Some((id, path.len(), plane));
            pending.extend([(side(plane.flipped()), above), (side(plane), below)]);
        }
        nodes.shrink_to_fit();
        Ok((Self { nodes }, portals))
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
            let Some(split) = self.nodes[id] else {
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
            pending.extend(self.nodes[id].into_iter().flat_map(|it| [it.above, it.below]));
            Some(id)
        })
    }
}

/// It is larger than any cell.
fn square_on(plane: Plane) -> Face {
    let (across, up) = plane.normal.any_orthonormal_pair();
    let corners = [across, up, -across, -up].map(|it| plane.normal * plane.offset + it * 4.0);
    Face::new(corners.to_vec(), plane)
}

fn largest<'a>(faces: impl Iterator<Item = &'a Face>) -> Option<Plane> {
    let areas = faces.map(|face| (face.area(), face.plane));
    areas.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// A plane across an axis that leaves clearly fewer faces on each side.
fn halving(faces: &[Face], crowd: usize) -> Option<Plane> {
    if faces.len() <= crowd {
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
