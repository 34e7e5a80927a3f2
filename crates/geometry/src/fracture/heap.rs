//! Keeps a BSP tree from splitting along what is buried, where many parts overlap.

use crate::{Face, PartId, mesh::SolidMesh};

/// A cell with more parts than this is a heap. With fewer there is little to save.
const FEW_PARTS: usize = 5;

pub(super) struct Heap<'a> {
    mesh: &'a SolidMesh,
    /// For the node at hand and those above it, from the root on: the parts that have faces there.
    path: Vec<Vec<PartId>>,
}

impl<'a> Heap<'a> {
    pub fn of(faces: &[Face], mesh: &'a SolidMesh) -> Option<Self> {
        let heap = Self { mesh, path: Vec::new() };
        (heap.parts_of(faces).len() > FEW_PARTS).then_some(heap)
    }

    /// Where a node lies wholly in a part, it drops the faces of those which that one takes
    /// precedence over. If several parts are left, it returns the faces of the foremost: once the
    /// node has been split along those, their inside needs no more splits.
    pub fn enter<'f>(&mut self, faces: &'f mut Vec<Face>, depth: usize) -> Vec<&'f Face> {
        self.path.truncate(depth);
        let (mesh, mut parts) = (self.mesh, self.parts_of(faces));
        if let Some(cover) = self.new_cover(faces, &parts) {
            parts.retain(|&it| mesh.by_precedence(it, cover).is_lt());
            faces.retain(|it| self.part_of(it).is_some_and(|it| parts.contains(&it)));
        }
        let foremost = parts.iter().copied().min_by(|&a, &b| mesh.by_precedence(a, b));
        let is_alone = parts.len() < 2;
        self.path.push(parts);
        faces.iter().filter(|it| !is_alone && self.part_of(it) == foremost).collect()
    }

    /// The foremost part that the node lies wholly in, unless that was known of its parent.
    fn new_cover(&self, faces: &[Face], parts: &[PartId]) -> Option<PartId> {
        let has_no_faces = |part: &PartId| parts.binary_search(part).is_err();
        let probe = faces.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?.middle();
        let may_cover = |&part: &PartId| has_no_faces(&part) && self.mesh.may_reach(part, probe);
        if self.path.last().is_some_and(|former| !former.iter().any(may_cover)) {
            return None;
        }
        let covers = self.mesh.parts_round(probe).into_iter().filter(has_no_faces);
        covers.min_by(|&a, &b| self.mesh.by_precedence(a, b))
    }

    fn part_of(&self, face: &Face) -> Option<PartId> {
        Some(self.mesh.triangle(face.triangle?).part)
    }

    /// In rising order.
    fn parts_of(&self, faces: &[Face]) -> Vec<PartId> {
        let mut parts = Vec::from_iter(faces.iter().filter_map(|it| self.part_of(it)));
        parts.dedup();
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}
