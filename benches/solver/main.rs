//! The stress solver on one thread, from the moment that 1 % of the bonds break until it knows what
//! every bond carries again, and from cold, with its set-up. With `--features peer`, NVIDIA's solver does the same.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;
mod graphs;
#[cfg(feature = "peer")]
mod peer;

use std::time::Instant;

use blastlab_core::sim::stress_solver::{Deflection, Effort, Load, StressSolver};
use glam::{DVec3, ivec3};

use self::graphs::{Graph, WEIGHT};

/// The true force residual to reach, as a share of the load.
const GOAL: f64 = 1e-3;

struct Measured {
    seconds: f64,
    iterations: u32,
    residual: f64,
}

impl Measured {
    fn best(mut attempt: impl FnMut() -> Self) -> Self {
        (1..7).fold(attempt(), |best, _| {
            std::cmp::min_by(best, attempt(), |a, b| a.seconds.total_cmp(&b.seconds))
        })
    }

    fn cells(&self) -> String {
        format!("{:>9.2} {:>6} {:>9.1e}", 1e3 * self.seconds, self.iterations, self.residual)
    }
}

/// What a solver has when the clock starts.
#[derive(Clone, Copy)]
enum Start<'a> {
    /// Nothing but the graph.
    Cold,
    /// The answer for the intact structure, of which these links then break.
    BeforeBreaks(&'a [usize]),
}

impl<'a> Start<'a> {
    fn broken(self) -> &'a [usize] {
        match self {
            Self::Cold => &[],
            Self::BeforeBreaks(links) => links,
        }
    }
}

fn measure(graph: &Graph, start: Start<'_>) -> Measured {
    let (broken, lever) = (start.broken(), graph.lever());
    let loads = vec![Load { linear: WEIGHT, angular: DVec3::ZERO }; graph.centers.len()];
    let effort = Effort { tolerance: GOAL, iteration_cap: 1000 };
    let (mut intact, mut sag) =
        (StressSolver::new(&graph.centers, &graph.links, lever), Deflection::default());
    intact.solve(&loads, &mut sag, effort);
    let whole: Vec<usize> =
        (0..graph.links.len()).filter(|link| broken.binary_search(link).is_err()).collect();
    let mut carried = Vec::new();
    Measured::best(|| {
        let warm = matches!(start, Start::BeforeBreaks(_)).then(|| (intact.clone(), sag.clone()));
        carried.clear();
        let clock = Instant::now();
        let cold =
            || (StressSolver::new(&graph.centers, &graph.links, lever), Deflection::default());
        let (mut network, mut sag) = warm.unwrap_or_else(cold);
        broken.iter().for_each(|&link| network.cut(link));
        network.solve(&loads, &mut sag, effort);
        carried.extend(whole.iter().map(|&link| (link, network.carried(link, &sag))));
        let seconds = clock.elapsed().as_secs_f64();
        Measured {
            seconds,
            iterations: sag.iterations,
            residual: graph.residual(carried.iter().copied()),
        }
    })
}

/// Prints a row, and returns how many times as long the peer took.
fn compare(graph: &Graph, start: Start<'_>) -> Option<f64> {
    let own = measure(graph, start);
    assert!(own.residual < GOAL, "no convergence on {}", graph.name);
    #[cfg(feature = "peer")]
    let peer = Some(peer::measure(graph, start));
    #[cfg(not(feature = "peer"))]
    let peer: Option<Measured> = None;

    let ratio = peer.as_ref().filter(|it| it.residual < GOAL).map(|it| it.seconds / own.seconds);
    let verdict = ratio.map_or("stalls".to_owned(), |it| format!("{it:.1}"));
    let peer = peer.map(|it| format!("   {} {verdict:>9}", it.cells())).unwrap_or_default();
    println!("{:<20} {:>6}   {}{peer}", graph.name, graph.links.len(), own.cells());
    ratio
}

fn main() -> common::Outcome {
    let (name, scenario) = match common::real_mesh() {
        Some(mesh) => ("spot.obj, fractured", common::mesh_scenario(&mesh, 2000)?),
        None => ("building, fractured", common::building(2000)?),
    };
    let asset = common::Fractured::new(&scenario)?;
    let graphs = [
        Graph::lattice("wall 100x50", ivec3(100, 1, 50), 2),
        Graph::lattice("tower 8x64x8", ivec3(8, 8, 64), 2),
        Graph::lattice("block 32x32x32", ivec3(32, 32, 32), 2),
        Graph { name, centers: asset.centers(), links: asset.links() },
    ];

    let columns = format!("{:>9} {:>6} {:>9}", "ms", "iter.", "residual");
    println!("{:<30}{:>26}   {:>26}", "", "Blastlab", "Blast 5, scalar");
    println!("{:<20} {:>6}   {columns}   {columns} {:>9}", "", "bonds", "speed-up");
    let after_breaks = |graph: &Graph| compare(graph, Start::BeforeBreaks(&graph.links_to_break()));
    let warm: Vec<f64> = graphs.iter().filter_map(after_breaks).collect();
    after_breaks(&Graph::lattice("cantilever 64x2x2", ivec3(64, 2, 2), 0));
    println!("From cold, with the set-up:");
    let cold: Vec<f64> = graphs.iter().filter_map(|it| compare(it, Start::Cold)).collect();
    let mean = |ratios: &[f64]| ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    if warm.is_empty() {
        println!("Add `--features peer` to compare.");
    } else {
        println!("speed-up from cold: {:.1}", mean(&cold));
        println!("speed-up over peer: {:.1}", mean(&warm));
    }
    Ok(())
}
