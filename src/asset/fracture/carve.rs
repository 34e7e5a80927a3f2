//! Finds what one cell holds of the mesh.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    FractureError,
    bsp::{BspTree, NodeId},
};
use crate::{
    asset::{Face, PartId, Solid, mesh::SolidMesh},
    progress::Progress,
};

/// Leaves that share less area than this meet only by rounding.
pub(super) const NO_AREA: f64 = 1e-14;

/// A position in [`Carved::islands`].
pub(super) type IslandId = usize;

/// A piece of one part that hangs together within a cell.
pub(super) struct Island {
    pub part: PartId,
    pub volume: f64,
}

/// A convex piece of an island.
#[derive(Clone, Default)]
pub(super) struct Leaf {
    pub island: Option<IslandId>,
    pub volume: f64,
    /// Its corners, with repeats.
    pub corners: Vec<DVec3>,
    /// Its faces on the outside of the mesh: the middle of each, and its normal, as long as its area.
    pub outside: Vec<(DVec3, DVec3)>,
}

pub(super) struct Carved {
    pub cell: Solid,
    /// The part that it takes, if it takes only one.
    pub only: Option<PartId>,
    pub bsp: BspTree,
    /// By node; only those of solid leaves are filled in.
    pub leaves: Vec<Leaf>,
    pub islands: Vec<Island>,
    /// The faces of islands within the cell, each with the island beyond it, if any.
    pub inner_faces: Vec<(IslandId, Option<IslandId>, Face)>,
    /// The faces of islands on the cell's walls, each with the position of its wall.
    pub wall_faces: Vec<(IslandId, usize, Face)>,
}

impl Carved {
    pub fn new(
        cell: Solid,
        only: Option<PartId>,
        mesh: &SolidMesh,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        let mut bsp = BspTree::new(&cell, mesh.faces_near(cell.bounds(), only), progress)?;
        let portals: Vec<Option<Face>> =
            (0..bsp.nodes.len()).map(|id| bsp.portal(&cell, id)).collect();
        let parts = prune(&mut bsp, &cell, &portals, |point| {
            mesh.part_at(point).filter(|&part| only.is_none_or(|it| it == part))
        });

        let mut leaves = vec![Leaf::default(); parts.len()];
        let apex = cell.faces[0].corners[0];
        let mut enclose = |id: NodeId, face: &Face, is_outside: bool| {
            let (leaf, area) = (&mut leaves[id], face.area());
            leaf.volume -= area * face.plane.height_of(apex) / 3.0;
            leaf.corners.extend(&face.corners);
            leaf.outside.extend(is_outside.then(|| (face.middle(), face.plane.normal * area)));
        };
        let mut groups = UnionFind::<usize>::new(parts.len());
        let mut inner_faces: Vec<(NodeId, NodeId, Face)> = Vec::new();
        for (below, above, face) in faces_between(&bsp, portals) {
            let is_within_a_part = parts[below] == parts[above];
            if is_within_a_part && face.area() > NO_AREA {
                groups.union(below, above);
            }
            let mut add = |near: NodeId, far: NodeId, face: Face| {
                enclose(near, &face, parts[far].is_none());
                inner_faces.extend((!is_within_a_part).then_some((near, far, face)));
            };
            match (parts[below], parts[above]) {
                (None, None) => {}
                (Some(_), None) => add(below, above, face),
                (None, Some(_)) => add(above, below, face.flipped()),
                (Some(_), Some(_)) => {
                    add(above, below, face.clone().flipped());
                    add(below, above, face);
                }
            }
        }
        let mut wall_faces: Vec<(NodeId, usize, Face)> = Vec::new();
        for (index, wall) in cell.faces.iter().enumerate() {
            bsp.share_out(BspTree::ROOT, wall.clone(), -wall.plane.normal, |leaf, face| {
                if parts[leaf].is_some() {
                    enclose(leaf, &face, false);
                    wall_faces.push((leaf, index, face));
                }
            });
        }

        let mut islands: Vec<Island> = Vec::new();
        let mut island_of_root: Vec<Option<IslandId>> = vec![None; leaves.len()];
        for (id, leaf) in leaves.iter_mut().enumerate().filter(|(_, it)| !it.corners.is_empty()) {
            let Some(part) = parts[id] else { continue };
            let island = *island_of_root[groups.find_mut(id)].get_or_insert_with(|| {
                islands.push(Island { part, volume: 0.0 });
                islands.len() - 1
            });
            islands[island].volume += leaf.volume;
            leaf.island = Some(island);
        }
        let island = |leaf: NodeId| leaves[leaf].island;
        Ok(Self {
            inner_faces: inner_faces
                .into_iter()
                .filter_map(|(near, far, face)| Some((island(near)?, island(far), face)))
                .collect(),
            wall_faces: wall_faces
                .into_iter()
                .filter_map(|(leaf, wall, face)| Some((island(leaf)?, wall, face)))
                .collect(),
            cell,
            only,
            bsp,
            leaves,
            islands,
        })
    }

