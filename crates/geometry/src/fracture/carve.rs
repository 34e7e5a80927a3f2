//! Finds what one cell holds of the mesh.

use blastlab_runtime::PartId;
use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    FractureError,
    bsp::{BspTree, COPLANAR, EXACT, NodeId},
    hulls::{HullBudget, IslandId, Leaf, OutsideFace, hulls_of_islands},
};
use crate::{Face, Plane, Progress, Solid, mesh::SolidMesh};

/// Things that share less area than this, in unit space, meet only by rounding.
pub(super) const NO_AREA: f64 = 1e-14;

/// A leaf's new corner is dropped if it repeats one of this many latest corners. That catches most
/// repeats, and the rest are harmless.
const LATEST_CORNERS: usize = 12;

/// A cell with more triangles than this has a finely divided surface.
const DENSE: usize = 300;

/// A piece of one part that hangs together within a cell.
pub(super) struct Island {
    pub part: PartId,
    pub volume: f64,
    pub hulls: Vec<Solid>,
}

/// A face of an island that lies within its cell.
pub(super) struct InnerFace {
    pub island: IslandId,
    /// The island of another part that lies against the face, or `None` for air.
    pub beyond: Option<IslandId>,
    pub face: Face,
}

/// A face of an island that lies on a wall of its cell.
pub(super) struct WallFace {
    pub island: IslandId,
    /// An index into the cell's faces.
    pub wall: usize,
    pub face: Face,
}

/// A cell, and the islands that it holds of the mesh.
pub(super) struct CarvedCell {
    pub solid: Solid,
    /// The one part that the cell holds, or `None` if it holds all parts.
    pub part: Option<PartId>,
    bsp: BspTree,
    /// For each node that is a solid leaf, its island. It is a `u32` to save memory.
    island_of: Vec<Option<u32>>,
    pub islands: Vec<Island>,
    pub inner_faces: Vec<InnerFace>,
    pub wall_faces: Vec<WallFace>,
}

impl CarvedCell {
    pub fn new(
        solid: Solid,
        part: Option<PartId>,
        mesh: &SolidMesh,
        budget: HullBudget,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        let walls: Vec<Plane> = solid.planes().collect();
        let near = mesh.faces_near(solid.bounds(), &walls, part);
        let faces: Vec<Face> =
            near.filter_map(|face| face.clipped(solid.planes(), COPLANAR)).collect();
        let dense_faces = if faces.len() > DENSE { Some(faces.clone()) } else { None };

        let (mut bsp, portals) = BspTree::new(&solid, faces, mesh, progress)?;
        let leaf_parts = classify_and_prune(&mut bsp, &solid, &portals, |point| {
            mesh.part_at(point).filter(|&found| part.is_none_or(|part| part == found))
        });

        let mut leaves = SolidLeaves::new(&solid, leaf_parts);
        leaves.add_portals(&bsp, portals);
        leaves.add_walls(&bsp, &solid);
        let mut islands = leaves.group_into_islands();

        let budget = if part.is_some() { budget.tight() } else { budget };
        let volumes: Vec<f64> = islands.iter().map(|island| island.volume).collect();
        let hulls = hulls_of_islands(&solid, &bsp, &leaves.leaves, &volumes, budget);
        for (island, hulls) in islands.iter_mut().zip(hulls) {
            island.hulls = hulls;
        }

        let island_of = leaves.leaves.iter().map(|leaf| Some(leaf.island? as u32)).collect();
        let (mut inner_faces, wall_faces) = leaves.into_island_faces();
        // The tree cuts each triangle into several faces. Where it can, a dense surface keeps its
        // triangles as they are, which saves much time and memory.
        if let Some(faces) = dense_faces
            && islands.len() == 1
            && is_nothing_buried(&faces, &inner_faces)
        {
            inner_faces =
                faces.into_iter().map(|face| InnerFace { island: 0, beyond: None, face }).collect();
        }
        Ok(Self { solid, part, bsp, island_of, islands, inner_faces, wall_faces })
    }

    /// Whether no triangle passes through the cell.
    pub fn is_uncut(&self) -> bool {
        self.island_of.len() == 1
    }

    /// Cuts a face that is in or on the cell into pieces, each with the island that lies against it
    /// on the side that `towards` points to.
    pub fn islands_on(&self, face: Face, towards: DVec3) -> Vec<(Option<IslandId>, Face)> {
        let mut pieces = Vec::new();
        self.bsp.distribute(BspTree::ROOT, face.clone(), towards, |leaf, piece| {
            pieces.push((self.island_of[leaf].map(|island| island as IslandId), piece));
        });
        // Slivers at the rim come from rounding. If all else is on one island, the face stays whole.
        let mut islands =
            pieces.iter().filter(|(_, piece)| piece.area() > NO_AREA).map(|&(island, _)| island);
        match islands.next() {
            Some(first) if islands.all(|island| island == first) => vec![(first, face)],
            _ => pieces,
        }
    }
}

