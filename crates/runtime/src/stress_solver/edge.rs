/// In the place of a node, for what does not move.
pub(super) const WORLD: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Edge<E> {
    /// In rising order.
    pub ends: [u32; 2],
    pub spring: E,
}

impl<E> Edge<E> {
    /// Its ends when the nodes are numbered anew.
    pub fn ends_among(&self, numbers: &[u32]) -> [u32; 2] {
        let [a, b] = self.ends.map(|end| numbers.get(end as usize).copied().unwrap_or(WORLD));
        [a.min(b), a.max(b)]
    }
}
