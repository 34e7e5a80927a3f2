//! Blast 5's stress solver, as the `blast-stress-solver` crate builds it: scalar, single precision.

use std::time::Instant;

use blast_stress_solver::{
    StressBondDesc, StressDataParams, StressImpulse, StressNodeDesc, StressProcessor,
    StressSolverParams, StressVelocity, Vec3,
};
use blastlab_runtime::stress_solver::Load;
use glam::DVec3;

use crate::{
    GOAL, SolveStart, SolveTiming,
    graphs::{BondNetwork, WEIGHT},
};

/// If the peer has not reached the goal after this many iterations, it has stalled.
const MAX_ITERATIONS: u32 = 8192;

/// A network in the peer's own types.
struct PeerProblem<'a> {
    network: &'a BondNetwork,
    nodes: Vec<StressNodeDesc>,
    bonds: Vec<StressBondDesc>,
    /// The peer takes its loads as velocities.
    velocities: Vec<StressVelocity>,
}

struct PeerSolution {
    timing: SolveTiming,
    impulses: Vec<StressImpulse>,
}

/// Times the peer. Its own stopping rule measures something else, so it is told the fewest iterations
/// that reach the goal. The search for that number is not timed.
pub fn measure(network: &BondNetwork, start: SolveStart<'_>) -> SolveTiming {
    let problem = PeerProblem::new(network);
    let zeros = vec![StressImpulse::default(); network.bonds.len()];
    let guess = match start {
        SolveStart::Cold => zeros,
        SolveStart::Warm { .. } => {
            let iterations = problem.fewest_iterations(&zeros, SolveStart::Cold);
            problem.solve(&zeros, SolveStart::Cold, iterations).impulses
        }
    };
    let iterations = problem.fewest_iterations(&guess, start);
    SolveTiming::best(|| problem.solve(&guess, start, iterations).timing)
}

impl<'a> PeerProblem<'a> {
    fn new(network: &'a BondNetwork) -> Self {
        let free_node =
            |&center: &DVec3| StressNodeDesc { com: to_peer(center), mass: 1.0, inertia: 1.0 };
        let mut nodes: Vec<StressNodeDesc> = network.centers.iter().map(free_node).collect();
        let mut velocities =
            vec![StressVelocity { ang: Vec3::default(), lin: to_peer(WEIGHT.linear) }; nodes.len()];

        let mut bonds = Vec::new();
        for bond in &network.bonds {
            // Each bond to the world gets a fixed node of its own, or the peer would misjudge its length scale.
            let far = bond.far.unwrap_or_else(|| {
                nodes.push(StressNodeDesc { com: to_peer(bond.point), mass: 0.0, inertia: 0.0 });
                velocities.push(StressVelocity::default());
                nodes.len() - 1
            });
            bonds.push(StressBondDesc {
                centroid: to_peer(bond.point),
                node0: bond.near as u32,
                node1: far as u32,
            });
        }
        Self { network, nodes, bonds, velocities }
    }

    /// Doubles the iterations until they reach the goal, and then bisects.
    fn fewest_iterations(&self, guess: &[StressImpulse], start: SolveStart<'_>) -> u32 {
        let falls_short =
            |&iterations: &u32| self.solve(guess, start, iterations).timing.residual >= GOAL;
        let mut powers_of_two = (4..=MAX_ITERATIONS.ilog2()).map(|power| 1 << power);
        let Some(enough) = powers_of_two.find(|iterations| !falls_short(iterations)) else {
            return MAX_ITERATIONS;
        };
        let candidates: Vec<u32> = (enough / 2..enough).collect();
        enough / 2 + candidates.partition_point(falls_short) as u32
    }

    /// Iterates from `guess`, which has an impulse for each bond of the intact network.
    fn solve(
        &self,
        guess: &[StressImpulse],
        start: SolveStart<'_>,
        iterations: u32,
    ) -> PeerSolution {
        let layout = StressDataParams { equalize_masses: true, center_bonds: false };
        let before_set_up = Instant::now();
        let mut processor =
            StressProcessor::new(&self.nodes, &self.bonds, layout).expect("the graph is not empty");
        let mut impulses = guess.to_vec();
        // The peer removes a bond by swapping in its last one. This list follows where each has gone.
        let mut bond_indices: Vec<usize> = (0..guess.len()).collect();

        let clock = if matches!(start, SolveStart::Cold) { before_set_up } else { Instant::now() };
        for &bond in start.broken().iter().rev() {
            processor.remove_bond(bond as u32);
            impulses.swap_remove(bond);
            bond_indices.swap_remove(bond);
        }
        let effort =
            StressSolverParams { max_iterations: iterations, tolerance: 1e-12, warm_start: true };
        // The peer reports reaching the cap as an error, but it has filled in the impulses.
        let _ = processor.solve(&mut impulses, &self.velocities, effort, false);
        let seconds = clock.elapsed().as_secs_f64();

        let carried = impulses.iter().map(|impulse| Load {
            linear: -from_peer(impulse.lin),
            angular: from_peer(impulse.ang),
        });
        let residual = self.network.residual(bond_indices.into_iter().zip(carried));
        PeerSolution { timing: SolveTiming { seconds, iterations, residual }, impulses }
    }
}

fn to_peer(vector: DVec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn from_peer(vector: Vec3) -> DVec3 {
    glam::vec3(vector.x, vector.y, vector.z).as_dvec3()
}
