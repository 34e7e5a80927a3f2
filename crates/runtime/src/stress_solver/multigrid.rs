//! The multigrid hierarchy and its cycle.
//!
//! Each level is a network of springs. On the next coarser level, neighbouring nodes move as one
//! rigid body. The coarse levels carry a load across a long structure in one iteration.

use super::{
    coarsening::{self, Aggregates},
    conjugate_gradients::{ConjugateGradients, Preconditioner},
    csr::{CsrEntry, CsrMatrix},
    edge::{Edge, WORLD, renumbered},
    lanes::Cpu,
    screw::Screw,
    spring::{Compliance, Elastic, ForceSum, Spring, UnitSpring},
};

/// Rigid aggregates make a coarse level too stiff, so its correction is scaled up by this factor.
const OVER_CORRECTION: f64 = 1.1;

/// One level's stiffness matrix, split as `K = D - L - U`, with all the levels below it.
#[derive(Clone)]
pub(super) struct GridLevel<S> {
    /// L: each node's springs to nodes of a lower index.
    lower: CsrMatrix<S>,
    /// U: each node's springs to nodes of a higher index.
    upper: CsrMatrix<S>,
    /// D: the sum of each node's springs, those to the world included.
    diagonal: Vec<Spring>,
    inverse_diagonal: Vec<Compliance>,
    /// `None` on the coarsest level, whose nodes have no neighbours.
    coarse: Option<Box<CoarseProblem>>,
}

/// The next coarser level, with the iteration that solves it.
#[derive(Clone)]
struct CoarseProblem {
    /// The coarse node of each node of the finer level.
    aggregate_of: Vec<u32>,
    level: GridLevel<Spring>,
    iteration: ConjugateGradients,
    /// The solution: a motion for each coarse node.
    correction: Vec<Screw>,
    /// The number of conjugate gradient steps in each cycle.
    step_count: u32,
}

impl<S: Elastic> GridLevel<S> {
    pub fn new(node_count: usize, edges: &[Edge<S>]) -> Self {
        let upper_entries = edges
            .iter()
            .filter(|edge| edge.ends[1] != WORLD)
            .map(|&Edge { ends: [row, column], spring }| CsrEntry { row, column, spring });
        let transposed =
            |entry: CsrEntry<S>| CsrEntry { row: entry.column, column: entry.row, ..entry };
        let lower = CsrMatrix::new(node_count, upper_entries.clone().map(transposed));
        let upper = CsrMatrix::new(node_count, upper_entries);

        let mut diagonal = vec![Spring::default(); node_count];
        for edge in edges {
            for end in edge.ends {
                if end != WORLD {
                    diagonal[end as usize].add(&edge.spring.to_spring());
                }
            }
        }
        let inverse_diagonal = diagonal.iter().map(Spring::compliance).collect();

        let neighbours = |node: usize| {
            lower
                .neighbours(node)
                .iter()
                .chain(upper.neighbours(node))
                .map(|&neighbour| neighbour as usize)
        };
        let aggregates = coarsening::aggregate(node_count, neighbours);
        let coarse = if aggregates.count < node_count {
            Some(Box::new(CoarseProblem::new(edges, aggregates)))
        } else {
            None
        };
        Self { lower, upper, diagonal, inverse_diagonal, coarse }
    }

    /// Subtracts a bond from this level and the coarser ones. The aggregates stay as they are.
    pub fn cut(&mut self, bond: Edge<UnitSpring>) {
        let [first, second] = bond.ends;
        // A bond inside an aggregate is not on this level, nor on any coarser one.
        if first == second {
            return;
        }

        if second != WORLD {
            self.upper.cut(first, second, bond.spring);
            self.lower.cut(second, first, bond.spring);
        }
        for end in bond.ends {
            if end != WORLD {
                let node = end as usize;
                self.diagonal[node].remove_bond(bond.spring);
                self.inverse_diagonal[node] = self.diagonal[node].compliance();
            }
        }
        if let Some(coarse) = &mut self.coarse {
            coarse.level.cut(Edge { ends: renumbered(bond.ends, &coarse.aggregate_of), ..bond });
        }
    }

