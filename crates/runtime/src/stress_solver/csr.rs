use std::ops::Range;

use super::{
    lanes::Cpu,
    screw::Screw,
    spring::{Elastic, Pull, UnitSpring},
};

/// A matrix in compressed sparse rows: for each node, the springs to some of its neighbours.
#[derive(Clone)]
pub(super) struct CsrMatrix<E> {
    starts: Vec<u32>,
    /// A spring that is cut leads to the node past the last, which never moves.
    others: Vec<u32>,
    springs: Vec<E>,
}

impl<E: Copy + Default> CsrMatrix<E> {
    /// From each node to the other, with the spring between them.
    pub fn new(nodes: usize, entries: impl Iterator<Item = (u32, u32, E)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        entries.clone().for_each(|(node, ..)| starts[node as usize + 2] += 1);
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let count = starts[nodes + 1] as usize;
        let (mut others, mut springs) = (vec![0; count], vec![E::default(); count]);
        for (node, other, spring) in entries {
            let next = &mut starts[node as usize + 1];
            (others[*next as usize], springs[*next as usize]) = (other, spring);
            *next += 1;
        }
        starts.pop();
        Self { starts, others, springs }
    }

    #[inline(always)]
    fn span(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    pub fn neighbours(&self, node: usize) -> &[u32] {
        &self.others[self.span(node)]
    }
}

impl<E: Elastic> CsrMatrix<E> {
    /// Adds the force on `node`, were it held still while its neighbours move.
    #[inline(always)]
    pub fn add_pull<C: Cpu>(
        &self,
        cpu: C,
        node: usize,
        motion: &[Screw],
        pull: &mut Pull<C::Lanes>,
    ) {
        let span = self.span(node);
        for (spring, &other) in self.springs[span.clone()].iter().zip(&self.others[span]) {
            spring.add_force(cpu, motion[other as usize].on(cpu), pull);
        }
    }

    #[inline(always)]
    pub fn pull_on<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut pull = Pull::none(cpu);
        self.add_pull(cpu, node, motion, &mut pull);
        pull.total()
    }

    pub fn cut(&mut self, node: u32, other: u32, bond: UnitSpring) {
        let found = self
            .span(node as usize)
            .find(|&at| self.others[at] == other && self.springs[at].may_hold(bond));
        if let Some(at) = found.filter(|&at| !self.springs[at].lose(bond)) {
            self.others[at] = self.starts.len() as u32 - 1;
        }
    }
}
