//! The off-diagonal blocks of the stiffness matrix, in compressed sparse rows.

use std::ops::Range;

use super::{
    lanes::Cpu,
    screw::Screw,
    spring::{Elastic, ForceSum, UnitSpring},
};

/// For each node, the springs to some of its neighbours. The stiffness matrix has their negatives.
#[derive(Clone)]
pub(super) struct CsrMatrix<S> {
    /// Where each row begins in `columns` and `springs`, and last where the final row ends.
    row_starts: Vec<u32>,
    /// The neighbour of each entry. A cut entry points at the node past the last, which never moves.
    columns: Vec<u32>,
    springs: Vec<S>,
}

#[derive(Clone, Copy)]
pub(super) struct CsrEntry<S> {
    pub row: u32,
    pub column: u32,
    pub spring: S,
}

impl<S: Copy + Default> CsrMatrix<S> {
    /// Sorts `entries` into rows by a counting sort, which keeps their order within each row.
    pub fn new(row_count: usize, entries: impl Iterator<Item = CsrEntry<S>> + Clone) -> Self {
        // The counts go two places up. The prefix sum then leaves the start of row r at r + 1, and
        // filling the row moves that on to the start of row r + 1.
        let mut row_starts = vec![0; row_count + 2];
        for entry in entries.clone() {
            row_starts[entry.row as usize + 2] += 1;
        }
        for index in 2..row_starts.len() {
            row_starts[index] += row_starts[index - 1];
        }

        let entry_count = row_starts[row_count + 1] as usize;
        let mut columns = vec![0; entry_count];
        let mut springs = vec![S::default(); entry_count];
        for entry in entries {
            let next_free = &mut row_starts[entry.row as usize + 1];
            columns[*next_free as usize] = entry.column;
            springs[*next_free as usize] = entry.spring;
            *next_free += 1;
        }
        row_starts.pop();
        Self { row_starts, columns, springs }
    }

    #[inline(always)]
    fn row_range(&self, node: usize) -> Range<usize> {
        self.row_starts[node] as usize..self.row_starts[node + 1] as usize
    }

    pub fn neighbours(&self, node: usize) -> &[u32] {
        &self.columns[self.row_range(node)]
    }
}

impl<S: Elastic> CsrMatrix<S> {
    /// Adds [`Self::pull_on`] to `sum`.
    #[inline(always)]
    pub fn add_pull<C: Cpu>(
        &self,
        cpu: C,
        node: usize,
        motion: &[Screw],
        sum: &mut ForceSum<C::Lanes>,
    ) {
        let row = self.row_range(node);
        for (spring, &neighbour) in self.springs[row.clone()].iter().zip(&self.columns[row]) {
            spring.add_force(cpu, motion[neighbour as usize].load(cpu), sum);
        }
    }

    /// One row times `motion`: the force on `node` if it is held still while its neighbours move.
    #[inline(always)]
    pub fn pull_on<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut sum = ForceSum::zero(cpu);
        self.add_pull(cpu, node, motion, &mut sum);
        sum.total()
    }

    /// Subtracts `bond` from the spring between `node` and `neighbour`.
    pub fn cut(&mut self, node: u32, neighbour: u32, bond: UnitSpring) {
        let holds_bond =
            |&entry: &usize| self.columns[entry] == neighbour && self.springs[entry].may_hold(bond);
        let Some(entry) = self.row_range(node as usize).find(holds_bond) else { return };
        let has_bonds_left = self.springs[entry].remove_bond(bond);
        if !has_bonds_left {
            // Pointing the entry at a node that never moves saves the sweeps a branch.
            let node_past_last = self.row_starts.len() as u32 - 1;
            self.columns[entry] = node_past_last;
        }
    }
}
