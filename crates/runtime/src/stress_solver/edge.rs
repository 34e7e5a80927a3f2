//! An edge of the solver's graph: two nodes and the spring between them.

/// The node index that stands for the world, which does not move.
pub(super) const WORLD: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Edge<S> {
    /// Node indices in rising order, so only the second can be [`WORLD`].
    pub ends: [u32; 2],
    pub spring: S,
}

/// Maps both `ends` through `new_index`, and sorts them. [`WORLD`] stays as it is.
pub(super) fn renumbered(ends: [u32; 2], new_index: &[u32]) -> [u32; 2] {
    let [first, second] = ends.map(|end| new_index.get(end as usize).copied().unwrap_or(WORLD));
    [first.min(second), first.max(second)]
}
