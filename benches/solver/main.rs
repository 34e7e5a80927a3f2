//! Times the stress solver on one thread. With `--features peer`, NVIDIA's solver does the same work.
//!
//! A warm solve lasts from the moment that 1 % of the bonds break until every bond's load is known
//! again. A cold solve starts from nothing, and includes the solver's set-up.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;
mod graphs;
#[cfg(feature = "peer")]
mod peer;

use std::time::Instant;

use blastlab_runtime::stress_solver::{Deflection, StoppingCriteria, StressSolver};
use glam::ivec3;

use self::graphs::{BondNetwork, WEIGHT};

/// The [true residual](BondNetwork::residual) that a solver must get below.
const GOAL: f64 = 1e-3;

struct SolveTiming {
    seconds: f64,
    iterations: u32,
    residual: f64,
}

impl SolveTiming {
    /// The fastest of seven attempts.
    fn best(mut attempt: impl FnMut() -> Self) -> Self {
        let mut best = attempt();
        for _ in 1..7 {
            let timing = attempt();
            if timing.seconds < best.seconds {
                best = timing;
            }
        }
        best
    }

    fn table_cells(&self) -> String {
        format!("{:>9.2} {:>6} {:>9.1e}", 1e3 * self.seconds, self.iterations, self.residual)
    }
}

/// What a solver has when the clock starts.
#[derive(Clone, Copy)]
enum SolveStart<'a> {
    /// Nothing but the network.
    Cold,
    /// The solution for the intact network. The bonds with these indices then break.
    Warm { broken: &'a [usize] },
}

impl<'a> SolveStart<'a> {
    fn broken(self) -> &'a [usize] {
        match self {
            Self::Cold => &[],
            Self::Warm { broken } => broken,
        }
    }
}

fn measure(network: &BondNetwork, start: SolveStart<'_>) -> SolveTiming {
    let lever = network.lever();
    let loads = vec![WEIGHT; network.centers.len()];
    let effort = StoppingCriteria { tolerance: GOAL, iteration_cap: 1000 };
    let set_up =
        || (StressSolver::new(&network.centers, &network.bonds, lever), Deflection::default());
    let (mut intact_solver, mut intact_deflection) = set_up();
    intact_solver.solve(&loads, &mut intact_deflection, effort);

    let broken = start.broken();
    let remaining: Vec<usize> =
        (0..network.bonds.len()).filter(|bond| broken.binary_search(bond).is_err()).collect();
    let mut carried = Vec::new();
    SolveTiming::best(|| {
        // The copy for a warm start is not timed, but the set-up for a cold one is.
        let warm = match start {
            SolveStart::Cold => None,
            SolveStart::Warm { .. } => Some((intact_solver.clone(), intact_deflection.clone())),
        };
        carried.clear();

        let clock = Instant::now();
        let (mut solver, mut deflection) = warm.unwrap_or_else(set_up);
        for &bond in broken {
            solver.cut(bond);
        }
        solver.solve(&loads, &mut deflection, effort);
        carried.extend(remaining.iter().map(|&bond| (bond, solver.bond_load(bond, &deflection))));
        let seconds = clock.elapsed().as_secs_f64();

        SolveTiming {
            seconds,
            iterations: deflection.iterations,
            residual: network.residual(carried.iter().copied()),
        }
    })
}

/// Prints a row of the table. Returns how many times as long the peer took, if it reached the goal.
fn compare(network: &BondNetwork, start: SolveStart<'_>) -> Option<f64> {
    let own = measure(network, start);
    assert!(own.residual < GOAL, "no convergence on {}", network.name);
    #[cfg(feature = "peer")]
    let peer = Some(peer::measure(network, start));
    #[cfg(not(feature = "peer"))]
    let peer: Option<SolveTiming> = None;

    let row = format!("{:<20} {:>6}   {}", network.name, network.bonds.len(), own.table_cells());
    match peer {
        Some(peer) if peer.residual < GOAL => {
            let ratio = peer.seconds / own.seconds;
            println!("{row}   {} {ratio:>9.1}", peer.table_cells());
            return Some(ratio);
        }
        Some(peer) => println!("{row}   {} {:>9}", peer.table_cells(), "stalls"),
        None => println!("{row}"),
    }
    None
}

fn compare_warm(network: &BondNetwork) -> Option<f64> {
    compare(network, SolveStart::Warm { broken: &network.bonds_to_break() })
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
}

fn main() -> common::BenchResult {
    let (name, scenario) = match common::spot_mesh() {
        Some(mesh) => ("spot.obj, fractured", common::mesh_scenario(&mesh, 2000)?),
        None => ("building, fractured", common::building(2000)?),
    };
    let asset = common::Fractured::new(&scenario)?;
    let networks = [
        BondNetwork::lattice("wall 100x50", ivec3(100, 1, 50), 2),
        BondNetwork::lattice("tower 8x64x8", ivec3(8, 8, 64), 2),
        BondNetwork::lattice("block 32x32x32", ivec3(32, 32, 32), 2),
        BondNetwork { name, centers: asset.centers(), bonds: asset.bonds() },
    ];

    let columns = format!("{:>9} {:>6} {:>9}", "ms", "iter.", "residual");
    println!("{:<30}{:>26}   {:>26}", "", "Blastlab", "Blast 5, scalar");
    println!("{:<20} {:>6}   {columns}   {columns} {:>9}", "", "bonds", "speed-up");
    let warm: Vec<f64> = networks.iter().filter_map(compare_warm).collect();
    // The peer stalls on the cantilever, so it is left out of the means.
    compare_warm(&BondNetwork::lattice("cantilever 64x2x2", ivec3(64, 2, 2), 0));
    println!("From cold, with the set-up:");
    let cold: Vec<f64> =
        networks.iter().filter_map(|network| compare(network, SolveStart::Cold)).collect();

    if warm.is_empty() {
        println!("Add `--features peer` to compare.");
    } else {
        println!("speed-up from cold: {:.1}", geometric_mean(&cold));
        println!("speed-up over peer: {:.1}", geometric_mean(&warm));
    }
    Ok(())
}
