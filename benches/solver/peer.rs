//! Blast 5's stress solver, as the `blast-stress-solver` crate builds it: scalar, single precision.

use std::time::Instant;

use blast_stress_solver::{
    StressBondDesc, StressDataParams, StressImpulse, StressNodeDesc, StressProcessor,
    StressSolverParams, StressVelocity, Vec3,
};
use blastlab_core::sim::stress_solver::Load;
use glam::DVec3;

use crate::{
    GOAL, Measured, Start,
    graphs::{Graph, WEIGHT},
};

/// Where it has not reached the goal by then, it has stalled.
const MOST_ITERATIONS: u32 = 8192;

struct Problem<'a> {
    graph: &'a Graph,
    nodes: Vec<StressNodeDesc>,
    bonds: Vec<StressBondDesc>,
    velocities: Vec<StressVelocity>,
}

/// Its own stopping rule measures something else, so it is told the fewest iterations that reach
/// the goal. Finding them is not timed.
pub fn measure(graph: &Graph, start: Start<'_>) -> Measured {
    let problem = Problem::new(graph);
    let cold = vec![StressImpulse::default(); graph.links.len()];
    let enough = |known: &[StressImpulse], start: Start<'_>| {
        let falls_short =
            |iterations: &u32| problem.solve(known, start, *iterations).0.residual >= GOAL;
        let most =
            (4..=MOST_ITERATIONS.ilog2()).map(|power| 1 << power).find(|it| !falls_short(it));
        most.map_or(MOST_ITERATIONS, |most| {
            most / 2 + Vec::from_iter(most / 2..most).partition_point(falls_short) as u32
        })
    };
    let known = match start {
        Start::Cold => cold,
        Start::BeforeBreaks(_) => problem.solve(&cold, Start::Cold, enough(&cold, Start::Cold)).1,
    };
    let iterations = enough(&known, start);
    Measured::best(|| problem.solve(&known, start, iterations).0)
}

impl<'a> Problem<'a> {
    fn new(graph: &'a Graph) -> Self {
        let single = |it: DVec3| Vec3::new(it.x as f32, it.y as f32, it.z as f32);
        let mut nodes: Vec<_> = graph
            .centers
            .iter()
            .map(|&it| StressNodeDesc { com: single(it), mass: 1.0, inertia: 1.0 })
            .collect();
        let mut velocities =
            vec![StressVelocity { ang: Vec3::default(), lin: single(WEIGHT) }; nodes.len()];
        // A node of its own for each link to the world, or the peer would misjudge its length scale.
        let mut fixed_node_at = |point: DVec3| {
            nodes.push(StressNodeDesc { com: single(point), mass: 0.0, inertia: 0.0 });
            velocities.push(StressVelocity::default());
            nodes.len() - 1
        };
        let bonds = (graph.links.iter())
            .map(|link| {
                let far = link.far.unwrap_or_else(|| fixed_node_at(link.point));
                StressBondDesc {
                    centroid: single(link.point),
                    node0: link.near as u32,
                    node1: far as u32,
                }
            })
            .collect();
        Self { graph, nodes, bonds, velocities }
    }

    fn solve(
        &self,
        known: &[StressImpulse],
        start: Start<'_>,
        iterations: u32,
    ) -> (Measured, Vec<StressImpulse>) {
        let layout = StressDataParams { equalize_masses: true, center_bonds: false };
        let before_set_up = Instant::now();
        let mut processor =
            StressProcessor::new(&self.nodes, &self.bonds, layout).expect("the graph is not empty");
        let (mut impulses, mut links) = (known.to_vec(), Vec::from_iter(0..known.len()));

        let clock = if matches!(start, Start::Cold) { before_set_up } else { Instant::now() };
        for &link in start.broken().iter().rev() {
            processor.remove_bond(link as u32);
            impulses.swap_remove(link);
            links.swap_remove(link);
        }
        let effort =
            StressSolverParams { max_iterations: iterations, tolerance: 1e-12, warm_start: true };
        // Reaching the cap is an error to it, but the impulses are filled in.
        let _ = processor.solve(&mut impulses, &self.velocities, effort, false);
        let seconds = clock.elapsed().as_secs_f64();

        let double = |it: Vec3| glam::vec3(it.x, it.y, it.z).as_dvec3();
        let carried =
            impulses.iter().map(|it| Load { linear: -double(it.lin), angular: double(it.ang) });
        (
            Measured {
                seconds,
                iterations,
                residual: self.graph.residual(links.into_iter().zip(carried)),
            },
            impulses,
        )
    }
}
