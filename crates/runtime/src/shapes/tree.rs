//! A bounding volume hierarchy over the chunks. Physics crates have one, but are too large to depend on.

use crate::{Bounds, ChunkId};

/// The nodes are in depth-first order, so a search needs no stack.
#[derive(Debug)]
pub(super) struct ChunkTree(Vec<Node>);

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// `None` for a node that has children.
    chunk: Option<ChunkId>,
    /// The index of the first node that is not under this one.
    end: usize,
}

impl ChunkTree {
    pub fn new(mut boxes: Vec<(ChunkId, Bounds)>) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * boxes.len()));
        if !boxes.is_empty() {
            tree.add_subtree(&mut boxes);
        }
        tree
    }

    /// Halves `boxes` across the longest side of the box round them.
    fn add_subtree(&mut self, boxes: &mut [(ChunkId, Bounds)]) {
        let index = self.0.len();
        if let [(chunk, bounds)] = *boxes {
            self.0.push(Node { bounds, chunk: Some(chunk), end: index + 1 });
            return;
        }

        let bounds = Bounds::around(boxes.iter().flat_map(|(_, bounds)| [bounds.min, bounds.max]));
        let axis = bounds.size().max_position();
        let middle = boxes.len() / 2;
        boxes.select_nth_unstable_by(middle, |(_, first), (_, second)| {
            first.center()[axis].total_cmp(&second.center()[axis])
        });

        self.0.push(Node { bounds, chunk: None, end: 0 });
        let (lower, upper) = boxes.split_at_mut(middle);
        self.add_subtree(lower);
        self.add_subtree(upper);
        self.0[index].end = self.0.len();
    }

    /// The chunks whose boxes `is_met` accepts. It must accept any box that contains such a one.
    pub fn find(&self, is_met: impl Fn(&Bounds) -> bool) -> Vec<ChunkId> {
        let mut found = Vec::new();
        let mut index = 0;
        while let Some(node) = self.0.get(index) {
            if is_met(&node.bounds) {
                found.extend(node.chunk);
                index += 1;
            } else {
                index = node.end;
            }
        }
        found
    }
}
