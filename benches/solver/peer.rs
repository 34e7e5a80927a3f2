//! Blast 5's stress solver, as the `blast-stress-solver` crate builds it: scalar, single precision.

use std::time::Instant;

use blast_stress_solver::{
    StressBondDesc, StressDataParams, StressImpulse, StressNodeDesc, StressProcessor,
    StressSolverParams, StressVelocity, Vec3,
};
use blastlab::internals::Load;
use glam::DVec3;

use crate::{
    GOAL, Measured,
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
pub fn measure(graph: &Graph, broken: &[usize]) -> Measured {
    let problem = Problem::new(graph);
    let cold = vec![StressImpulse::default(); graph.links.len()];
    let enough = |start: &[StressImpulse], broken: &[usize]| {
        let falls_short =
            |iterations: &u32| problem.solve(start, broken, *iterations).0.residual >= GOAL;
        let most =
            (4..=MOST_ITERATIONS.ilog2()).map(|power| 1 << power).find(|it| !falls_short(it));
        most.map_or(MOST_ITERATIONS, |most| {
            most / 2 + Vec::from_iter(most / 2..most).partition_point(falls_short) as u32
        })
    };
    let (_, intact) = problem.solve(&cold, &[], enough(&cold, &[]));
    let iterations = enough(&intact, broken);
    Measured::best(|| problem.solve(&intact, broken, iterations).0)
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
        start: &[StressImpulse],
        broken: &[usize],
        iterations: u32,
    ) -> (Measured, Vec<StressImpulse>) {
        let layout = StressDataParams { equalize_masses: true, center_bonds: false };
        let mut processor =
            StressProcessor::new(&self.nodes, &self.bonds, layout).expect("the graph is not empty");
        let (mut impulses, mut links) = (start.to_vec(), Vec::from_iter(0..start.len()));

        let clock = Instant::now();
        for &link in broken.iter().rev() {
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