/// Collects the faces round the solid leaves of a cell's BSP tree, and which leaves touch.
struct SolidLeaves {
    /// The part that each node is in, or `None` for air. Only the entries of leaves count.
    parts: Vec<Option<PartId>>,
    /// Indexed by node.
    leaves: Vec<Leaf>,
    /// Joins the leaves of one part that touch.
    groups: UnionFind<usize>,
    /// The point that volumes are counted from.
    apex: DVec3,
    /// Each face where a part ends, after its own leaf and the leaf beyond it.
    inner_faces: Vec<(NodeId, NodeId, Face)>,
    /// Each face on a wall, after its leaf and the index of the wall.
    wall_faces: Vec<(NodeId, usize, Face)>,
}

impl SolidLeaves {
    fn new(cell: &Solid, parts: Vec<Option<PartId>>) -> Self {
        Self {
            leaves: vec![Leaf::default(); parts.len()],
            groups: UnionFind::new(parts.len()),
            parts,
            apex: cell.faces[0].corners[0],
            inner_faces: Vec::new(),
            wall_faces: Vec::new(),
        }
    }

    /// Adds the faces between leaves.
    fn add_portals(&mut self, bsp: &BspTree, mut portals: Vec<Option<Face>>) {
        for id in bsp.subtree(BspTree::ROOT) {
            let (Some(split), Some(portal)) = (bsp.nodes[id], portals[id].take()) else {
                continue;
            };
            bsp.distribute(split.below, portal, -split.plane.normal, |below, face| {
                bsp.distribute(split.above, face, split.plane.normal, |above, face| {
                    self.add_face_between(below, above, face);
                });
            });
        }
    }

    /// `face` faces the leaf `above`.
    fn add_face_between(&mut self, below: NodeId, above: NodeId, face: Face) {
        if self.parts[below] == self.parts[above] && face.area() > NO_AREA {
            self.groups.union(below, above);
        }
        match (self.parts[below], self.parts[above]) {
            (None, None) => {}
            (Some(_), None) => self.add_inner_face(below, above, face),
            (None, Some(_)) => self.add_inner_face(above, below, face.flipped()),
            (Some(_), Some(_)) => {
                self.add_inner_face(above, below, face.clone().flipped());
                self.add_inner_face(below, above, face);
            }
        }
    }

    fn add_inner_face(&mut self, leaf: NodeId, beyond: NodeId, face: Face) {
        self.enclose(leaf, &face, self.parts[beyond].is_none());
        if self.parts[leaf] != self.parts[beyond] {
            self.inner_faces.push((leaf, beyond, face));
        }
    }

    /// Adds the faces that solid leaves have on the cell's walls.
    fn add_walls(&mut self, bsp: &BspTree, cell: &Solid) {
        for (index, wall) in cell.faces.iter().enumerate() {
            bsp.distribute(BspTree::ROOT, wall.clone(), -wall.plane.normal, |leaf, face| {
                if self.parts[leaf].is_some() {
                    self.enclose(leaf, &face, false);
                    self.wall_faces.push((leaf, index, face));
                }
            });
        }
    }

    /// Counts one of a leaf's faces towards its volume and its corners.
    fn enclose(&mut self, id: NodeId, face: &Face, borders_air: bool) {
        let leaf = &mut self.leaves[id];
        let area = face.area();
        leaf.volume -= area * face.plane.height_of(self.apex) / 3.0;
        if leaf.corners.is_empty() {
            // Most leaves need no more, and growing by steps is slow.
            leaf.corners.reserve(LATEST_CORNERS);
        }
        for &corner in &face.corners {
            let mut latest = leaf.corners.iter().rev().take(LATEST_CORNERS);
            if !latest.any(|known| known.abs_diff_eq(corner, EXACT)) {
                leaf.corners.push(corner);
            }
        }
        if borders_air {
            leaf.outside
                .push(OutsideFace { middle: face.middle(), area_vector: face.plane.normal * area });
        }
    }

    /// Makes an island, still without hulls, of each group of leaves, and tells each leaf its island.
    fn group_into_islands(&mut self) -> Vec<Island> {
        let mut islands: Vec<Island> = Vec::new();
        let mut island_of_root: Vec<Option<IslandId>> = vec![None; self.leaves.len()];
        for (id, leaf) in self.leaves.iter_mut().enumerate() {
            let Some(part) = self.parts[id] else { continue };
            if leaf.corners.is_empty() {
                continue;
            }
            let island = *island_of_root[self.groups.find_mut(id)].get_or_insert_with(|| {
                islands.push(Island { part, volume: 0.0, hulls: Vec::new() });
                islands.len() - 1
            });
            islands[island].volume += leaf.volume;
            leaf.island = Some(island);
        }
        islands
    }