    /// One row of `K motion`: the external force that holds `node` where `motion` has it.
    #[inline(always)]
    pub fn reaction<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut own = ForceSum::zero(cpu);
        self.diagonal[node].add_force(cpu, motion[node].load(cpu), &mut own);
        own.total() - self.pull_on(cpu, node, motion)
    }

    /// One row of `(L + U) motion`.
    #[inline(always)]
    fn pull_on<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut sum = ForceSum::zero(cpu);
        self.lower.add_pull(cpu, node, motion, &mut sum);
        self.upper.add_pull(cpu, node, motion, &mut sum);
        sum.total()
    }

    /// A forward Gauss-Seidel sweep from zero. It needs only L, and ignores what `motion` held.
    #[inline(always)]
    fn sweep_forward<C: Cpu>(&self, cpu: C, forces: &[Screw], motion: &mut [Screw]) {
        for (node, (force, inverse)) in forces.iter().zip(&self.inverse_diagonal).enumerate() {
            let pull = self.lower.pull_on(cpu, node, motion);
            motion[node] = inverse.stretch_for(cpu, force.load(cpu) + pull).pack();
        }
    }

    /// Adds the coarse correction to the result of [`Self::sweep_forward`].
    #[inline(always)]
    fn correct<C: Cpu>(&mut self, cpu: C, motion: &mut [Screw]) {
        let Some(coarse) = &mut self.coarse else { return };

        // Restriction. The sweep solved `(D - L) motion = forces`, so the residual is `U motion`.
        coarse.iteration.residual.fill(Screw::default());
        for (node, &aggregate) in coarse.aggregate_of.iter().enumerate() {
            let residual = &mut coarse.iteration.residual[aggregate as usize];
            *residual = (residual.load(cpu) + self.upper.pull_on(cpu, node, motion)).pack();
        }

        coarse.solve(cpu);

        // Prolongation.
        let scale = cpu.splat(OVER_CORRECTION);
        for (motion, &aggregate) in motion.iter_mut().zip(&coarse.aggregate_of) {
            *motion =
                (motion.load(cpu) + coarse.correction[aggregate as usize].load(cpu) * scale).pack();
        }
    }

    /// A backward Gauss-Seidel sweep. It also sets `reaction` to `K motion`, for half the cost of a
    /// product: each node is balanced but for the later changes of its lower neighbours, so
    /// `K new = forces + L (old - new)`.
    #[inline(always)]
    fn sweep_backward<C: Cpu>(
        &self,
        cpu: C,
        forces: &[Screw],
        motion: &mut [Screw],
        reaction: &mut [Screw],
    ) {
        // `reaction` holds `old - new` at first.
        for (node, (force, inverse)) in forces.iter().zip(&self.inverse_diagonal).enumerate().rev()
        {
            let new = inverse.stretch_for(cpu, force.load(cpu) + self.pull_on(cpu, node, motion));
            reaction[node] = (motion[node].load(cpu) - new).pack();
            motion[node] = new.pack();
        }
        // Going backwards, each row reads only entries that are not overwritten yet.
        for (node, force) in forces.iter().enumerate().rev() {
            reaction[node] = (force.load(cpu) + self.lower.pull_on(cpu, node, reaction)).pack();
        }
    }
}

impl<S: Elastic> Preconditioner for GridLevel<S> {
    /// Runs one multigrid cycle.
    #[inline(always)]
    fn apply<C: Cpu>(
        &mut self,
        cpu: C,
        forces: &[Screw],
        motion: &mut [Screw],
        reaction: &mut [Screw],
    ) {
        self.sweep_forward(cpu, forces, motion);
        self.correct(cpu, motion);
        self.sweep_backward(cpu, forces, motion, reaction);
    }
}

impl CoarseProblem {
    fn new<S: Elastic>(fine_edges: &[Edge<S>], aggregates: Aggregates) -> Self {
        let edges = coarsening::coarse_edges(fine_edges, &aggregates);
        // A second step is cheap only if the level has at most half the edges of the finer one.
        let step_count =
            if 2 * edges.len() <= fine_edges.len() && aggregates.count > 1 { 2 } else { 1 };
        Self {
            level: GridLevel::new(aggregates.count, &edges),
            iteration: ConjugateGradients::new(aggregates.count),
            correction: vec![Screw::default(); aggregates.count],
            aggregate_of: aggregates.of_node,
            step_count,
        }
    }

    /// Approximates `correction` for the residual that has been put into `iteration`.
    fn solve<C: Cpu>(&mut self, cpu: C) {
        self.correction.fill(Screw::default());
        self.iteration.restart();
        for _ in 0..self.step_count {
            if !self.iteration.step(cpu, &mut self.level, &mut self.correction) {
                break;
            }
        }
    }
}
