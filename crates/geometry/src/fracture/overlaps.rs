//! Keeps a BSP tree from splitting along buried faces, in a cell where many parts overlap.

use blastlab_runtime::PartId;

use crate::{Face, mesh::SolidMesh};

/// With no more parts than this in a cell, there is too little to save.
const FEW_PARTS: usize = 5;

/// Follows the building of a BSP tree, and drops the faces that cannot bound anything.
pub(super) struct OverlapCuller<'a> {
    mesh: &'a SolidMesh,
    /// For each node from the root down to the current one, the parts that have faces there.
    path: Vec<Vec<PartId>>,
}

impl<'a> OverlapCuller<'a> {
    /// `None` if the cell with these faces has too few parts to need one.
    pub fn for_cell(faces: &[Face], mesh: &'a SolidMesh) -> Option<Self> {
        let culler = Self { mesh, path: Vec::new() };
        if culler.parts_of(faces).len() > FEW_PARTS { Some(culler) } else { None }
    }

    /// Enters the node at `depth` that has these faces.
    ///
    /// If the node lies wholly in a part, the faces of all parts that this one takes precedence over
    /// are dropped. If several parts are left, the faces of the one with the highest precedence are
    /// returned. It pays to split along those first, as their inside then needs no more splits.
    pub fn enter<'f>(&mut self, faces: &'f mut Vec<Face>, depth: usize) -> Vec<&'f Face> {
        self.path.truncate(depth);
        let mut parts = self.parts_of(faces);
        if let Some(cover) = self.new_cover(faces, &parts) {
            parts.retain(|&part| self.mesh.by_precedence(part, cover).is_lt());
            faces.retain(|face| self.part_of(face).is_some_and(|part| parts.contains(&part)));
        }

        let mut preferred = Vec::new();
        if parts.len() > 1 {
            let foremost = parts.iter().copied().min_by(|&a, &b| self.mesh.by_precedence(a, b));
            preferred.extend(faces.iter().filter(|face| self.part_of(face) == foremost));
        }
        self.path.push(parts);
        preferred
    }

    /// The part with the highest precedence that the node lies wholly in. `None` if there is none,
    /// or if nothing has changed since the node's parent. `parts` are those with faces in the node.
    fn new_cover(&self, faces: &[Face], parts: &[PartId]) -> Option<PartId> {
        let has_no_faces = |part: &PartId| parts.binary_search(part).is_err();
        let probe = faces.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?.middle();
        let may_cover = |&part: &PartId| has_no_faces(&part) && self.mesh.may_reach(part, probe);
        if self.path.last().is_some_and(|parent_parts| !parent_parts.iter().any(may_cover)) {
            return None;
        }
        let covers = self.mesh.parts_containing(probe).into_iter().filter(has_no_faces);
        covers.min_by(|&a, &b| self.mesh.by_precedence(a, b))
    }

    fn part_of(&self, face: &Face) -> Option<PartId> {
        Some(self.mesh.triangle(face.triangle?).part)
    }

    /// The parts that `faces` belong to, in rising order.
    fn parts_of(&self, faces: &[Face]) -> Vec<PartId> {
        let mut parts: Vec<PartId> = faces.iter().filter_map(|face| self.part_of(face)).collect();
        // The faces of one part mostly come together, so this leaves little to sort.
        parts.dedup();
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}