    /// The faces with islands in place of leaves. [`Self::group_into_islands`] must come first.
    fn into_island_faces(self) -> (Vec<InnerFace>, Vec<WallFace>) {
        let island_of = |leaf: NodeId| self.leaves[leaf].island;
        let inner_faces = self.inner_faces.into_iter().filter_map(|(leaf, beyond, face)| {
            Some(InnerFace { island: island_of(leaf)?, beyond: island_of(beyond), face })
        });
        let wall_faces = self.wall_faces.into_iter().filter_map(|(leaf, wall, face)| {
            Some(WallFace { island: island_of(leaf)?, wall, face })
        });
        (inner_faces.collect(), wall_faces.collect())
    }
}

/// Whether all of the mesh's faces in a cell are on the outside that the tree has found.
fn is_nothing_buried(mesh_faces: &[Face], tree_faces: &[InnerFace]) -> bool {
    /// Areas are the same if they differ by less than this share.
    const SAME_AREA: f64 = 1e-4;
    let (mesh_area, mesh_vector) = area_and_area_vector(mesh_faces.iter());
    let (tree_area, tree_vector) = area_and_area_vector(tree_faces.iter().map(|inner| &inner.face));
    // The tree's area can be the larger, by fins between planes that are almost one.
    mesh_area - tree_area < SAME_AREA * mesh_area
        && mesh_vector.distance(tree_vector) < SAME_AREA * mesh_area
}

/// The total area of `faces`, and the sum of their normals weighted by area.
fn area_and_area_vector<'a>(faces: impl Iterator<Item = &'a Face>) -> (f64, DVec3) {
    let mut total = 0.0;
    let mut vector = DVec3::ZERO;
    for face in faces {
        let area = face.area();
        total += area;
        vector += face.plane.normal * area;
    }
    (total, vector)
}

/// What fills a leaf.
#[derive(Clone, Copy, PartialEq)]
enum Filling {
    /// The leaf has no room in it, and so can merge with any other.
    NoRoom,
    Air,
    Part(PartId),
}

/// Returns the part that each leaf is in, indexed by node. Each node that has one filling
/// throughout is made a leaf.
fn classify_and_prune(
    bsp: &mut BspTree,
    cell: &Solid,
    portals: &[Option<Face>],
    part_at: impl Fn(DVec3) -> Option<PartId>,
) -> Vec<Option<PartId>> {
    // Each leaf is probed at the centroid of its surface, which is well inside it.
    let mut surfaces = vec![(0.0, DVec3::ZERO); portals.len()];
    let mut add = |leaf: NodeId, face: Face| {
        let (total_area, moment) = &mut surfaces[leaf];
        for (area, centroid) in face.triangle_areas_and_centroids() {
            *total_area += area;
            *moment += centroid * area;
        }
    };
    for wall in &cell.faces {
        bsp.distribute(BspTree::ROOT, wall.clone(), -wall.plane.normal, &mut add);
    }
    for (&split, portal) in bsp.nodes.iter().zip(portals) {
        if let (Some(split), Some(portal)) = (split, portal) {
            bsp.distribute(split.below, portal.clone(), -split.plane.normal, &mut add);
            bsp.distribute(split.above, portal.clone(), split.plane.normal, &mut add);
        }
    }
    let filling_of = |(area, moment): (f64, DVec3)| {
        if area > 0.0 {
            part_at(moment / area).map_or(Filling::Air, Filling::Part)
        } else {
            Filling::NoRoom
        }
    };
    let mut fillings: Vec<Filling> = surfaces.into_iter().map(filling_of).collect();

    // Children come after their parents, so this merges from the bottom up.
    for id in (0..fillings.len()).rev() {
        let Some(split) = bsp.nodes[id] else { continue };
        if bsp.nodes[split.below].is_some() || bsp.nodes[split.above].is_some() {
            continue;
        }
        fillings[id] = match (fillings[split.below], fillings[split.above]) {
            (Filling::NoRoom, other) | (other, Filling::NoRoom) => other,
            (below, above) if below == above => below,
            _ => continue,
        };
        bsp.nodes[id] = None;
    }

    let part_of = |filling| match filling {
        Filling::Part(part) => Some(part),
        Filling::NoRoom | Filling::Air => None,
    };
    fillings.into_iter().map(part_of).collect()
}