    /// Cuts a face that is in or on the cell by the islands that lie just `towards` it.
    pub fn islands_on(&self, face: Face, towards: DVec3) -> Vec<(Option<IslandId>, Face)> {
        let mut pieces = Vec::new();
        self.bsp.share_out(BspTree::ROOT, face.clone(), towards, |leaf, piece| {
            pieces.push((self.leaves[leaf].island, piece));
        });
        // Slivers at its rim come from rounding, and would only add to the faces.
        let mut real = pieces.iter().filter(|(_, piece)| piece.area() > NO_AREA).map(|it| it.0);
        match real.next() {
            Some(first) if real.all(|island| island == first) => vec![(first, face)],
            _ => pieces,
        }
    }
}

/// Finds the part that each leaf is in, and makes a leaf of every node that is all of one kind.
fn prune(
    bsp: &mut BspTree,
    cell: &Solid,
    portals: &[Option<Face>],
    part_at: impl Fn(DVec3) -> Option<PartId>,
) -> Vec<Option<PartId>> {
    // The centroid of a leaf's surface is well inside it.
    let mut surfaces = vec![(0.0, DVec3::ZERO); portals.len()];
    let mut add = |leaf: NodeId, face: Face| {
        for (area, centroid) in face.patches() {
            surfaces[leaf] = (surfaces[leaf].0 + area, surfaces[leaf].1 + centroid * area);
        }
    };
    for wall in &cell.faces {
        bsp.share_out(BspTree::ROOT, wall.clone(), -wall.plane.normal, &mut add);
    }
    for (node, portal) in bsp.nodes.iter().zip(portals) {
        if let (Some(split), Some(portal)) = (node.split, portal) {
            bsp.share_out(split.below, portal.clone(), -split.plane.normal, &mut add);
            bsp.share_out(split.above, portal.clone(), split.plane.normal, &mut add);
        }
    }

    // The outer `None` is a leaf with no room in it, which goes along with any other.
    let mut kinds: Vec<Option<Option<PartId>>> = surfaces
        .into_iter()
        .map(|(area, moment)| (area > 0.0).then(|| part_at(moment / area)))
        .collect();
    for id in (0..kinds.len()).rev() {
        let Some(split) = bsp.nodes[id].split else { continue };
        let are_leaves = [split.below, split.above].iter().all(|&it| bsp.nodes[it].split.is_none());
        let (below, above) = (kinds[split.below], kinds[split.above]);
        if are_leaves && (below == above || below.is_none() || above.is_none()) {
            (kinds[id], bsp.nodes[id].split) = (below.or(above), None);
        }
    }
    kinds.into_iter().map(Option::flatten).collect()
}

/// Every face between two leaves: the leaf below, the leaf above, and the face, which faces above.
fn faces_between(bsp: &BspTree, mut portals: Vec<Option<Face>>) -> Vec<(NodeId, NodeId, Face)> {
    let mut faces = Vec::new();
    for id in bsp.under(BspTree::ROOT) {
        let (Some(split), Some(portal)) = (bsp.nodes[id].split, portals[id].take()) else {
            continue;
        };
        bsp.share_out(split.below, portal, -split.plane.normal, |below, face| {
            bsp.share_out(split.above, face, split.plane.normal, |above, face| {
                faces.push((below, above, face))
            });
        });
    }
    faces
}
