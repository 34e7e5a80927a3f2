//! A BSP tree, which splits a convex cell until no triangle passes through any piece of it.

use glam::DVec3;

use super::{FractureError, overlaps::OverlapCuller};
use crate::{
    Bounds, Face, Plane, Progress, Solid, face::Clipped, ids::TriangleId, mesh::SolidMesh,
};

/// A triangle this near to a plane lies in it, in unit space. Files hold single precision, whose
/// rounding is a tenth of this.
pub(super) const COPLANAR: f64 = 1e-6;
/// The tolerance for the faces between a cell's pieces, which are exact but for rounding.
pub(super) const EXACT: f64 = 1e-11;
/// Splitting along the triangles of a smooth surface peels off one at a time. So a node with more
/// faces than this is first halved along an axis.
const CROWD: usize = 12;
/// On a finely divided surface each halving cuts many triangles, and adds a face that all nodes below
/// it cut again. So there the halving ends earlier, at up to this many faces.
const DENSE_CROWD: usize = 48;
/// Hulls follow the halvings, so a cell is still halved into at least about this many regions.
const MIN_REGIONS: usize = 24;
/// A tree that needs more nodes than this for each face is given up. Triangles that cross each
/// other can ask for the cube of their number in splits.
const MAX_NODES_PER_FACE: usize = 300;

/// An index into [`BspTree::nodes`]. A node's descendants come right after it.
pub(super) type NodeId = usize;

#[derive(Clone, Copy)]
pub(super) struct BspSplit {
    pub plane: Plane,
    pub below: NodeId,
    pub above: NodeId,
}

pub(super) struct BspTree {
    /// Each node's split, or `None` for a leaf.
    pub nodes: Vec<Option<BspSplit>>,
}

/// A node that has yet to be added to the tree.
struct PendingNode {
    faces: Vec<Face>,
    /// `None` for the root.
    parent: Option<ParentLink>,
}

struct ParentLink {
    id: NodeId,
    depth: usize,
    /// The parent's plane, turned so that the child is below it.
    plane: Plane,
}

impl BspTree {
    pub const ROOT: NodeId = 0;

    /// Builds the tree of `faces`, which must lie within `cell`. Also returns each node's portal: the
    /// face between the node's two sides, which faces the side above.
    pub fn new(
        cell: &Solid,
        faces: Vec<Face>,
        mesh: &SolidMesh,
        progress: &Progress,
    ) -> Result<(Self, Vec<Option<Face>>), FractureError> {
        let walls: Vec<Plane> = cell.planes().collect();
        let max_nodes = MAX_NODES_PER_FACE * (faces.len() + 1);
        let mut culler = OverlapCuller::for_cell(&faces, mesh);
        let crowd = match culler {
            Some(_) => CROWD,
            None => (faces.len() / MIN_REGIONS).clamp(CROWD, DENSE_CROWD),
        };

        let mut nodes: Vec<Option<BspSplit>> = Vec::new();
        let mut portals = Vec::new();
        // The planes that the current node is below, from the root on.
        let mut path: Vec<Plane> = Vec::new();
        let mut pending = vec![PendingNode { faces, parent: None }];
        while let Some(PendingNode { mut faces, parent }) = pending.pop() {
            let id = nodes.len();
            if progress.is_cancelled() {
                return Err(FractureError::Cancelled);
            }
            if id > max_nodes {
                return Err(FractureError::Tangled);
            }
            if let Some(parent) = parent {
                path.truncate(parent.depth);
                path.push(parent.plane);
                // Both children write this. The one above comes second, so its id stays.
                if let Some(split) = &mut nodes[parent.id] {
                    split.above = id;
                }
            }

            let preferred = match &mut culler {
                Some(culler) => culler.enter(&mut faces, path.len()),
                None => Vec::new(),
            };
            let plane = match preferred.len() {
                1..=CROWD => plane_of_largest(preferred.into_iter()),
                _ => halving_plane(&faces, crowd).or_else(|| plane_of_largest(faces.iter())),
            };
            let Some(plane) = plane else {
                nodes.push(None);
                portals.push(None);
                continue;
            };
            nodes.push(Some(BspSplit { plane, below: id + 1, above: id }));

            let Partition { above, below, sole_triangle } = partition(faces, plane);
            let uncut_portal = Face { triangle: sole_triangle, ..large_square_on(plane) };
            portals.push(uncut_portal.clipped(path.iter().rev().chain(&walls).copied(), EXACT));
            for (faces, plane) in [(above, plane.flipped()), (below, plane)] {
                let parent = Some(ParentLink { id, depth: path.len(), plane });
                pending.push(PendingNode { faces, parent });
            }
        }
        nodes.shrink_to_fit();
        Ok((Self { nodes }, portals))
    }

