//! Finds what one cell holds of the mesh.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    FractureError,
    bsp::{BspTree, COPLANAR, EXACT, NodeId},
    hulls::{HullBudget, Leaf, hulls},
};
use crate::{Face, PartId, Progress, Solid, mesh::SolidMesh};

/// Leaves that share less area than this meet only by rounding.
pub(super) const NO_AREA: f64 = 1e-14;

/// A leaf's corner is dropped if it repeats one of so many before it. Most do, and the rest are harmless.
const LATEST_CORNERS: usize = 12;

/// A cell with more triangles than this has a finely divided surface.
const DENSE: usize = 300;

/// A position in [`Carved::islands`].
pub(super) type IslandId = usize;

/// A piece of one part that hangs together within a cell.
pub(super) struct Island {
    pub part: PartId,
    pub volume: f64,
    pub hulls: Vec<Solid>,
}

pub(super) struct Carved {
    pub cell: Solid,
    /// The part that it takes, if it takes only one.
    pub only: Option<PartId>,
    bsp: BspTree,
    /// By node, for a solid leaf.
    island_of: Vec<Option<u32>>,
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
        budget: HullBudget,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        let walls = Vec::from_iter(cell.planes());
        let near = mesh.faces_near((cell.bounds(), &walls), only);
        let faces = Vec::from_iter(near.filter_map(|face| face.within(cell.planes(), COPLANAR)));
        let triangles = (faces.len() > DENSE).then(|| faces.clone());
        let (mut bsp, portals) = BspTree::new(&cell, faces, mesh, progress)?;
        let parts = prune(&mut bsp, &cell, &portals, |point| {
            mesh.part_at(point).filter(|&part| only.is_none_or(|it| it == part))
        });

        let mut leaves = vec![Leaf::default(); parts.len()];
        let apex = cell.faces[0].corners[0];
        let mut enclose = |id: NodeId, face: &Face, is_outside: bool| {
            let (leaf, area) = (&mut leaves[id], face.area());
            leaf.volume -= area * face.plane.height_of(apex) / 3.0;
            // Most leaves need no more, and growing by steps is slow.
            leaf.corners.reserve(if leaf.corners.is_empty() { LATEST_CORNERS } else { 0 });
            for &corner in &face.corners {
                if !leaf
                    .corners
                    .iter()
                    .rev()
                    .take(LATEST_CORNERS)
                    .any(|it| it.abs_diff_eq(corner, EXACT))
                {
                    leaf.corners.push(corner);
                }
            }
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
                islands.push(Island { part, volume: 0.0, hulls: Vec::new() });
                islands.len() - 1
            });
            islands[island].volume += leaf.volume;
            leaf.island = Some(island);
        }
        let budget = if only.is_some() { budget.tight() } else { budget };
        let hulls = hulls(
            &cell,
            &bsp,
            &leaves,
            &Vec::from_iter(islands.iter().map(|it| it.volume)),
            budget,
        );
        islands.iter_mut().zip(hulls).for_each(|(island, hulls)| island.hulls = hulls);
        let island = |leaf: NodeId| leaves[leaf].island;
        let inner_faces = inner_faces.into_iter();
        let inner_faces =
            inner_faces.filter_map(|(near, far, face)| Some((island(near)?, island(far), face)));
        let mut inner_faces = Vec::from_iter(inner_faces);
        if let (Some(triangles), 1) = (triangles, islands.len()) {
            take_whole(triangles, &mut inner_faces);
        }
        Ok(Self {
            inner_faces,
            wall_faces: wall_faces
                .into_iter()
                .filter_map(|(leaf, wall, face)| Some((island(leaf)?, wall, face)))
                .collect(),
            cell,
            only,
            bsp,
            island_of: leaves.iter().map(|it| it.island.map(|it| it as u32)).collect(),
            islands,
        })
    }

    /// Whether no triangle passes through it.
    pub fn is_whole(&self) -> bool {
        self.island_of.len() == 1
    }

    /// Cuts a face that is in or on the cell by the islands that lie just `towards` it.
    pub fn islands_on(&self, face: Face, towards: DVec3) -> Vec<(Option<IslandId>, Face)> {
        let mut pieces = Vec::new();
        self.bsp.share_out(BspTree::ROOT, face.clone(), towards, |leaf, piece| {
            pieces.push((self.island_of[leaf].map(|it| it as IslandId), piece));
        });
        // Slivers at its rim come from rounding, and would only add to the faces.
        let mut real = pieces.iter().filter(|(_, piece)| piece.area() > NO_AREA).map(|it| it.0);
        match real.next() {
            Some(first) if real.all(|island| island == first) => vec![(first, face)],
            _ => pieces,
        }
    }
}

/// The tree cuts each triangle into several faces. If none of the `triangles` in a cell with one
/// island is buried, they are its outside as they are, which saves much time and memory.
fn take_whole(triangles: Vec<Face>, faces: &mut Vec<(IslandId, Option<IslandId>, Face)>) {
    const SAME_AREA: f64 = 1e-4;
    let add = |(area, shown): (f64, DVec3), face: &Face| {
        let own = face.area();
        (area + own, shown + face.plane.normal * own)
    };
    let (area, shown) = triangles.iter().fold(Default::default(), add);
    // The tree's own area can be the larger, by fins between planes that are almost one.
    let (own_area, own_shown) = faces.iter().map(|it| &it.2).fold(Default::default(), add);
    if area - own_area < SAME_AREA * area && shown.distance(own_shown) < SAME_AREA * area {
        *faces = triangles.into_iter().map(|it| (0, None, it)).collect();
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
    for (&split, portal) in bsp.nodes.iter().zip(portals) {
        if let (Some(split), Some(portal)) = (split, portal) {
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
        let Some(split) = bsp.nodes[id] else { continue };
        let are_leaves = [split.below, split.above].iter().all(|&it| bsp.nodes[it].is_none());
        let (below, above) = (kinds[split.below], kinds[split.above]);
        if are_leaves && (below == above || below.is_none() || above.is_none()) {
            (kinds[id], bsp.nodes[id]) = (below.or(above), None);
        }
    }
    kinds.into_iter().map(Option::flatten).collect()
}

/// Every face between two leaves: the leaf below, the leaf above, and the face, which faces above.
fn faces_between(bsp: &BspTree, mut portals: Vec<Option<Face>>) -> Vec<(NodeId, NodeId, Face)> {
    let mut faces = Vec::with_capacity(2 * portals.len());
    for id in bsp.under(BspTree::ROOT) {
        let (Some(split), Some(portal)) = (bsp.nodes[id], portals[id].take()) else {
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
