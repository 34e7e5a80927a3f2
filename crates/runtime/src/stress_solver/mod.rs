//! Finds what each link of a network must carry to balance the loads on its nodes.
//!
//! Of all the ways to balance them, the rules ask for the one with the least Σ|P|² + |Q|²/ℓ².
//! That is the answer which a network of equal springs gives, with lengths counted in units of ℓ.
//! So the unknowns are a small rigid motion for each node, and they are found by conjugate
//! gradients with a multigrid preconditioner.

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
    lanes::{AnyCpu, Cpu, Lanes, Packed},
    multigrid::Level,
    screw::Screw,
    spring::UnitSpring,
};

/// A force or an impulse, with its moment about the centre of the node or link that it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// N or N·s.
    pub linear: DVec3,
    /// N·m or N·m·s.
    pub angular: DVec3,
}

/// What holds one node to another.
#[derive(Clone, Copy, Debug)]
pub struct SolverBond {
    /// The node that the link's load is taken from.
    pub near: usize,
    /// `None` is the world, which does not move.
    pub far: Option<usize>,
    /// Where it acts.
    pub point: DVec3,
}

/// When to stop iterating.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The force residual that is good enough, as a share of the load.
    pub tolerance: f64,
    /// The most iterations.
    pub iteration_cap: u32,
}

/// How the nodes give under a load. The default is not at all.
#[derive(Clone, Default)]
pub struct Deflection {
    motion: Vec<Screw>,
    /// How many the latest solve took.
    pub iterations: u32,
    /// The imbalance left on the nodes, as a share of the load.
    pub residual: f64,
}

/// Nodes and links, ready to be solved for any load.
#[derive(Clone)]
pub struct StressSolver {
    lever: f64,
    /// For each of the caller's nodes, its number here.
    places: Vec<u32>,
    /// From the middle of the network and in units of `lever`, like the edges' points.
    centers: Vec<Packed>,
    edges: Vec<Edge<UnitSpring>>,
    /// By link, whether its near end is the edge's second.
    is_reversed: Vec<bool>,
    level: Level<UnitSpring>,
    solver: ConjugateGradients,
    /// Whether to use the wide instructions where the processor has them. The answer is the same.
    pub is_wide: bool,
}

impl StressSolver {
    /// `lever` is the length ℓ that makes a moment comparable with a force.
    pub fn new(centers: &[DVec3], links: &[SolverBond], lever: f64) -> Self {
        let middle = centers.iter().sum::<DVec3>() / centers.len() as f64;
        let scaled = |point: DVec3| Packed::from((point - middle) / lever);
        let ends = |link: &SolverBond| [link.near as u32, link.far.map_or(WORLD, |far| far as u32)];
        let places = coarsening::places(centers.len(), links.iter().map(ends));
        let (edges, is_reversed): (Vec<_>, Vec<bool>) = (links.iter())
            .map(|link| {
                let edge = Edge { ends: ends(link), spring: UnitSpring(scaled(link.point)) };
                let ends = edge.ends_among(&places);
                (Edge { ends, ..edge }, ends[0] != places[link.near])
            })
            .unzip();
        let mut placed = vec![Packed::default(); centers.len()];
        places
            .iter()
            .zip(centers)
            .for_each(|(&place, &center)| placed[place as usize] = scaled(center));
        let (level, solver) =
            (Level::new(centers.len(), &edges), ConjugateGradients::new(centers.len()));
        Self { lever, places, centers: placed, edges, is_reversed, level, solver, is_wide: true }
    }

    /// Takes out a link that has not been cut yet. What is left must be one connected network,
    /// apart from nodes without any link or load.
    pub fn cut(&mut self, link: usize) {
        self.level.cut(self.edges[link]);
    }

    /// `loads` has an entry for each node. Without a link to the world they must add up to nothing.
    /// The search starts from `deflection`, which may be the answer to an earlier question.
    pub fn solve(&mut self, loads: &[Load], deflection: &mut Deflection, effort: Effort) {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = pulp::x86::V3::try_new().filter(|_| self.is_wide) {
            return cpu.run(
                #[inline(always)]
                || self.solve_on(cpu, loads, deflection, effort),
            );
        }
        self.solve_on(AnyCpu, loads, deflection, effort);
    }

    #[inline(always)]
    fn solve_on<C: Cpu>(
        &mut self,
        cpu: C,
        loads: &[Load],
        deflection: &mut Deflection,
        effort: Effort,
    ) {
        let Deflection { motion, iterations, residual } = deflection;
        for (load, &place) in loads.iter().zip(&self.places) {
            let force = Screw { linear: load.linear.zxy(), angular: load.angular / self.lever };
            self.solver.residual[place as usize] =
                force.force_about(-self.centers[place as usize].vector()).pack();
        }
        let load = self.imbalance(cpu);
        if load == 0.0 {
            motion.clear();
        }
        if !motion.is_empty() {
            for (node, left) in self.solver.residual.iter_mut().enumerate() {
                *left = (left.on(cpu) - self.level.reaction(cpu, node, motion)).pack();
            }
        }
        motion.resize(self.centers.len() + 1, Screw::default());

        self.solver.restart();
        *iterations = 0;
        loop {
            *residual = if load > 0.0 { self.imbalance(cpu) / load } else { 0.0 };
            let is_wanted = *residual >= effort.tolerance && *iterations < effort.iteration_cap;
            if !(is_wanted && self.solver.step(cpu, &mut self.level, motion)) {
                return;
            }
            *iterations += 1;
        }
    }

    /// The norm of the forces on the nodes and of their moments about each node's own centre.
    #[inline(always)]
    fn imbalance<C: Cpu>(&self, cpu: C) -> f64 {
        let mut squares = cpu.splat(0.0);
        for (force, center) in self.solver.residual.iter().zip(&self.centers) {
            let force = force.on(cpu).force_about(cpu.load(center));
            squares = squares + force.times(force);
        }
        squares.sum().sqrt()
    }

    /// What a link that is not cut takes from its near node.
    #[inline]
    pub fn carried(&self, link: usize, deflection: &Deflection) -> Load {
        let Edge { ends, spring } = self.edges[link];
        let [first, last] =
            ends.map(|end| deflection.motion[(end as usize).min(self.centers.len())].on(AnyCpu));
        let stretch = if self.is_reversed[link] { last - first } else { first - last };
        Load {
            linear: stretch.motion_at(spring.0.vector()).linear.yzx(),
            angular: stretch.angular * self.lever,
        }
    }
}