    /// Cuts `face` into one piece for each leaf under `start` that it passes through, and hands the
    /// pieces to `take`. A piece that lies in a node's plane goes to the side that `towards` points to.
    pub fn distribute(
        &self,
        start: NodeId,
        face: Face,
        towards: DVec3,
        mut take: impl FnMut(NodeId, Face),
    ) {
        // `next` spares an allocation for the many faces that are never cut.
        let mut next = Some((start, face));
        let mut pending = Vec::new();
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

    /// `start` and all nodes under it, each before its descendants.
    pub fn subtree(&self, start: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![start];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            if let Some(split) = self.nodes[id] {
                pending.extend([split.above, split.below]);
            }
            Some(id)
        })
    }
}

/// A node's faces, sorted to the two sides of its plane. Those in the plane are used up.
struct Partition {
    above: Vec<Face>,
    below: Vec<Face>,
    /// The triangle of the face in the plane, if there is exactly one such face.
    sole_triangle: Option<TriangleId>,
}

fn partition(faces: Vec<Face>, plane: Plane) -> Partition {
    let mut above = Vec::with_capacity(faces.len());
    let mut below = Vec::with_capacity(faces.len());
    let mut in_plane = 0;
    let mut sole_triangle = None;
    for face in faces {
        // The corners of a sliver can be further off its own plane than the tolerance.
        let clipped =
            if face.plane == plane { Clipped::On(face) } else { face.split(plane, COPLANAR) };
        match clipped {
            Clipped::Above(face) => above.push(face),
            Clipped::Below(face) => below.push(face),
            Clipped::On(face) => {
                in_plane += 1;
                sole_triangle = if in_plane == 1 { face.triangle } else { None };
            }
            Clipped::Both { above: upper, below: lower } => {
                above.push(upper);
                below.push(lower);
            }
        }
    }
    Partition { above, below, sole_triangle }
}

/// A square in `plane` that is larger than any cell in unit space.
fn large_square_on(plane: Plane) -> Face {
    let (across, up) = plane.normal.any_orthonormal_pair();
    let corners = [across, up, -across, -up].map(|way| plane.normal * plane.offset + way * 4.0);
    Face::new(corners.to_vec(), plane)
}

fn plane_of_largest<'a>(faces: impl Iterator<Item = &'a Face>) -> Option<Plane> {
    let areas = faces.map(|face| (face.area(), face.plane));
    areas.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, plane)| plane)
}

/// A plane across an axis that leaves clearly fewer faces on each side. `None` if there is no such
/// plane, or if there are no more than `crowd` faces.
fn halving_plane(faces: &[Face], crowd: usize) -> Option<Plane> {
    if faces.len() <= crowd {
        return None;
    }
    let middles = Bounds::around(faces.iter().map(Face::middle));
    let axis = middles.size().max_position();
    let offset = middles.center()[axis];
    let reaching = |side: f64| {
        let reaches = |face: &&Face| {
            face.corners.iter().any(|corner| (corner[axis] - offset) * side > COPLANAR)
        };
        faces.iter().filter(reaches).count()
    };
    let below = reaching(-1.0);
    let above = reaching(1.0);
    let is_progress = below.max(above) < faces.len() && 2 * (below + above) < 3 * faces.len();
    if is_progress { Some(Plane { normal: DVec3::AXES[axis], offset }) } else { None }
}
