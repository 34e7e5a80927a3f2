//! Finds the force and moment that each bond must carry to balance the loads on a network of nodes.
//!
//! # The problem
//!
//! Each bond carries a force P and a moment Q. With moments and positions divided by a length ℓ,
//! equilibrium is a linear system `B x = f`: six equations for each node, six unknowns (P, Q/ℓ) for
//! each bond, and the external loads on the right. A network with loops is statically indeterminate,
//! and the rules ask for the solution of least norm, Σ|P|² + |Q|²/ℓ².
//!
//! That solution is `x = Bᵀu`, where `K u = f` and `K = B Bᵀ`. K is the stiffness matrix of rigid
//! bodies joined by unit springs, and `u` holds a small rigid motion for each node. K is a graph
//! Laplacian of 6 × 6 blocks. It is positive definite if a bond ties the network to the world.
//! Otherwise the six rigid motions are its null space, and the loads must add up to zero.
//!
//! # The method
//!
//! The solver runs flexible conjugate gradients on `K u = f`, preconditioned by one cycle of
//! unsmoothed aggregation multigrid:
//!
//! - The smoother is block Gauss-Seidel: a forward sweep before the coarse correction, and a backward
//!   sweep after it.
//! - An aggregate of neighbouring nodes moves as one rigid body, so the coarse space holds K's
//!   near-null space exactly. All motions and forces are taken about one origin. Prolongation is
//!   therefore a copy, and restriction a sum.
//! - Springs in parallel add up to one spring, which gives the Galerkin coarse matrix without a matrix
//!   product. A broken bond is subtracted from each level, and the aggregates stay as they are.
//! - Each coarse problem gets one or two steps of conjugate gradients of its own (a K-cycle). That
//!   makes the preconditioner nonlinear, which is why the iteration must be the flexible kind.
//!
//! The solver runs on one thread, and gives the same bits with and without SIMD.

mod coarsening;
mod conjugate_gradients;
mod csr;
mod edge;
mod lanes;
mod multigrid;
mod screw;
mod spring;

use glam::DVec3;

use self::{
    conjugate_gradients::ConjugateGradients,
    edge::{Edge, WORLD},
    lanes::{Cpu, Lanes, Packed, ScalarCpu},
    multigrid::GridLevel,
    screw::Screw,
    spring::UnitSpring,
};

/// A force with its moment, or an impulse with its angular impulse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// The force in N, or the impulse in N·s.
    pub linear: DVec3,
    /// The moment in N·m or N·m·s, about the centre of the node or the point of the bond.
    pub angular: DVec3,
}

/// A bond between two nodes, or between a node and the world.
#[derive(Clone, Copy, Debug)]
pub struct SolverBond {
    /// The index of one node. The bond takes its load from this node, and passes it to the other.
    pub near: usize,
    /// The index of the other node. `None` is the world, which does not move.
    pub far: Option<usize>,
    /// Where the bond acts, in metres and in the same frame as the nodes' centres.
    pub point: DVec3,
}

/// When to stop iterating. A solve ends at whichever limit it reaches first.
#[derive(Clone, Copy)]
pub struct StoppingCriteria {
    /// A solve has converged when [`Deflection::residual`] is below this.
    pub tolerance: f64,
    /// The most iterations that one solve may take.
    pub iteration_cap: u32,
}

/// The result of a solve: how far each node moves under the loads. The default is no motion.
///
/// A deflection is valid only for the [`StressSolver`] that made it, and for clones of that solver.
#[derive(Clone, Default)]
pub struct Deflection {
    /// The motion `u` in the solver's node order, followed by a zero for the world. Empty before the
    /// first solve.
    motion: Vec<Screw>,
    /// The number of iterations that the latest solve took.
    pub iterations: u32,
    /// The norm of the load that is left unbalanced on the nodes, divided by that of the whole load.
    pub residual: f64,
}

/// A network of nodes and bonds with its multigrid hierarchy, ready to be solved for any loads.
#[derive(Clone)]
pub struct StressSolver {
    /// The length ℓ, in metres.
    lever: f64,
    /// The solver's own index for each of the caller's nodes.
    internal_index: Vec<u32>,
    /// Each node's centre in the solver's order, from the middle of the network and in units of ℓ.
    centers: Vec<Packed>,
    /// One edge for each of the caller's bonds, in the caller's order. Points are scaled like `centers`.
    edges: Vec<Edge<UnitSpring>>,
    /// For each bond, whether its near node became the second end of its edge.
    is_reversed: Vec<bool>,
    finest_level: GridLevel<UnitSpring>,
    iteration: ConjugateGradients,
    /// Whether to use AVX2 where the processor has it. Tests turn it off to compare the two paths.
    pub uses_simd: bool,
}

