//! A network of springs, with ever coarser copies of itself in which neighbouring nodes move as
//! one rigid body. The copies carry a load across a long structure in one iteration.

use super::{
    coarsening,
    conjugate_gradients::{ConjugateGradients, Preconditioner},
    csr::CsrMatrix,
    edge::{Edge, WORLD},
    lanes::Cpu,
    screw::Screw,
    spring::{Compliance, Elastic, Pull, Spring, UnitSpring},
};

/// A coarse copy is stiffer than what it stands for, so its motion is scaled up by this.
const COARSE_GAIN: f64 = 1.1;
#[derive(Clone)]
pub(super) struct Level<E> {
    earlier: CsrMatrix<E>,
    later: CsrMatrix<E>,
    /// By node: all its springs side by side, and the inverse of that.
    support: Vec<Spring>,
    compliance: Vec<Compliance>,
    coarser: Option<Box<Coarser>>,
}

#[derive(Clone)]
struct Coarser {
    /// For each node of the finer level, the one that stands for it here.
    group_of: Vec<u32>,
    level: Level<Spring>,
    solver: ConjugateGradients,
    motion: Vec<Screw>,
    steps: u32,
}

impl<E: Elastic> Level<E> {
    pub fn new(nodes: usize, edges: &[Edge<E>]) -> Self {
        let inner = edges.iter().filter(|edge| edge.ends[1] != WORLD);
        let earlier =
            CsrMatrix::new(nodes, inner.clone().map(|it| (it.ends[1], it.ends[0], it.spring)));
        let later = CsrMatrix::new(nodes, inner.map(|it| (it.ends[0], it.ends[1], it.spring)));
        let mut support = vec![Spring::default(); nodes];
        for edge in edges {
            for end in edge.ends.into_iter().filter(|&end| end != WORLD) {
                support[end as usize].add(&edge.spring.spring(), 1.0);
            }
        }
        let neighbours = |node| {
            earlier.neighbours(node).iter().chain(later.neighbours(node)).map(|&it| it as usize)
        };
        let (groups, group_of) = coarsening::gather(nodes, neighbours);
        let coarser = (groups < nodes).then(|| {
            let between = coarsening::edges_between(edges, groups, &group_of);
            // A second step costs little only where the copy is much smaller.
            let steps = if 2 * between.len() <= edges.len() && groups > 1 { 2 } else { 1 };
            let (level, solver) = (Level::new(groups, &between), ConjugateGradients::new(groups));
            Box::new(Coarser {
                group_of,
                level,
                solver,
                motion: vec![Screw::default(); groups],
                steps,
            })
        });
        let compliance = support.iter().map(Spring::compliance).collect();
        Self { earlier, later, support, compliance, coarser }
    }

    /// Takes a bond out of this copy and the coarser ones, whose groups stay as they are.
    pub fn cut(&mut self, bond: Edge<UnitSpring>) {
        let [first, last] = bond.ends;
        if first == last {
            return;
        }
        if last != WORLD {
            self.later.cut(first, last, bond.spring);
            self.earlier.cut(last, first, bond.spring);
        }
        for end in bond.ends.into_iter().filter(|&end| end != WORLD).map(|end| end as usize) {
            self.support[end].lose(bond.spring);
            self.compliance[end] = self.support[end].compliance();
        }
        if let Some(coarser) = &mut self.coarser {
            coarser.level.cut(Edge { ends: bond.ends_among(&coarser.group_of), ..bond });
        }
    }

    /// The force that holds a node in its place.
    #[inline(always)]
    pub fn reaction<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut own = Pull::none(cpu);
        self.support[node].add_force(cpu, motion[node].on(cpu), &mut own);
        own.total() - self.pull_on(cpu, node, motion)
    }

    #[inline(always)]
    fn pull_on<C: Cpu>(&self, cpu: C, node: usize, motion: &[Screw]) -> Screw<C::Lanes> {
        let mut pull = Pull::none(cpu);
        self.earlier.add_pull(cpu, node, motion, &mut pull);
        self.later.add_pull(cpu, node, motion, &mut pull);
        pull.total()
    }
}

impl<E: Elastic> Preconditioner for Level<E> {
    /// One multigrid cycle, with a Gauss-Seidel sweep before and after the coarse correction.
    #[inline(always)]
    fn cycle<C: Cpu>(
        &mut self,
        cpu: C,
        forces: &[Screw],
        motion: &mut [Screw],
        reaction: &mut [Screw],
    ) {
        for (node, (force, compliance)) in forces.iter().zip(&self.compliance).enumerate() {
            let pull = self.earlier.pull_on(cpu, node, motion);
            motion[node] = compliance.stretch_for(cpu, force.on(cpu) + pull).pack();
        }

        if let Some(coarser) = &mut self.coarser {
            // Each node was balanced before the later ones moved, so their pull is all that is left.
            coarser.solver.residual.fill(Screw::default());
            for (node, &group) in coarser.group_of.iter().enumerate() {
                let left = &mut coarser.solver.residual[group as usize];
                *left = (left.on(cpu) + self.later.pull_on(cpu, node, motion)).pack();
            }
            coarser.solve(cpu);
            let gain = cpu.splat(COARSE_GAIN);
            for (motion, &group) in motion.iter_mut().zip(&coarser.group_of) {
                *motion = (motion.on(cpu) + coarser.motion[group as usize].on(cpu) * gain).pack();
            }
        }

        // Likewise on the way back: only what the earlier nodes move afterwards is out of balance.
        for (node, (force, compliance)) in forces.iter().zip(&self.compliance).enumerate().rev() {
            let moved =
                compliance.stretch_for(cpu, force.on(cpu) + self.pull_on(cpu, node, motion));
            reaction[node] = (motion[node].on(cpu) - moved).pack();
            motion[node] = moved.pack();
        }
        for (node, force) in forces.iter().enumerate().rev() {
            reaction[node] = (force.on(cpu) + self.earlier.pull_on(cpu, node, reaction)).pack();
        }
    }
}

impl Coarser {
    fn solve<C: Cpu>(&mut self, cpu: C) {
        self.motion.fill(Screw::default());
        self.solver.restart();
        for _ in 0..self.steps {
            if !self.solver.step(cpu, &mut self.level, &mut self.motion) {
                break;
            }
        }
    }
}