impl StressSolver {
    /// Builds the solver for nodes at `centers`. Later calls name nodes and bonds by their indices in
    /// these slices. `lever` is the length ℓ, in metres, that makes a moment comparable with a force.
    pub fn new(centers: &[DVec3], bonds: &[SolverBond], lever: f64) -> Self {
        let node_count = centers.len();
        let middle = centers.iter().sum::<DVec3>() / node_count as f64;
        let scaled = |point: DVec3| Packed::from((point - middle) / lever);
        let ends_of =
            |bond: &SolverBond| [bond.near as u32, bond.far.map_or(WORLD, |far| far as u32)];
        let internal_index = coarsening::breadth_first_ranks(node_count, bonds.iter().map(ends_of));

        let mut edges = Vec::with_capacity(bonds.len());
        let mut is_reversed = Vec::with_capacity(bonds.len());
        for bond in bonds {
            let ends = edge::renumbered(ends_of(bond), &internal_index);
            edges.push(Edge { ends, spring: UnitSpring { point: scaled(bond.point) } });
            is_reversed.push(ends[0] != internal_index[bond.near]);
        }

        let mut ordered_centers = vec![Packed::default(); node_count];
        for (&index, &center) in internal_index.iter().zip(centers) {
            ordered_centers[index as usize] = scaled(center);
        }

        Self {
            finest_level: GridLevel::new(node_count, &edges),
            iteration: ConjugateGradients::new(node_count),
            lever,
            internal_index,
            centers: ordered_centers,
            edges,
            is_reversed,
            uses_simd: true,
        }
    }

    /// Removes a bond, which must not have been cut before. The remaining bonds must form one
    /// connected network, apart from nodes that have neither a bond nor a load.
    pub fn cut(&mut self, bond: usize) {
        self.finest_level.cut(self.edges[bond]);
    }

    /// Solves for `loads`, which has an entry for each node, and leaves the result in `deflection`.
    ///
    /// The iteration starts from `deflection`, so the result of a similar solve saves iterations.
    /// If no bond leads to the world, the loads and their moments must add up to zero.
    pub fn solve(&mut self, loads: &[Load], deflection: &mut Deflection, effort: StoppingCriteria) {
        #[cfg(target_arch = "x86_64")]
        if self.uses_simd
            && let Some(cpu) = pulp::x86::V3::try_new()
        {
            return cpu.run(
                #[inline(always)]
                || self.solve_on(cpu, loads, deflection, effort),
            );
        }
        self.solve_on(ScalarCpu, loads, deflection, effort);
    }

    #[inline(always)]
    fn solve_on<C: Cpu>(
        &mut self,
        cpu: C,
        loads: &[Load],
        deflection: &mut Deflection,
        effort: StoppingCriteria,
    ) {
        // With no motion the residual is the load itself, with its moment taken about the origin.
        for (load, &index) in loads.iter().zip(&self.internal_index) {
            let index = index as usize;
            let force = Screw { linear: load.linear.zxy(), angular: load.angular / self.lever };
            self.iteration.residual[index] =
                force.force_about(-self.centers[index].vector()).pack();
        }
        let load_norm = self.residual_norm(cpu);

        // A warm start: r = f - K u. With no load the answer is zero, whatever the start was.
        let motion = &mut deflection.motion;
        if load_norm == 0.0 {
            motion.clear();
        }
        if !motion.is_empty() {
            for (node, residual) in self.iteration.residual.iter_mut().enumerate() {
                *residual =
                    (residual.load(cpu) - self.finest_level.reaction(cpu, node, motion)).pack();
            }
        }
        motion.resize(self.centers.len() + 1, Screw::default());

        self.iteration.restart();
        deflection.iterations = 0;
        loop {
            deflection.residual =
                if load_norm > 0.0 { self.residual_norm(cpu) / load_norm } else { 0.0 };
            // Written so that a residual of NaN ends the loop too.
            let goes_on = deflection.residual >= effort.tolerance
                && deflection.iterations < effort.iteration_cap;
            if !goes_on || !self.iteration.step(cpu, &mut self.finest_level, motion) {
                return;
            }
            deflection.iterations += 1;
        }
    }

    /// The norm of the unbalanced forces and moments. Each moment is taken about its node's own
    /// centre, so that the norm does not depend on the origin.
    #[inline(always)]
    fn residual_norm<C: Cpu>(&self, cpu: C) -> f64 {
        let mut squares = cpu.splat(0.0);
        for (force, center) in self.iteration.residual.iter().zip(&self.centers) {
            let force = force.load(cpu).force_about(cpu.load(center));
            squares = squares + force.dot_lanes(force);
        }
        squares.sum().sqrt()
    }

    /// The load that a bond takes from its near node, with the moment about the bond's point.
    ///
    /// The bond must not have been cut, and `deflection` must come from [`Self::solve`].
    #[inline]
    pub fn bond_load(&self, bond: usize, deflection: &Deflection) -> Load {
        let Edge { ends, spring } = self.edges[bond];
        let world = self.centers.len();
        let [first, second] =
            ends.map(|end| deflection.motion[(end as usize).min(world)].load(ScalarCpu));
        let stretch = if self.is_reversed[bond] { second - first } else { first - second };
        Load {
            linear: stretch.motion_at(spring.point.vector()).linear.yzx(),
            angular: stretch.angular * self.lever,
        }
    }
}
